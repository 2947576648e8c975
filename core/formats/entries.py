"""What readers yield: a file's reviews and labels as the file gives them, not yet checked."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from core.reviews import Cell, Status
from core.words import Bounds


class Span(NamedTuple):
    start: int
    end: int
    label: str
    quote: str | None = None
    """The text that the file says is at these offsets."""


@dataclass(frozen=True, slots=True)
class Labelling:
    """One person's verdict on a text, or on a part of it."""

    spans: list[Span]
    status: Status = Status.REVIEWED
    author: str = ""
    bounds: Bounds | None = None
    """None for the whole text."""
    label: str | None = None
    """That of the whole sentence."""


@dataclass(slots=True)
class Entry:
    row: int
    """The line, row or item of the file, counted from 1."""
    text: str
    columns: dict[str, Cell] = field(default_factory=dict)
    labellings: list[Labelling] = field(default_factory=list)
    sentences: list[Bounds] | None = None
    """The sentences, where the file fixes them."""
    date: str | None = None
    rating: float | None = None
    language: str | None = None
    described: bool = False
    """Whether the file states the three above, so that they are not to be guessed."""
    withheld: str = ""
    """The cells that are not to be stored. They only help to tell equal reviews apart."""


def labelled_sentence(row: int, text: str, spans: list[Span], label: str | None = None) -> Entry:
    """An entry of a corpus whose unit is the reviewed sentence."""
    return Entry(row, text, labellings=[Labelling(spans, label=label)], sentences=[(0, len(text))])


class Notes:
    """What was left out or changed, by reason, with the first rows of each."""

    ROWS_KEPT = 1000

    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self.rows: defaultdict[str, list[str]] = defaultdict(list)
        self.file = ""
        """The file being read, where the input holds several."""
        self.last_row = 0
        """The last row reached in it, which places a fault."""
        self.questions: dict[str, str] = {}
        """What a survey's second header row, which is left out, says of each column."""

    def add(self, reason: str, row: int | str | None = None) -> None:
        self.counts[reason] += 1
        if row is not None and len(self.rows[reason]) < self.ROWS_KEPT:
            self.rows[reason].append(row if isinstance(row, str) else self.place(row))

    def place(self, row: int) -> str:
        return f"{self.file}:{row}" if self.file else str(row)

    def lines(self, shown: int = 10) -> list[str]:
        lines = []
        for reason, count in self.counts.items():
            rows = self.rows[reason][:shown]
            more = ", …" if count > len(rows) else ""
            where = f" (row{'s' * (count > 1)} {', '.join(rows)}{more})" if rows else ""
            lines.append(f"{count:,} × {reason}{where}")
        return lines
