"""Export: any format, of all reviews or of those that the filters match."""

from typing import BinaryIO

import streamlit as st

from core.filters import Filter
from core.formats.entries import Notes
from core.formats.registry import WRITERS
from core.projects import Project
from pages.widgets import downloads, empty, filters
from pages.widgets.text import counted, file_name, plain
from risros import browsing, exporting, models


def show() -> None:
    st.title("Export")
    project = empty.loaded_project("take the results to a spreadsheet or another tool")
    chosen = filters.bar(project)
    form = st.selectbox("Format", list(WRITERS), 1, format_func=lambda name: WRITERS[name].title)
    count = browsing.count(project, chosen)
    if st.button(f"Prepare {counted(count, 'review')}", type="primary", disabled=not count):
        _prepare(project, form, chosen)
    st.subheader("The model")
    st.write(
        "The active version, as a small adapter file that another Risros takes with `--model`."
    )
    name = file_name(project.name, f"-version-{project.version}.safetensors")
    downloads.button(
        "Download the model",
        name,
        lambda out: out.write(models.adapter_bytes(models.model_of(project))),
    )


def _prepare(project: Project, form: str, chosen: Filter) -> None:
    bar = st.empty()

    def write(out: BinaryIO) -> Notes:
        return exporting.export(project, form, out, chosen, lambda _, done: bar.progress(done))

    notes = downloads.prepared(project, file_name(project.name, WRITERS[form].suffix), write)
    bar.empty()
    for line in notes.lines():
        st.caption(plain(line))
