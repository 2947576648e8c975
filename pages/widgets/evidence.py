"""From a click on a chart or a table to the sentences behind it."""

import time
from collections.abc import Callable
from typing import Any

import pandas as pd
import streamlit as st

from core.filters import Filter
from pages.widgets import reviews
from pages.widgets.text import plain
from risros.insights import Analysis

Point = dict[str, Any]
Behind = Callable[[Point], Filter]

_NAMED_BY = ("topic", "opinion", "phrase", "group", "period", "label", "target")
# The time makes it a new script for each click.
_SCROLL = """<script>/* {} */ setTimeout(() =>
  document.getElementById("evidence")?.scrollIntoView({{ behavior: "smooth" }}), 400)</script>"""


def _remember(analysis: Analysis, point: Point, behind: Behind) -> None:
    title = ", ".join(str(point[field]) for field in _NAMED_BY if field in point)
    where = (analysis.project.key, analysis.chosen, st.session_state.get("view"))
    st.session_state["evidence"] = where, title, behind(point), time.time()


def chart(analysis: Analysis, figure: Any, key: str, behind: Behind) -> None:
    def picked() -> None:
        for point in st.session_state[key].selection.get("picked") or ():
            _remember(analysis, point, behind)

    st.altair_chart(figure, key=key, on_select=picked, width="stretch")


def table(analysis: Analysis, rows: pd.DataFrame, key: str, behind: Behind, **columns: Any) -> None:
    def picked() -> None:
        for row, _ in st.session_state[key].selection.cells:
            _remember(analysis, rows.iloc[row].to_dict(), behind)

    st.dataframe(
        rows,
        key=key,
        on_select=picked,
        selection_mode="single-cell",
        hide_index=True,
        column_config=columns,
    )


def show(analysis: Analysis, view: str) -> None:
    where, title, chosen, clicked = st.session_state.get("evidence", (None,) * 4)
    if where == (analysis.project.key, analysis.chosen, view):
        st.subheader(f"Evidence: {plain(title)}", anchor="evidence")
        st.html(_SCROLL.format(clicked), unsafe_allow_javascript=True)
        reviews.paged(analysis.project, chosen, "evidence")
        reviews.dialogs(analysis.project)
