"""Any table as rows of named cells: CSV, a workbook, Parquet, JSON, or lines of text."""

import json
import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, time
from itertools import chain, islice
from typing import Any

from core import limits
from core.formats import delimited, jsonfile, workbook
from core.formats.archives import is_workbook
from core.formats.columns import names_text
from core.formats.entries import Notes
from core.formats.source import Source
from core.formats.values import parse_date
from core.reviews import Cell
from core.words import mended

Rows = Iterator[tuple[int, dict[str, Cell]]]

_SUBHEADING = re.compile(r'\{"ImportId":|(Open-Ended )?Response$')


def is_parquet(source: Source) -> bool:
    return source.magic.startswith(b"PAR1")


def rows(source: Source, notes: Notes, sheet: str | None = None) -> Rows:
    """Each row that is not blank, with its number in the file."""
    if is_workbook(source):
        cells = workbook.cells(source, sheet or workbook.sheets(source)[0])
        return _named(((n, [_cell(c) for c in row]) for n, row in cells), source, notes)
    if is_parquet(source):
        return _parquet(source)
    if jsonfile.is_json(source):
        return ((number, flat(item)) for number, item in jsonfile.items(source))
    if delimited.is_table(source):
        return _named(delimited.cells(source), source, notes)
    return ((number, {"text": line}) for number, line in source.numbered_lines())


def flat(item: dict[str, Any], prefix: str = "") -> dict[str, Cell]:
    """Nested objects become columns with dots in their names."""
    row: dict[str, Cell] = {}
    for key, value in item.items():
        if isinstance(value, dict):
            row |= flat(value, f"{prefix}{key}.")
        else:
            row[mended(prefix + key)] = _cell(value)
    return row


def _cell(value: Any) -> Cell:
    if isinstance(value, str):
        return mended(value)
    if value is None or isinstance(value, int):
        return value
    if isinstance(value, float):
        return None if not math.isfinite(value) else int(value) if value.is_integer() else value
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, list):
        return mended(json.dumps(value, ensure_ascii=False, default=str)) if value else None
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)


def _parquet(source: Source) -> Rows:
    import pyarrow
    import pyarrow.parquet

    try:
        file = pyarrow.parquet.ParquetFile(source.path)
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        if sum(group.total_byte_size for group in groups) > limits.FILE_BYTES:
            raise source.error(f"unpacks to over {limits.FILE_BYTES // 10**9} GB. Split it")
        items = chain.from_iterable(batch.to_pylist() for batch in file.iter_batches(1_000))
        yield from enumerate(map(flat, items), 1)
    except pyarrow.ArrowException:
        raise source.error("is a damaged Parquet file. Save it again") from None


def _named(cells: Iterable[tuple[int, Sequence[Cell]]], source: Source, notes: Notes) -> Rows:
    filled = ((number, row) for number, row in cells if any(map(_has_value, row)))
    top = list(islice(filled, 40))
    if not top:
        return
    if max(len(row) for _, row in top) > limits.COLUMNS:
        raise source.error(f"has over {limits.COLUMNS:,} columns. Remove those you do not need")
    titles, header, subheadings = _heading([row for _, row in top])
    body = titles + (header is not None) + subheadings
    for number, _ in top[:titles] + top[body - subheadings : body]:
        notes.add("title or extra header row, left out", number)
    width = max(len(row) for _, row in top)
    names = _names(header or [f"column {position + 1}" for position in range(width)])
    unnamed = [name for name in names if name.startswith("unnamed ")]
    if subheadings:
        notes.questions = dict(zip(names, map(str, top[titles + 1][1]), strict=False))
    for number, row in chain(top[body:], filled):
        if len(row) > len(names) and any(map(_has_value, row[len(names) :])):
            raise source.error(
                f"has {len(row)} cells where the header has {len(names)}. "
                "Put quotes around cells that contain the separator",
                number,
            )
        if row == header and len(names) > 1:
            notes.add("repeated header row, left out", number)
        else:
            named = dict(zip(names, row, strict=False))
            for name in unnamed:  # A margin, or what follows a separator at each line's end.
                if not _has_value(named.get(name)):
                    named.pop(name, None)
            yield number, named


def _has_value(cell: Cell) -> bool:
    return cell is not None and cell != "" and not str(cell).isspace()


def _is_typed(cell: Cell) -> bool:
    """Whether it is a number or a date, as a heading rarely is."""
    text = str(cell).strip()
    return bool(re.fullmatch(r"[-+]?[\d.,]+", text) or parse_date(text) or parse_date(text, False))


def _heading(top: list[Sequence[Cell]]) -> tuple[int, Sequence[Cell] | None, int]:
    """How many title rows there are, the header if there is one, and how many rows continue it."""
    counts = [sum(map(_has_value, row)) for row in top]
    widest = max(counts)

    def is_header(at: int) -> bool:
        cells = [cell for cell in top[at] if _has_value(cell)]
        named = any(names_text(str(cell)) for cell in cells)
        return named and sum(map(_is_typed, cells)) * 2 < len(cells) >= min(widest, 2)

    first = next((at for at in range(min(len(top), 10)) if is_header(at)), None)
    if first is None:
        first = next(at for at, count in enumerate(counts) if count * 2 > widest)
        cells = [str(cell).strip() for cell in top[first] if _has_value(cell)]
        sentences = [cell for cell in cells if cell.endswith((".", "!", "。", "！"))]
        alone = widest == 1 and (" " in cells[0] or len(cells[0].encode()) > 20)
        if (
            sum(map(_is_typed, cells)) * 4 >= len(cells)
            or len(sentences) * 3 >= len(cells)
            or (alone and not cells[0].endswith("?"))
        ):
            return 0, None, 0
    below = top[first + 1 :]
    extra = [
        at + 1 for at, row in enumerate(below[:2]) if _is_subheading(row, below[2:] or below[1:])
    ]
    return first, top[first], max(extra, default=0)


def _is_subheading(row: Sequence[Cell], data: list[Sequence[Cell]]) -> bool:
    """A survey tool's marker, or words in two or more columns of numbers and dates and in all."""
    if any(_SUBHEADING.match(str(cell)) for cell in row):
        return True
    typed = [
        cell
        for at, cell in enumerate(row)
        if (below := [r[at] for r in data if at < len(r) and _has_value(r[at])])
        and all(map(_is_typed, below))
    ]
    return len(typed) >= 2 and all(len(str(cell)) > 4 and not _is_typed(cell) for cell in typed)


def _names(header: Sequence[Cell]) -> list[str]:
    names = []
    seen: Counter[str] = Counter()
    for position, cell in enumerate(header, 1):
        name = str(cell).strip() if _has_value(cell) else f"unnamed {position}"
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return names
