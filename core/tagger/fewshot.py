"""Retraining on a user's labels: the settings, and whether the result can be trusted."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from core.spans import Example, Polarity, Target
from core.tagger.adapter import Adapter
from core.tagger.train import Settings

PROBES = 110
"""Unlabelled sentences on which a version with lopsided labels is compared with its starter."""
ANCHORS = 60
"""Unlabelled sentences that it must go on reading as its starter does."""


def settings_for(start: Adapter, examples: Sequence[Example], seed: int = 0) -> Settings:
    return replace(settings_by_count(len(examples), start.is_blank), seed=seed)


def settings_by_count(count: int, blank: bool) -> Settings:
    """Few passes over many labels, and more over few."""
    if blank:  # A bare encoder has everything to learn.
        if count > 1_000:  # Over many steps, the quick pace can collapse it to one answer.
            return Settings(3, 3e-4, batch=512)
        return Settings(min(30, 4_000 // count), 1e-3)
    if count > 1_000:
        return Settings(3 if count <= 3_000 else 2, 5e-4, batch=512)
    # At a full pace, Adam's first steps on a handful of labels undo much of what the starter knows.
    pace = min(3e-5 * count**0.5, 5e-4)
    shrink = 0.88 if count >= 20 else 1.0
    return Settings(5 if count <= 200 else 4, pace, blocks=6, dropout=0.3, shrink=shrink)


def is_lopsided(examples: Sequence[Example]) -> bool:
    """Whether praise or criticism is so rare in the labels that training could unlearn it."""
    counts = _counts(example.targets for example in examples)
    return min(counts[Polarity.POSITIVE], counts[Polarity.NEGATIVE]) <= len(examples) / 20


def cautious(settings: Settings) -> Settings:
    """For lopsided labels, which are unlike the text that the version will read."""
    return replace(settings, learning_rate=settings.learning_rate / 2, shrink=1.0)


def unlearnt(before: Iterable[Sequence[Target]], after: Iterable[Sequence[Target]]) -> str | None:
    """Why a version is suspect, from what it and its starter find in unlabelled sentences."""
    old, new = _counts(before), _counts(after)
    for polarity in (Polarity.POSITIVE, Polarity.NEGATIVE):
        if old[polarity] >= 8 and new[polarity] < 0.8 * old[polarity]:
            return (
                f"Your labels have almost no {polarity} targets, and this version has begun to "
                f"miss them: it finds {new[polarity]} in a sample where its starter finds "
                f"{old[polarity]}. Review some sentences with {polarity} targets, then retrain."
            )
    return None


def _counts(sentences: Iterable[Sequence[Target]]) -> Counter[Polarity]:
    return Counter(target.polarity for targets in sentences for target in targets)
