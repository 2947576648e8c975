"""Targets: stretches of text that are praised or criticised."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import StrEnum

from core.words import essence


class Polarity(StrEnum):
    POSITIVE = "positive"
    NEGATIVE = "negative"
    NEUTRAL = "neutral"


MIXED = "mixed"
OVERALL = (*map(str, Polarity), MIXED)
"""The labels of whole sentences, unless a project has its own."""


def overall(opinions: Iterable[str]) -> str:
    """The label of a sentence whose opinions have these polarities."""
    polar = set(opinions) - {Polarity.NEUTRAL}
    return MIXED if len(polar) > 1 else str(next(iter(polar), Polarity.NEUTRAL))


@dataclass(frozen=True, slots=True, order=True)
class Target:
    """Code-point offsets, end exclusive. Only a predicted target has a confidence."""

    start: int
    end: int
    polarity: Polarity
    confidence: float | None = None

    def overlaps(self, other: "Target") -> bool:
        return self.start < other.end and other.start < self.end


@dataclass(frozen=True, slots=True)
class Example:
    """A sentence with all of its targets, which count from the sentence's start."""

    text: str
    targets: tuple[Target, ...] = ()
    label: str | None = None
    """That of the whole sentence, where it is known."""
    tagged: bool = True
    """False where only the label is known, and the targets are not."""

    def without_neutral(self) -> "Example":
        polar = tuple(t for t in self.targets if t.polarity != Polarity.NEUTRAL)
        return replace(self, targets=polar)

    def unsigned(self) -> "Example":
        """With boundaries only: every target neutral."""
        plain = tuple(replace(t, polarity=Polarity.NEUTRAL) for t in self.targets)
        return replace(self, targets=plain, label=self.label or self.implied_label())

    def implied_label(self) -> str | None:
        """Without praised or criticised targets it is unknown: an opinion may have no target."""
        implied = overall(target.polarity for target in self.targets)
        return None if implied == Polarity.NEUTRAL else implied


@dataclass(frozen=True, slots=True)
class Prediction:
    targets: tuple[Target, ...]
    near_misses: tuple[Target, ...]
    doubt: float
    """How much the model hesitates over this sentence: the summed variance of its spans."""
    label: str | None = None
    confidence: float | None = None
    """In the label."""


def shifted(targets: Iterable[Target], by: int) -> tuple[Target, ...]:
    return tuple(Target(t.start + by, t.end + by, t.polarity, t.confidence) for t in targets)


def without_overlaps(by_priority: Iterable[Target]) -> tuple[Target, ...]:
    """Keep each target that overlaps none kept before it, and put them in text order."""
    kept: list[Target] = []
    taken: set[int] = set()
    for target in by_priority:
        covered = range(target.start, target.end)
        if taken.isdisjoint(covered):
            taken.update(covered)
            kept.append(target)
    return tuple(sorted(kept, key=lambda target: target.start))


def apart(examples: Iterable[Example], others: Iterable[Example]) -> list[Example]:
    """Those whose text is not among the others', whatever its case, spacing and punctuation."""
    taken = {essence(example.text) for example in others}
    return [example for example in examples if essence(example.text) not in taken]
