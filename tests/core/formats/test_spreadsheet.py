import io

import openpyxl
import pyarrow as pa
from hypothesis import example, given
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from core.formats import spreadsheet
from core.formats.entries import Notes


def written(*parts, notes=None):
    tables = {"Rows": (list(parts[0]), map(pa.table, parts))}
    spreadsheet.write_workbook(tables, out := io.BytesIO(), notes or Notes())
    return io.BytesIO(out.getvalue())


@given(st.lists(st.text(max_size=9).map("a{}".format), min_size=1, max_size=5))
@example(["=1+1", " 007", "007", "<r>a</r>", "a & b\r\n", "_x0041_", "_x0041\x07", "]]>", "1\n"])
def test_text_comes_back_as_typed(texts):
    book = CalamineWorkbook.from_filelike(written({"<si>": texts}, {"<si>": texts[::-1]}))
    cells = book.get_sheet_by_index(0, load_merged_cells=False).to_python()
    assert cells == [[text] for text in ("<si>", *texts, *texts[::-1])]


def test_numbers_gaps_long_cells_and_further_sheets(monkeypatch):
    monkeypatch.setattr(spreadsheet, "_ROWS", 2)
    part = {"a": [None, "", "4.5"], "b": [0.25, float("nan"), None], "c": ["x" * 40_000, "", "1e3"]}
    book = openpyxl.load_workbook(written(part, part, notes=(notes := Notes())))
    rows = [row for sheet in book for row in list(sheet.values)[1:]]
    assert book.sheetnames == ["Rows", "Rows 2", "Rows 3"]
    assert rows == [(None, 0.25, "x" * 32_767), (None, None, None), (4.5, None, "1e3")] * 2
    assert list(notes.counts.values()) == [2]
