"""Reviews from any table, given which column holds what."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import Any

from core.formats import tables, workbook
from core.formats.archives import is_workbook
from core.formats.columns import SAMPLE, Layout, Row, guess, is_personal
from core.formats.entries import Entry, Notes
from core.formats.options import Options
from core.formats.source import Source
from core.reviews import Cell


def read(source: Source, notes: Notes, options: Options) -> Iterator[Entry]:
    sheet = options.sheet or best_sheet(source)
    if sheet and not options.sheet and len(workbook.sheets(source)) > 1:
        notes.add(f"workbook with several sheets, of which only {sheet} was read")
    rows = tables.rows(source, notes, sheet)
    top = list(islice(rows, SAMPLE))
    if not top:
        return
    layout = layout_of(source, [row for _, row in top], options, notes)
    left_out = {layout.text, *options.drop, *layout.personal} - set(layout.keep)
    known = {*layout.keep, *left_out}
    for name in left_out.intersection(layout.personal):
        notes.add(f"column that looks personal, not stored: {name}")
    private = sorted(left_out - {layout.text})
    for number, row in chain(top, rows):
        if not known.issuperset(row):  # JSON objects can bring new keys at any point.
            left_out.update(row.keys() - known - stored(row, options).keys())
            known.update(row)
        text = row.get(layout.text)
        entry = Entry(number, "" if text is None else str(text))
        entry.columns = {name: cell for name, cell in row.items() if name not in left_out}
        if private:
            entry.withheld = json.dumps([str(row.get(name) or "") for name in private])
        yield entry


def layout_of(source: Source, rows: Sequence[Row], options: Options, notes: Notes) -> Layout:
    """The text column and those to keep: the guess, overruled where the user has chosen."""
    names = list(dict.fromkeys(name for row in rows for name in row))
    parts = (options.text, options.title, options.date, options.rating)
    for name in (*parts, *options.keep, *options.drop):
        if name and name not in names:
            raise source.error(f"has no column {name}. Its columns are {', '.join(names[:50])}")
    layout = guess(rows, options.text or None, notes.questions)
    if layout is None:
        raise source.error(
            f"has no column of text. Choose one of {', '.join(names[:50])} with --text"
        )
    wanted = {*layout.keep, *options.keep, *parts} - {layout.text, *options.drop}
    return replace(layout, keep=tuple(name for name in names if name in wanted))


def best_sheet(source: Source) -> str | None:
    """The sheet of a workbook that has the most text."""
    sheets = workbook.sheets(source) if is_workbook(source) else []
    if len(sheets) < 2:
        return next(iter(sheets), None)

    def amount(sheet: str) -> int:
        rows = islice(workbook.cells(source, sheet), SAMPLE)
        return sum(len(cell) for _, row in rows for cell in row if isinstance(cell, str))

    return max(sheets, key=amount)


def stored(extras: dict[str, Any], options: Options) -> dict[str, Cell]:
    """What to keep of the fields that an annotation tool's export has beside a text."""
    row = tables.flat(extras)
    return {
        name: cell
        for name, cell in row.items()
        if name in options.keep or not (name in options.drop or is_personal(name, [cell]))
    }
