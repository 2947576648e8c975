"""A system's scores over seeds, and whether two systems differ by more than chance."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean, stdev

import numpy as np
from numpy.typing import NDArray

from core.experiments.runs import Outcome
from core.scoring import macro_f1, score
from core.spans import Example, Prediction
from core.systems.base import TARGETS

RESAMPLES = 2_000
SPREAD = " ±"
"""Ends the name of the column with the standard deviation of the column before."""


@dataclass(frozen=True)
class Measured:
    task: str
    boundaries: bool
    gold: Sequence[Example]
    test: str
    outcomes: Sequence[Outcome]

    @property
    def predictions(self) -> list[list[Prediction]]:
        """For each seed."""
        return [outcome.predictions[self.test] for outcome in self.outcomes]

    @cached_property
    def scores(self) -> dict[str, list[float]]:
        """Each measure's value for each seed, the main measure first."""
        if self.task != TARGETS:
            truth = [example.label for example in self.gold]
            labels = [[prediction.label for prediction in seed] for seed in self.predictions]
            found = {
                "Macro-F1": [macro_f1(truth, guesses) for guesses in labels],
                "Accuracy": [fmean(a == b for a, b in zip(truth, g, strict=True)) for g in labels],
            }
        else:
            gold = [example.targets for example in self.gold]
            targets = [[prediction.targets for prediction in seed] for seed in self.predictions]
            found = {
                name: [score(gold, seed, polarity=polarity, relaxed=relaxed).f1 for seed in targets]
                for name, polarity, relaxed in _OF_TARGETS
                if not (polarity and self.boundaries)
            }
        words = [outcome.words for outcome in self.outcomes if outcome.words is not None]
        return found | ({"Held-out words": words} if words else {})

    @property
    def main(self) -> float:
        return 100 * fmean(next(iter(self.scores.values())))

    def row(self) -> dict[str, float]:
        """Means in percent, each with its standard deviation over the seeds."""
        cells = {}
        for name, values in self.scores.items():
            cells[name] = 100 * fmean(values)
            if len(values) > 1:
                cells[name + SPREAD] = 100 * stdev(values)
        return cells | {"Seconds": fmean(outcome.seconds for outcome in self.outcomes)}

    def counts(self, polarity: bool) -> NDArray[np.float64]:
        """For each sentence, seed and class: twice the matches, and the guesses plus the truths."""
        if self.task == TARGETS:
            scores = [
                [score([e.targets], [p.targets], polarity=polarity) for p in predicted]
                for e, *predicted in zip(self.gold, *self.predictions, strict=True)
            ]
            return np.array(
                [[[(2 * s.right, s.predicted + s.gold)] for s in r] for r in scores], float
            )
        labels = np.array(sorted({str(example.label) for example in self.gold}))
        truth = np.array([str(e.label) for e in self.gold])[:, None, None] == labels
        guess = (
            np.array([[str(p.label) for p in s] for s in self.predictions]).T[..., None] == labels
        )
        return np.stack([2.0 * (truth & guess), 1.0 * truth + guess], -1)


_OF_TARGETS = (
    ("F1", True, False),
    ("Boundaries", False, False),
    ("Boundaries, relaxed", False, True),
)


def difference(base: Measured, other: Measured) -> dict[str, float]:
    """Other less base, with a 95% interval and a two-sided p from a paired bootstrap.

    Test sentences are resampled, the same for both. Where either system has no polarity, it is
    their boundaries that are compared.
    """
    polarity = not (base.boundaries or other.boundaries)
    counts = np.stack([base.counts(polarity), other.counts(polarity)], 1)
    size, rng = len(counts), np.random.default_rng(0)

    def gap(weights: NDArray[np.int64]) -> float:
        totals = np.tensordot(weights, counts, 1)
        first, second = (totals[..., 0] / totals[..., 1].clip(1e-9)).mean((1, 2))
        return 100 * float(second - first)

    draws = (np.bincount(rng.integers(size, size=size), minlength=size) for _ in range(RESAMPLES))
    gaps = np.array([gap(weights) for weights in draws])
    low, high = np.percentile(gaps, [2.5, 97.5])
    rarer = min((gaps <= 0).sum(), (gaps >= 0).sum())
    chance = min(2 * (rarer + 1) / (RESAMPLES + 1), 1.0)
    return {"Difference": gap(np.ones(size, int)), "From": low, "To": high, "p": chance}
