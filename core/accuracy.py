"""A version's accuracy on held-out sentences, with an interval and its mistakes."""

from collections.abc import Sequence
from dataclasses import astuple
from typing import Any

import numpy as np

from core.scoring import Mistake, Score, Targets, mistakes, score
from core.spans import Polarity

ENOUGH_TARGETS = 15
"""With fewer held-out targets than this, no figure is given."""


def measure(
    ids: Sequence[int], gold: Sequence[Targets], predicted: Sequence[Targets]
) -> dict[str, Any]:
    """Strict F1, overall and by polarity, and the sentences with each kind of mistake."""

    def only(polarity: Polarity, sentences: Sequence[Targets]) -> list[Targets]:
        return [[t for t in targets if t.polarity is polarity] for targets in sentences]

    found = [mistakes(truth, guess) for truth, guess in zip(gold, predicted, strict=True)]
    return {
        "sentences": len(ids),
        **_with_interval(gold, predicted),
        "polarities": {
            polarity: _with_interval(only(polarity, gold), only(polarity, predicted))
            for polarity in Polarity
            if any(only(polarity, gold))
        },
        "mistakes": {
            kind: [at for at, made in zip(ids, found, strict=True) if kind in made]
            for kind in Mistake
        },
    }


def _with_interval(gold: Sequence[Targets], predicted: Sequence[Targets]) -> dict[str, float]:
    """The 95% interval comes from resampling sentences."""
    counts = np.array([astuple(score([g], [p])) for g, p in zip(gold, predicted, strict=True)])
    draws = np.random.default_rng(0).multinomial(len(gold), [1 / len(gold)] * len(gold), size=500)
    low, high = np.percentile([Score(*totals).f1 for totals in draws @ counts], [2.5, 97.5])
    whole = score(gold, predicted)
    return {"f1": whole.f1, "low": float(low), "high": float(high), "targets": whole.gold}
