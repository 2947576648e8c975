"""Giving entries their date and rating, from whichever of their columns hold those."""

from collections.abc import Callable, Iterator
from itertools import chain, islice

from core.formats.columns import SAMPLE, guess
from core.formats.entries import Entry, Notes
from core.formats.options import Options
from core.formats.values import day_first, is_unordered, parse_date, parse_rating


def dated(
    read: Callable[[Notes], Iterator[Entry]], notes: Notes, options: Options
) -> Iterator[Entry]:
    """`read` is called again only if it takes the whole column to tell day from month."""
    entries = read(notes)
    top = []
    for entry in islice(entries, SAMPLE):
        top.append(entry)
        notes.last_row = entry.row
    layout = guess([entry.columns for entry in top], "", notes.questions)
    date = layout.date if layout and options.date is None else options.date
    rating = layout.rating if layout and options.rating is None else options.rating
    order = options.day_first
    for entry in chain(top, entries):
        if date and not entry.described:
            cell = entry.columns.get(date)
            if order is None and is_unordered(cell):
                order = day_first(date, (other.columns.get(date) for other in read(Notes())))
            if (day := parse_date(cell, order is not False)) is None:
                notes.add("date that cannot be read, stored as missing", entry.row)
            entry.date = day or None
        if rating and not entry.described and (cell := entry.columns.get(rating)) not in (None, ""):
            entry.rating = parse_rating(cell)
            if entry.rating is None:
                notes.add("rating that cannot be read, stored as missing", entry.row)
        yield entry
