"""What a user can say about a file where Risros would otherwise guess or ask."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from core.errors import UserError


@dataclass(frozen=True)
class Options:
    """A column given as None is guessed, and one given as "" is not there."""

    text: str | None = None
    title: str | None = None
    date: str | None = None
    rating: str | None = None
    keep: tuple[str, ...] = ()
    """Columns to store although they look personal."""
    drop: tuple[str, ...] = ()
    sheet: str | None = None
    day_first: bool | None = None
    labels: Mapping[str, str] = field(default_factory=dict)
    """What each label that is not a polarity means."""
    empty_is_reviewed: bool = False
    """For doccano, where a text without labels may or may not have been looked at."""
    text_only: bool = False
    """Whether to pass over the file's labels."""


def meanings(pairs: Iterable[str]) -> dict[str, str]:
    """`labels`, from texts such as GOOD=positive."""
    parts = [pair.rpartition("=") for pair in pairs]
    if not all(equals for _, equals, _ in parts):
        raise UserError("Write each label as LABEL=MEANING, such as GOOD=positive.")
    return {label: meaning for label, _, meaning in parts}
