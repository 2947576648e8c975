"""Sentences with one label each: `label<TAB>text` lines, or a table with a label column."""

import re
import unicodedata
from collections.abc import Iterator

from core.formats import tables
from core.formats.columns import guess
from core.formats.entries import Notes
from core.formats.pairs import tab_cells
from core.formats.source import Source
from core.spans import Example

MOST_LABELS = 50

_NUMBER = re.compile(r"[-+]?\d+(\.\d+)?([eE][-+]?\d+)?")
_LABEL_NAMES = ("label", "labels", "class", "sentiment", "polarity", "grade", "rating", "score")


def read(source: Source, notes: Notes) -> list[Example]:
    with source.blamed():
        rows = list(_lines(source) if _is_bare(source) else _table(source, notes))
    # One label typed in two ways is one label.
    spellings: dict[str, str] = {}
    labels = [spellings.setdefault((s := _plain(label)).casefold(), s) for _, label, _ in rows]
    odd = [row[0] for row, label in zip(rows, labels, strict=True) if not _NUMBER.fullmatch(label)]
    if odd and len(odd) * 3 < len(rows):
        raise source.error("has a label that is no number, as the others are. Correct it", odd[0])
    if not 0 < len(spellings) <= MOST_LABELS:
        raise source.error(
            f"has no targets, and no column of up to {MOST_LABELS} sentence labels. "
            "Choose an annotated file, or name the column with the labels 'label'"
        )
    return [Example(row[2], (), label, False) for label, row in zip(labels, rows, strict=True)]


def _plain(label: str) -> str:
    label = unicodedata.normalize("NFKC", label).strip().removesuffix(".")
    return f"{float(label):g}" if _NUMBER.fullmatch(label) else label


def _is_bare(source: Source) -> bool:
    """Such lines have no header and no quoting: a quote is part of the text."""
    if source.magic.startswith((b"PK", b"PAR1", b"\xd0\xcf")):
        return False
    top = [tab_cells(line) for line in source.head.splitlines()[:-1][:100] if line.strip()]
    labels = [cells[0] for cells in top if len(cells) == 2 and len(cells[0]) <= 40]
    return 0 < len(labels) == len(top) and labels.count(labels[0]) > 1


def _lines(source: Source) -> Iterator[tuple[int, str, str]]:
    for number, line in source.numbered_lines():
        label, *text = tab_cells(line)
        if not text:
            raise source.error("lacks its label or its text. Put a tab between the two", number)
        yield number, label, " ".join(text)


def _table(source: Source, notes: Notes) -> Iterator[tuple[int, str, str]]:
    rows = list(tables.rows(source, notes))
    if not (layout := guess([cells for _, cells in rows[:500]])):
        return
    others = {name.casefold(): name for name in rows[0][1] if name != layout.text}
    named = [others[name] for name in _LABEL_NAMES if name in others]
    for column in (named or [*others.values()] * (len(others) == 1))[:1]:
        for number, cells in rows:
            label, text = (
                "" if cells.get(c) is None else str(cells[c]) for c in (column, layout.text)
            )
            if label.strip() and text.strip():
                yield number, label, text.strip()
            else:
                notes.add("row without a label or a text, left out", number)
