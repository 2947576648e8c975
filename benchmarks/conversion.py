"""Reads every export in the data folder, and NoReC_fine's opinions against NoReC_tsa's tags.

python -m benchmarks.conversion DATA
"""

import sys
from collections import Counter
from pathlib import Path

from benchmarks.common import examples, heading, row
from core.formats import registry
from core.formats.entries import Notes
from core.formats.labels import UnknownLabels
from core.formats.options import Options
from core.scoring import mistakes
from risros import importing


def main(data: str) -> None:
    heading("File", "Result")
    for path in sorted(Path(data, "exports").iterdir()):
        labels = {}
        try:
            list(registry.read(path, Notes()))
        except UnknownLabels as error:
            labels = dict.fromkeys(error.counts, "neutral")
        result = importing.import_file(path, path.name, Options(labels=labels))
        row(path.name, " ".join([str(result), *result.notes.lines(3)]))

    fine, tsa = (
        examples(Path(data, f)) for f in ("norec-fine/train.json", "norec-tsa/train.conll")
    )
    pairs = list(zip(fine, tsa, strict=True))
    kinds = Counter(
        kind for a, b in pairs if a.text == b.text for kind in mistakes(b.targets, a.targets)
    )
    heading("NoReC train", "Count")
    row("Sentences", len(pairs))
    row("With another text", sum(a.text != b.text for a, b in pairs))
    row("With other targets", sum(a.targets != b.targets for a, b in pairs))
    row(
        "Targets, from opinions and from tags",
        [sum(len(e.targets) for e in s) for s in (fine, tsa)],
    )
    for kind, count in kinds.most_common():
        row(f"Differences: {kind}", count)


if __name__ == "__main__":
    main(*sys.argv[1:])
