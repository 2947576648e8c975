"""Carrying targets from Spanish onto the English of the same hotel sentences.

python -m benchmarks.projection DATA [dev|test]
"""

import sys
from pathlib import Path

from benchmarks.common import heading, row
from core.progress import silent
from core.scoring import score
from core.starters import DEFAULT, corpora
from core.systems.adapted import starting_point
from core.translation.projecting import project


def main(data: Path, split: str = "test") -> None:
    hotels = next(c for c in corpora.CORPORA if (c.name, c.domain) == ("m-absa", "hotel"))
    pairs = [
        (r["es"], r["en"]) for r in corpora.sentences(data, hotels, split) if {"es", "en"} <= set(r)
    ]
    spanish, english = zip(*pairs, strict=True)
    backbone, _ = starting_point(DEFAULT, silent)
    carried = project(backbone, spanish, [example.text for example in english], lambda done: None)
    found, gold = [e.targets for e in carried], [e.targets for e in english]
    heading("Sentences", "Targets", "Carried over", "Strict F1", "Relaxed F1")
    counts = sum(len(example.targets) for example in spanish), sum(map(len, found))
    row(len(pairs), *counts, *(100 * score(gold, found, relaxed=r).f1 for r in (False, True)))


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:])
