"""A table of results as CSV, Markdown or LaTeX."""

import io
import re
from collections.abc import Callable
from dataclasses import dataclass

import pandas as pd
import pyarrow as pa
from pyarrow import csv

from core.experiments.measures import SPREAD
from core.formats.results import inert


def readable(table: pd.DataFrame) -> pd.DataFrame:
    """As text, rounded, with each mean and its spread in one cell."""

    def cell(name: str, value: object) -> str:
        if not isinstance(value, float):
            return "" if value is None else str(value)
        return "" if value != value else f"{value:.{3 if name == 'p' else 1}f}"

    cells = {str(name): [cell(str(name), value) for value in table[name]] for name in table}
    for name in [name for name in cells if name.endswith(SPREAD)]:
        pairs = zip(cells[name.removesuffix(SPREAD)], cells.pop(name), strict=True)
        cells[name.removesuffix(SPREAD)] = [mean and f"{mean} ± {spread}" for mean, spread in pairs]
    return pd.DataFrame(cells)


def as_csv(table: pd.DataFrame) -> str:
    columns = pa.Table.from_pandas(table.round(3), preserve_index=False)
    names = inert(pa.array(columns.column_names)).to_pylist()
    csv.write_csv(pa.table(list(map(inert, columns.columns)), names=names), out := io.BytesIO())
    return out.getvalue().decode()


def as_markdown(table: pd.DataFrame) -> str:
    rows = [
        "| " + " | ".join(re.sub(r"([\\`*<\[|&~]|(?<!\w)_)", r"\\\1", cell) for cell in row) + " |"
        for row in _rows(table)
    ]
    return "\n".join([rows[0], "|---" * (rows[0].count(" | ") + 1) + "|", *rows[1:], ""])


_LATEX = str.maketrans(
    {c: f"\\{c}" for c in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}"}
    | {"±": r"$\pm$", "β": r"$\beta$"}
)


def as_latex(table: pd.DataFrame) -> str:
    header, *body = _rows(table)
    lines = [" & ".join(cell.translate(_LATEX) for cell in row) + r" \\" for row in [header, *body]]
    opening = r"\begin{tabular}{l" + "r" * (len(header) - 1) + "}"
    rules = [opening, r"\hline", lines[0], r"\hline", *lines[1:], r"\hline", r"\end{tabular}", ""]
    return "\n".join(rules)


def _rows(table: pd.DataFrame) -> list[list[str]]:
    text = readable(table)
    return [[" ".join(cell.split()) for cell in row] for row in [text.columns, *text.to_numpy()]]


@dataclass(frozen=True)
class Format:
    title: str
    suffix: str
    text: Callable[[pd.DataFrame], str]

    def file(self, table: pd.DataFrame) -> bytes:
        """Excel needs a mark to read UTF-8."""
        return self.text(table).encode("utf-8-sig" if self.suffix == ".csv" else "utf-8")


FORMATS = {
    "csv": Format("CSV", ".csv", as_csv),
    "markdown": Format("Markdown", ".md", as_markdown),
    "latex": Format("LaTeX", ".tex", as_latex),
}
