"""Reading word lists: one polarity a file, word and label, word and score, or NRC's layouts."""

import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from core.errors import UserError
from core.formats import archives, pairs
from core.formats.entries import Notes
from core.formats.labels import polarity_of
from core.formats.pairs import Row
from core.formats.source import Source
from core.lexicon.entries import LONGEST, agreed, normal
from core.spans import Polarity

BOTH = "entry listed as both positive and negative, left out"

_NUMBER = re.compile(r"[-+−]?(\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d+)?")
_HEADING = re.compile(r"(english )?(words?|terms?|entry|entries|tokens?|lemmas?|phrases?)")
_POLAR = (Polarity.POSITIVE, Polarity.NEGATIVE)

Read = Iterator[tuple[int, str, Polarity | None]]
"""Each entry's row, its wording, and its polarity if it has one."""


def read(path: Path, notes: Notes, polarity: Polarity | None = None) -> dict[str, Polarity]:
    """The entries of a file, folder or archive. `polarity` is that of a plain list's words."""
    given = []
    for source in archives.files(path, path.name, notes):
        for row, wording, sign in _entries(source, polarity, notes):
            if len(entry := normal(wording)) > LONGEST:
                notes.add(f"entry of over {LONGEST} characters, left out", row)
            elif entry and sign in _POLAR:
                given.append((entry, sign))
            else:
                notes.add("entry that is neutral or has a score of 0, left out", row)
    lexicon, both = agreed(given)
    for entry in both:
        notes.add(BOTH, entry)
    if not lexicon:
        raise UserError(f"{path.name} has no positive or negative words. Choose another.")
    return lexicon


def _entries(source: Source, polarity: Polarity | None, notes: Notes) -> Read:
    rows = pairs.rows(source)
    spaced = [(number, cells[0].rsplit(maxsplit=1)) for number, cells in rows if len(cells) == 1]
    if sum(len(cells) == 2 and _is_value(cells[1]) for _, cells in spaced) > 0.8 * len(rows):
        rows = [(number, cells) for number, cells in spaced]
    wide = [cells for _, cells in rows if len(cells) > 1]
    if len(wide) * 2 <= len(rows):
        return _plain(source, rows, polarity)
    start = next((at for at, (_, cells) in enumerate(rows[:12]) if _has_value(cells)), None)
    if start is None:
        raise source.error(
            "has no labels or scores. Put positive, negative or a number by each word"
        )
    headed = (at + 1 for at in range(start) if any(map(_is_heading, rows[at][1][:2])))
    start = next((at for at in headed if len(rows[at - 1][1]) > 1), start)
    header = [cell.lower() for cell in rows[start - 1][1]] if start else []
    for number, _ in rows[:start]:
        notes.add("title or header row, left out", number)
    rows = rows[start:]
    if set(_POLAR) <= set(header):
        return _by_columns(source, rows, header)
    if all(len(c) == 3 and _score(c[1]) is None and _score(c[2]) in (0, 1) for _, c in rows[:200]):
        kinds = {cells[1].lower() for _, cells in rows}
        if kinds - set(Polarity) or any(_score(cells[2]) == 0 for _, cells in rows):
            return _by_association(rows)
    return _by_value(source, rows)


def _plain(source: Source, rows: list[Row], polarity: Polarity | None) -> Read:
    if sum(_is_value(cells[0]) for _, cells in rows) * 2 > len(rows):
        raise source.error("has labels or scores but no words. Put a word before each")
    name = Path(source.name).name.lower()
    named = [p for p in _POLAR if re.search(rf"(?<![a-z]){p[:3]}([ai]ti[vf]|(?![a-z]))", name)]
    if not polarity and len(named) != 1:
        raise source.error(
            "is a plain list of words. Say whether they are positive or negative, "
            "or put that in the file's name"
        )
    for position, (number, cells) in enumerate(rows):
        if position or not _is_heading(cells[0]):
            yield number, ", ".join(cells), polarity or named[0]


def _by_association(rows: list[Row]) -> Read:
    """NRC's long layout: a word, an emotion or a polarity, and 1 if they go together."""
    for number, cells in rows:
        if len(cells) == 3 and cells[1].lower() in _POLAR and _score(cells[2]):
            yield number, cells[0], Polarity(cells[1].lower())


def _by_columns(source: Source, rows: list[Row], header: list[str]) -> Read:
    """NRC's wide layout, with a column for each polarity. The greater value wins."""
    for number, cells in rows:
        named = dict(zip(header, cells, strict=False))
        plus, minus = (_score(named.get(polarity, "")) for polarity in _POLAR)
        if plus is None or minus is None or len(cells) != len(header):
            raise source.error("lacks a number under positive or negative. Fill it in", number)
        yield number, cells[0], _sign(plus - minus)


def _by_value(source: Source, rows: list[Row]) -> Read:
    """The word is the first column that holds no values, and its value the next that does."""
    top = [cells for _, cells in rows[:200] if len(cells) > 1]

    def holds_values(at: int) -> bool:
        return sum(at < len(cells) and _is_value(cells[at]) for cells in top) > 0.6 * len(top)

    word = next((at for at in range(len(top[0])) if not holds_values(at)), 0)
    others = (*range(word + 1, len(top[0])), *range(word))
    value = next(filter(holds_values, others), others[0])
    scores = [_score(cells[value]) for _, cells in rows if value < len(cells)]
    if len(scores) > 20 and all(score is not None and score >= 0 for score in scores):
        raise source.error("has no score below 0. Shift its scale so that 0 is neutral")
    for number, cells in rows:
        if max(word, value) >= len(cells) or not _is_value(cells[value]):
            raise source.error(
                "has no label or score. Write positive, negative or a number", number
            )
        score = _score(cells[value])
        yield number, cells[word], polarity_of(cells[value]) if score is None else _sign(score)


def _is_heading(cell: str) -> bool:
    return bool(_HEADING.fullmatch(cell.lower()))


def _score(cell: str) -> float | None:
    cell = unicodedata.normalize("NFKC", cell)
    return float(cell.replace(",", ".").replace("−", "-")) if _NUMBER.fullmatch(cell) else None


def _sign(score: float) -> Polarity | None:
    return None if score == 0 else _POLAR[score < 0]


def _is_value(cell: str) -> bool:
    return _score(cell) is not None or (
        cell.lower() not in ("good", "bad") and bool(polarity_of(cell))
    )


def _has_value(cells: list[str]) -> bool:
    """Whether it is a row of data. A header may name the polarities, but then names both."""
    lowered = {cell.lower() for cell in cells}
    return len(cells) > 1 and any(map(_is_value, cells)) and not set(_POLAR) <= lowered
