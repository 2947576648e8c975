"""A choice of reviews, sentences and targets, shared by Browse, Insights, queues and exports."""

from dataclasses import dataclass

from core.spans import Polarity

STATES = ("unreviewed", "reviewed", "skipped", "disputed", "flagged")


@dataclass(frozen=True)
class Filter:
    """Whatever is empty lets everything through."""

    search: str = ""
    columns: tuple[tuple[str, tuple[str, ...]], ...] = ()
    """Column names, each with the values to keep."""
    languages: tuple[str, ...] = ()
    dates: tuple[str, str] | None = None
    ratings: tuple[float, float] | None = None
    states: tuple[str, ...] = ()
    sentences: tuple[int, ...] = ()
    polarities: tuple[Polarity, ...] = ()
    terms: tuple[str, ...] = ()
    confidence: tuple[float, float] | None = None
    """A person's target counts as certain."""
    labels: tuple[str, ...] = ()
    """Those of whole sentences."""
    targeted: bool | None = None
    """Whether the sentence has a target."""


def term_of(wording: str) -> str:
    """A target's wording, as it is filtered and grouped."""
    return " ".join(wording.lower().split())[:200]
