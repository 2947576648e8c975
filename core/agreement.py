"""How far two annotators agree."""

from collections.abc import Sequence
from dataclasses import dataclass

from core.scoring import bio_tags, score
from core.spans import Example
from core.words import words


@dataclass(frozen=True)
class Agreement:
    authors: tuple[str, str]
    sentences: int
    strict: float | None
    """None, like the rest, where neither marked anything."""
    relaxed: float | None
    kappa: float | None


def compare(
    authors: tuple[str, str], one: Sequence[Example], other: Sequence[Example]
) -> Agreement:
    """Compare their labels of the same sentences. Kappa is over words: no target, or a polarity."""
    from sklearn.metrics import cohen_kappa_score

    targets = [[example.targets for example in side] for side in (one, other)]
    if not any(map(any, targets)):
        return Agreement(authors, len(one), None, None, None)
    tags = [
        [tag.partition("-")[2] for e in side for tag in bio_tags(words(e.text), e.targets)]
        for side in (one, other)
    ]
    kappa = float(cohen_kappa_score(*tags)) if len({*tags[0], *tags[1]}) > 1 else None
    return Agreement(authors, len(one), score(*targets).f1, score(*targets, relaxed=True).f1, kappa)
