"""Results for analysts: a row for each target, as CSV, XLSX or Parquet."""

import codecs
from collections.abc import Iterable, Iterator, Sequence
from itertools import batched
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.compute as pc

from core.formats.entries import Notes
from core.formats.spreadsheet import write_workbook
from core.formats.writing import beside
from core.reviews import Review

_OF_TARGET = {
    "review_number": "int64",
    "target": "string",
    "polarity": "string",
    "confidence": "float64",
    "given_by": "string",
    "sentence": "string",
    "start": "int64",
    "end": "int64",
    "sentence_polarity": "string",
    "sentence_confidence": "float64",
}
_OF_REVIEW = {
    "review_text": "string",
    "review_date": "string",
    "review_rating": "float64",
    "review_language": "string",
}


def _schema(columns: Sequence[str]) -> pa.Schema:
    own = _OF_TARGET | _OF_REVIEW
    return pa.schema(own | dict.fromkeys(beside(dict.fromkeys(columns), own), "string"))


def _tables(reviews: Iterable[Review], notes: Notes, columns: Sequence[str]) -> Iterator[pa.Table]:
    """A review's own cells are converted once, and Arrow repeats them for each of its targets."""
    schema, numbered = _schema(columns), enumerate(reviews, 1)
    for chunk in batched(numbered, 2_000):
        targets: list[tuple[Any, ...]] = []
        shared = []
        for number, r in chunk:
            cells = [None if (c := r.columns.get(name)) is None else str(c) for name in columns]
            shared.append((r.text, r.date, r.rating, r.language, *cells))
            targets += [
                (
                    *(number, r.text[t.start : t.end], t.polarity, t.confidence),
                    "person" if t.confidence is None else "model",
                    *(r.text[s.start : s.end], t.start, t.end, s.label, s.confidence),
                )
                for s in r.sentences
                for t in s.targets
            ]
            if not targets or targets[-1][0] != number:
                notes.add("review without targets, which has no row")
        if targets:
            values = [*zip(*targets, strict=True), *zip(*shared, strict=True)]
            arrays = list(map(pa.array, values, schema.types))
            owners, split = pc.subtract(arrays[0], chunk[0][0]), len(_OF_TARGET)
            yield pa.table(
                [*arrays[:split], *(a.take(owners) for a in arrays[split:])], schema=schema
            )


def inert(cells: pa.Array) -> pa.Array:
    """With an apostrophe before each cell that Excel would take for a formula."""
    if cells.type not in (pa.string(), pa.large_string()):
        return cells
    cells = cells.cast(pa.string())
    formula = pc.match_substring_regex(cells, r"^(\s*[-=+@＝＋－＠]|[\t\r])")
    if not pc.any(formula).as_py():
        return cells
    formula = pc.and_not(formula, pc.match_substring_regex(cells, r"^[-+]?\d+([.,]\d+)?$"))
    return pc.if_else(formula, pc.binary_join_element_wise("'", cells, ""), cells)


def write_csv(
    reviews: Iterable[Review], out: BinaryIO, notes: Notes, columns: Sequence[str]
) -> None:
    from pyarrow import csv

    out.write(codecs.BOM_UTF8)  # Without it, Excel does not read UTF-8.
    schema = _schema(columns)
    names = inert(pa.array(schema.names)).to_pylist()
    with csv.CSVWriter(out, pa.schema(zip(names, schema.types, strict=True))) as writer:
        for table in _tables(reviews, notes, columns):
            writer.write_table(pa.table(list(map(inert, table.columns)), names=names))


def write_xlsx(
    reviews: Iterable[Review], out: BinaryIO, notes: Notes, columns: Sequence[str]
) -> None:
    write_workbook(
        {"Targets": (_schema(columns).names, _tables(reviews, notes, columns))}, out, notes
    )


def write_parquet(
    reviews: Iterable[Review], out: BinaryIO, notes: Notes, columns: Sequence[str]
) -> None:
    from pyarrow import parquet

    with parquet.ParquetWriter(out, _schema(columns)) as writer:
        for table in _tables(reviews, notes, columns):
            writer.write_table(table)
