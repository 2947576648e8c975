"""The cells of a spreadsheet."""

import re
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from core import limits
from core.formats.source import Source

_LAST_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]+)(\d+)"')


def sheets(source: Source) -> list[str]:
    """The visible sheets."""
    with _opened(source) as book:
        if found := _visible(book):
            return found
    raise source.error("has no visible sheet. Unhide one, or save it again")


def cells(source: Source, sheet: str) -> Iterator[tuple[int, Sequence[Any]]]:
    with _opened(source) as book:
        if sheet not in book.sheet_names:
            raise source.error(f"has no sheet {sheet}. Choose {', '.join(_visible(book))}")
        found = book.get_sheet_by_name(sheet, load_merged_cells=False)
        if found.start is not None:
            yield from enumerate(found.iter_rows(), 1)


def _visible(book: CalamineWorkbook) -> list[str]:
    return [
        sheet.name
        for sheet in book.sheets_metadata
        if sheet.visible == SheetVisibleEnum.Visible and sheet.typ == SheetTypeEnum.WorkSheet
    ]


@contextmanager
def _opened(source: Source) -> Iterator[CalamineWorkbook]:
    if source.magic.startswith(b"PK"):
        _check_size(source)
    try:
        with source.path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            yield book
    except CalamineError as error:
        raise source.error(f"cannot be read as a workbook ({error}). Save it again") from None


def _check_size(source: Source) -> None:
    """calamine lays a sheet out in full, so one far-off cell could take all the memory."""
    with zipfile.ZipFile(source.path) as archive:
        if sum(member.file_size for member in archive.infolist()) > limits.WORKBOOK_BYTES:
            limit = limits.WORKBOOK_BYTES // 10**6
            raise source.error(f"unpacks to over {limit} MB. Save it as CSV")
        for name in archive.namelist():
            if not name.startswith("xl/worksheets/"):
                continue
            rows = columns = 0
            with archive.open(name) as sheet:
                block = b""
                while more := sheet.read(1 << 22):
                    block = block[-200:] + more
                    found = _LAST_CELL.findall(block)
                    rows = max([rows, *(int(row[:12]) for _, row in found)])
                    columns = max([columns, *map(_column, {letters[:9] for letters, _ in found})])
            if rows * columns > limits.WORKBOOK_CELLS:
                raise source.error(
                    f"has a sheet that spans over {limits.WORKBOOK_CELLS:,} cells. Save it as CSV"
                )


def _column(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))
