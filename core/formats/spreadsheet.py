"""Writing workbooks whose cells show as typed, and never run.

XlsxWriter makes the workbook and its headers. Arrow makes the rows' XML a column at a time, which
is many times as fast as XlsxWriter's call for each cell.
"""

import io
import re
import shutil
import zipfile
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from tempfile import TemporaryFile
from typing import BinaryIO

import pyarrow as pa
import pyarrow.compute as pc

from core.formats.entries import Notes

Table = tuple[Sequence[str], Iterable[pa.Table]]
"""A header, and the rows in parts."""

_ROWS = 1_048_575
_CHARACTERS = 32_767
_STRINGS = "xl/sharedStrings.xml"
_TOTALS = re.compile(rb'<dimension [^>]*>| count="\d+" uniqueCount="\d+"')
_EMPTY = '"/>'
_NUMBER = r"^-?(?:0|[1-9][0-9]{0,9})(?:\.0|\.[0-9]{0,4}[1-9])?$"
# What XML cannot hold is written as _x0007_, and so text of that shape must be escaped too.
_UNWRITABLE = "[\x00-\x08\x0b-\x1f\ufffe\uffff]"


class _Strings:
    """The workbook's list of texts, to which cells point. The headers' come first."""

    def __init__(self, file: BinaryIO, empty: BinaryIO) -> None:
        with zipfile.ZipFile(empty) as book:
            self.file, self._count = file, book.read(_STRINGS).count(b"<si>")

    def add(self, text: pa.Array) -> pa.Array:
        """Their positions."""
        self.file.writelines(_bytes('<si><t xml:space="preserve">', _escaped(text), "</t></si>"))
        self._count += len(text)
        return _counted(self._count - len(text), len(text))


def write_workbook(tables: Mapping[str, Table], out: BinaryIO, notes: Notes) -> None:
    """A sheet for each table, and further sheets where one cannot hold all its rows."""
    with ExitStack() as stack:
        headers, bodies = {}, []
        empty = _empty_workbook({name: header for name, (header, _) in tables.items()})
        strings = _Strings(stack.enter_context(TemporaryFile()), empty)

        def add_sheet(name: str, header: Sequence[str]) -> None:
            headers[name] = header
            bodies.append(stack.enter_context(TemporaryFile()))

        for name, (header, parts) in tables.items():
            add_sheet(name, header)
            done = 0
            for part in parts:
                while len(part):
                    page, line = divmod(done, _ROWS)
                    if page and not line:
                        add_sheet(f"{name} {page + 1}", header)
                    size = min(_ROWS - line, len(part), 5_000)
                    bodies[-1].writelines(_rows(part[:size], line + 2, strings, notes))
                    part, done = part[size:], done + size
        sheets = {f"xl/worksheets/sheet{n}.xml": body for n, body in enumerate(bodies, 1)}
        _pack(_empty_workbook(headers), sheets | {_STRINGS: strings.file}, out)


def _rows(table: pa.Table, first: int, strings: _Strings, notes: Notes) -> list[bytes]:
    from xlsxwriter.utility import xl_col_to_name

    numbers, parts = _counted(first, len(table)), []
    for at, column in enumerate(table.columns):
        cells = _cells(column.combine_chunks(), strings, notes)
        parts += [f'<c r="{xl_col_to_name(at)}', numbers, cells]
    return _bytes('<row r="', numbers, '">', *parts, "</row>")


def _counted(first: int, count: int) -> pa.Array:
    return pa.array(range(first, first + count), pa.int64()).cast(pa.string())


def _joined(*parts: str | pa.Array) -> pa.Array:
    return pc.binary_join_element_wise(*parts, "")


def _bytes(*parts: str | pa.Array) -> list[bytes]:
    return list(_joined(*parts).cast("binary").to_pylist())


def _cells(values: pa.Array, strings: _Strings, notes: Notes) -> pa.Array:
    """What follows each cell's address. Each distinct value is converted once."""
    coded = pc.dictionary_encode(values.cast(pa.string()))
    text = coded.dictionary
    number = _joined('"><v>', text, "</v></c>")
    if pa.types.is_floating(values.type):
        cells = pc.if_else(pc.is_finite(text.cast("float64")), number, _EMPTY)
    elif pc.all(numeric := pc.match_substring_regex(text, _NUMBER)).as_py():
        cells = number
    else:
        too_long = pc.greater(pc.utf8_length(text), _CHARACTERS)
        if cut := pc.sum(too_long.take(coded.indices)).as_py():
            notes.counts[f"cell cut at Excel's limit of {_CHARACTERS:,} characters"] += cut
        places = strings.add(pc.utf8_slice_codeunits(text, 0, _CHARACTERS) if cut else text)
        cells = pc.if_else(numeric, number, _joined('" t="s"><v>', places, "</v></c>"))
        cells = pc.if_else(pc.equal(text, ""), _EMPTY, cells)
    return cells.take(coded.indices).fill_null(_EMPTY)


def _escaped(text: pa.Array) -> pa.Array:
    if pc.any(pc.match_substring_regex(text, f"_x|{_UNWRITABLE}")).as_py():
        odd = re.compile(f"_(?=x[0-9a-fA-F]{{4}})|{_UNWRITABLE}")
        text = pa.array(odd.sub(lambda m: f"_x{ord(m[0]):04X}_", t) for t in text.to_pylist())
    for mark, entity in (("&", "&amp;"), ("<", "&lt;"), (">", "&gt;")):
        text = pc.replace_substring(text, mark, entity)
    return text


def _empty_workbook(headers: Mapping[str, Sequence[str]]) -> io.BytesIO:
    import xlsxwriter

    with xlsxwriter.Workbook(out := io.BytesIO(), {"in_memory": True}) as book:
        bold = book.add_format({"bold": True})
        for name, header in headers.items():
            sheet = book.add_worksheet(name)
            sheet.freeze_panes(1, 0)
            sheet.set_column(0, len(header), 18)
            for column, text in enumerate(header):
                # XlsxWriter would pass text of this shape through as its own rich-text XML.
                text += " " * (text.startswith("<r>") and text.endswith("</r>"))
                sheet.write_string(0, column, text, bold)
    return out


def _pack(empty: BinaryIO, bodies: Mapping[str, BinaryIO], out: BinaryIO) -> None:
    """Put each body at the end of its part. The part's optional totals would be wrong, and go."""
    with (
        zipfile.ZipFile(empty) as old,
        zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as new,
    ):
        for name in old.namelist():
            if name not in bodies:
                new.writestr(name, old.read(name))
                continue
            xml = _TOTALS.sub(b"", old.read(name), count=1)
            top, *bottom = xml.partition(b"</sst>" if name == _STRINGS else b"</sheetData>")
            with new.open(name, "w", force_zip64=bodies[name].tell() > 2_000_000_000) as part:
                part.write(top)
                bodies[name].seek(0)
                shutil.copyfileobj(bodies[name], part, 1 << 20)
                part.write(b"".join(bottom))
