"""The report: one HTML file that needs nothing else, or a workbook of its tables."""

import base64
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, BinaryIO

import jinja2
import pandas as pd
import pyarrow as pa

from core.formats.entries import Notes
from core.formats.spreadsheet import write_workbook
from core.spans import Example

_PERCENT = {"before", "after", "share"}
_SIGNED = {"net", "low", "high", "effect"}


@dataclass(frozen=True)
class Section:
    title: str
    """Also its sheet's name, so never a user's text."""
    text: str
    table: pd.DataFrame | None = None
    charts: Sequence[Any] = ()
    quotes: dict[str, list[Example]] = field(default_factory=dict)
    rows_shown: int = 0
    """How many of the table's rows the HTML has. The workbook has them all."""


def write_html(title: str, summary: str, sections: Sequence[Section], out: BinaryIO) -> None:
    environment = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined)
    template = environment.from_string(Path(__file__).with_suffix(".html").read_text("utf-8"))
    page = template.render(
        title=title, summary=summary, sections=sections, image=_image, cell=_cell
    )
    out.write(page.encode(errors="replace"))


def write_xlsx(sections: Sequence[Section], out: BinaryIO) -> None:
    tables = {
        section.title: (list(section.table), [_arrow(section.table)])
        for section in sections
        if section.table is not None
    }
    write_workbook(tables, out, Notes())


def _arrow(table: pd.DataFrame) -> pa.Table:
    columns = (c if c.dtype.kind == "f" else c.astype("string") for _, c in table.items())
    return pa.table(list(map(pa.array, columns)), names=list(map(str, table)))


def _image(chart: Any) -> str:
    """As an image, in which nothing can run or be fetched."""
    import vl_convert

    spec = chart.properties(width=680).configure_view(stroke=None).to_dict()
    svg = vl_convert.vegalite_to_svg(spec, allowed_base_urls=[])
    return f"data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}"


def _cell(column: str, value: object) -> str:
    if not isinstance(value, float):
        return str(value)
    return format(value, ".1%" if column in _PERCENT else "+.2f" if column in _SIGNED else ".2g")
