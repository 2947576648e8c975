"""Where two systems differ: in their confusions, and sentence by sentence."""

from collections import Counter

import pandas as pd

from core.experiments.measures import Measured
from core.spans import Example, Prediction
from core.systems.base import TARGETS

MOST_SENTENCES = 200

Named = tuple[str, Measured]


def tables(base: Named, other: Named) -> dict[str, pd.DataFrame]:
    found = {f"Sentences that {base[0]} and {other[0]} read differently": _sentences(base, other)}
    if base[1].task == TARGETS:
        return found
    return {f"Confusions of {other[0]} less those of {base[0]}": _confusions(base, other)} | found


def _confusions(base: Named, other: Named) -> pd.DataFrame:
    """Summed over the seeds. A gain on the diagonal is good, and elsewhere bad."""
    before, after = (
        Counter(
            (example.label, prediction.label)
            for seed in measured.predictions
            for example, prediction in zip(measured.gold, seed, strict=True)
        )
        for _, measured in (base, other)
    )
    labels = sorted({label for pair in (*before, *after) for label in pair if label})
    return pd.DataFrame(
        {"Gold": gold} | {f"as {to}": after[gold, to] - before[gold, to] for to in labels}
        for gold in labels
    )


def _sentences(base: Named, other: Named) -> pd.DataFrame:
    """The first of them, under the first seed."""
    (first, one), (second, two) = base, other
    polarity = not (one.boundaries or two.boundaries)

    def reading(text: str, of: Example | Prediction) -> str:
        if one.task != TARGETS:
            return of.label or ""
        return "; ".join(text[t.start : t.end] + f" ({t.polarity})" * polarity for t in of.targets)

    rows = [
        [gold.text, reading(gold.text, gold), *(reading(gold.text, of) for of in predicted)]
        for gold, *predicted in zip(one.gold, one.predictions[0], two.predictions[0], strict=True)
    ]
    differing = [row for row in rows if row[2] != row[3]][:MOST_SENTENCES]
    return pd.DataFrame(differing, columns=["Sentence", "Gold", first, second])
