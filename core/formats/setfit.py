"""SetFit ABSA's table: a row for each target, with `text`, `span`, `label` and `ordinal`."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import BinaryIO

from core.formats import jsonfile, tables
from core.formats.entries import Entry, Notes, Span, labelled_sentence
from core.formats.options import Options
from core.formats.source import Source
from core.formats.writing import reviewed_sentences
from core.reviews import Review


def recognises(source: Source) -> bool:
    first = islice(tables.rows(source, Notes()), 1)
    return any({"text", "span", "label"} <= row.keys() for _, row in first)


def read(source: Source, notes: Notes, options: Options) -> Iterator[Entry]:
    entries: dict[str, Entry] = {}
    for number, row in tables.rows(source, notes, options.sheet):
        text, term = str(row["text"]), str(row["span"])
        starts = _occurrences(text, term)
        ordinal = int(row.get("ordinal") or 0)
        start = starts[ordinal] if 0 <= ordinal < len(starts) else len(text)
        entry = entries.setdefault(text, labelled_sentence(number, text, []))
        entry.labellings[0].spans.append(Span(start, start + len(term), str(row["label"]), term))
    yield from entries.values()


def write(reviews: Iterable[Review], out: BinaryIO, notes: Notes) -> None:
    for example in reviewed_sentences(reviews, notes):
        if not example.targets:
            notes.add("sentence without targets left out")
        for target in example.targets:
            term = example.text[target.start : target.end]
            ordinal = _occurrences(example.text, term).index(target.start)
            row = {"text": example.text, "span": term, "label": target.polarity, "ordinal": ordinal}
            jsonfile.write_lines([row], out)


def _occurrences(text: str, term: str) -> list[int]:
    """SetFit counts every occurrence, those that overlap or sit inside a word too."""
    return [match.start() for match in re.finditer(f"(?={re.escape(term)})", text)]
