"""Precision, recall and F1 over targets, and accuracy over words."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from statistics import fmean

from core.spans import Example, Target
from core.words import Bounds, covering, words

Targets = Sequence[Target]


@dataclass(frozen=True)
class Score:
    """Counts, micro-averaged. Relaxed matches are not one to one, so each side has its own."""

    right: int = 0
    predicted: int = 0
    found: int = 0
    gold: int = 0

    @property
    def precision(self) -> float:
        return self.right / self.predicted if self.predicted else 0.0

    @property
    def recall(self) -> float:
        return self.found / self.gold if self.gold else 0.0

    @property
    def f1(self) -> float:
        total = self.precision + self.recall
        return 2 * self.precision * self.recall / total if total else 0.0


class Mistake(StrEnum):
    MISSED = "missed"
    SPURIOUS = "spurious"
    BOUNDARY = "boundary"
    POLARITY = "polarity"


def score(
    gold: Iterable[Targets],
    predicted: Iterable[Targets],
    *,
    relaxed: bool = False,
    polarity: bool = True,
) -> Score:
    """Compare sentence by sentence. Strict needs both boundaries; relaxed, any overlap."""

    def matched(these: Targets, those: Targets) -> int:
        return sum(
            any(
                (a.overlaps(b) if relaxed else (a.start, a.end) == (b.start, b.end))
                and (not polarity or a.polarity == b.polarity)
                for b in those
            )
            for a in these
        )

    rows = [
        (matched(guess, truth), len(guess), matched(truth, guess), len(truth))
        for truth, guess in zip(gold, predicted, strict=True)
    ]
    return Score(*map(sum, zip(*rows, strict=True)))


def macro_f1(gold: Sequence[str | None], predicted: Sequence[str | None]) -> float:
    """The mean F1 of the sentence labels that `gold` has."""
    truths, guesses = Counter(gold), Counter(predicted)
    right = Counter(truth for truth, guess in zip(gold, predicted, strict=True) if truth == guess)
    return fmean(2 * right[label] / (count + guesses[label]) for label, count in truths.items())


def bio_tags(units: Sequence[Bounds], targets: Targets, *, polarity: bool = True) -> list[str]:
    """One tag a unit: O, or B- or I- and the polarity."""
    tags = ["O"] * len(units)
    for target in targets:
        label = target.polarity.value if polarity else "target"
        for rank, position in enumerate(covering(units, target.start, target.end)):
            tags[position] = f"{'I' if rank else 'B'}-{label}"
    return tags


def token_accuracy(
    gold: Iterable[Example], predicted: Iterable[Targets], *, polarity: bool = True
) -> float:
    """The share of words whose BIO tag is right."""
    right = total = 0
    for example, guess in zip(gold, predicted, strict=True):
        units = words(example.text)
        truth = bio_tags(units, example.targets, polarity=polarity)
        right += sum(map(str.__eq__, truth, bio_tags(units, guess, polarity=polarity)))
        total += len(units)
    return right / total if total else 0.0


def mistakes(gold: Targets, predicted: Targets) -> list[Mistake]:
    """One mistake for each gold target not matched strictly, and one for each spurious guess."""
    found = [Mistake.SPURIOUS for p in predicted if not any(map(p.overlaps, gold))]
    for target in gold:
        near = [p for p in predicted if p.overlaps(target)]
        if not near:
            found.append(Mistake.MISSED)
        elif (near[0].start, near[0].end) != (target.start, target.end):
            found.append(Mistake.BOUNDARY)
        elif near[0].polarity != target.polarity:
            found.append(Mistake.POLARITY)
    return found
