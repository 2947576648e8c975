"""The share of negation, contrast and comparison sentences with every target right.

python -m benchmarks.contrast

The sentences in `contrast.txt` are synthetic and model-labelled.
"""

import re
from collections import defaultdict
from pathlib import Path

from benchmarks.common import heading, row
from core.starters import ENCODERS
from risros import models

MARK = re.compile(r"\[([+-])(.*?)\]")


def main() -> None:
    kinds = defaultdict(list)
    for line in Path(__file__).with_suffix(".txt").read_text("utf-8").splitlines():
        kind, _, marked = line.partition(" ")
        kinds[kind].append(marked)
    heading("Starter", *kinds)
    for starter in ENCODERS:
        cells = []
        for sentences in kinds.values():
            texts = [MARK.sub(r"\2", marked) for marked in sentences]
            signs = {"positive": "+", "negative": "-", "neutral": "0"}
            found = [
                [(signs[t.polarity], text[t.start : t.end]) for t in targets]
                for text, targets in zip(texts, models.tagger(starter).targets(texts), strict=True)
            ]
            right = sum(MARK.findall(m) == f for m, f in zip(sentences, found, strict=True))
            cells.append(f"{right} of {len(sentences)}")
        row(starter, *cells)


if __name__ == "__main__":
    main()
