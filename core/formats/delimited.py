"""The cells of a CSV or TSV file, whatever its separator."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Any

from core import limits
from core.formats.columns import names_text
from core.formats.source import Source

csv.field_size_limit(limits.LINE_CHARACTERS)

_DIALECTS: list[dict[str, Any]] = [
    *({"delimiter": separator} for separator in "\t;,|"),
    *({"delimiter": separator, "skipinitialspace": True} for separator in ",;"),
    {"delimiter": "\t", "quoting": csv.QUOTE_NONE},
]
_ONE_COLUMN: dict[str, Any] = {"delimiter": "\0"}
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?\s*$', re.IGNORECASE)


def is_table(source: Source) -> bool:
    """Whether to read cells. Other text has one review a line, commas and all."""
    if source.suffix in (".csv", ".tsv", ".tab"):
        return True
    dialect = _dialect(source)
    first = _sample(source, dialect)[:1]
    named = any(names_text(cell) for row in first for cell in row)
    return dialect["delimiter"] == "\t" or (
        named and (len(first[0]) > 1 or source.suffix != ".txt")
    )


def cells(source: Source) -> Iterator[tuple[int, list[str]]]:
    """Each row with the line it starts on."""
    dialect = _dialect(source)
    reader = csv.reader(source.lines(), strict=True, **dialect)
    line = 1
    try:
        for row in reader:
            if line > 1 or not _SEPARATOR_LINE.match(dialect["delimiter"].join(row)):
                yield line, row
            line = reader.line_num + 1
    except csv.Error:
        raise source.error(
            'has a quote that is not closed, or not doubled ("") inside a cell. Fix that row', line
        ) from None


def _dialect(source: Source) -> dict[str, Any]:
    """The dialect under which most rows have the same number of cells, two or more."""
    if stated := _SEPARATOR_LINE.match(source.head.partition("\n")[0]):
        return {"delimiter": stated[1]}

    best = max(_DIALECTS, key=lambda dialect: _fit(source, dialect))
    return best if _fit(source, best)[1] else _ONE_COLUMN


def _fit(source: Source, dialect: dict[str, Any]) -> tuple[bool, float, int, int]:
    """Whether a header names the text, the share of even rows, least stray quoting, and width."""
    rows = _sample(source, dialect)
    split = [row for row in rows if len(row) > 1]
    named = any(names_text(cell) for row in split[:10] for cell in row if len(cell) < 40)
    if not split:
        return False, 0, 0, 0
    count, width = max((count, width) for width, count in Counter(map(len, split)).items())
    # In running text a space follows each comma, and lines end in full stops or differ in commas.
    spaced = dialect.get("skipinitialspace") or all(row[1].startswith(" ") for row in split)
    prose = spaced and (count < max(len(rows), 3) or rows[0][-1].endswith((".", "!")))
    lone = len(rows[0]) == 1 and names_text(rows[0][0])
    if not named and (prose or lone or len(split) * 2 < len(rows)):
        return False, 0, 0, 0
    stray = sum(cell.startswith('"') for row in rows for cell in row) + split[0][1].startswith(" ")
    return named, count / len(rows), -stray, width


def _sample(source: Source, dialect: dict[str, Any]) -> list[list[str]]:
    """The first rows that are not blank, up to any that the dialect cannot read."""
    rows = []
    try:
        for row in islice(csv.reader(io.StringIO(source.head, newline=""), **dialect), 200):
            if any(row):
                rows.append(row)
    except csv.Error:
        pass
    return rows
