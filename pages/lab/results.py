"""A saved experiment: its progress, or its chart and tables."""

import zipfile
from collections.abc import Callable
from functools import partial
from typing import BinaryIO

import pandas as pd
import streamlit as st

from core.experiments import tables
from core.experiments.bench import Results
from core.projects import JobState
from pages.widgets import downloads, jobs
from pages.widgets.text import file_name, plain
from risros import experiments


def show() -> None:
    if not (names := experiments.names()):
        st.info("No experiment has been run yet. Set one up under New experiment.")
        return
    if st.session_state.get("experiment") not in names:
        st.session_state["experiment"] = names[0]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.selectbox("Experiment", names, key="experiment", width=320)
        with st.popover("Specification"):
            st.code(experiments.specification(name).model_dump_json(indent=2), "json")
        with st.popover("Delete"):
            st.button("Delete it with its runs", on_click=experiments.delete, args=(name,))
        if found := experiments.results(name):
            downloads.button("Download all", file_name(name, ".zip"), partial(_zip, name))
    if found:
        _results(name, found)
    else:
        _progress(name)


@st.fragment(run_every=1)
def _progress(name: str) -> None:
    job = experiments.job_of(name)
    if job and job.open:
        jobs.progress(job)
        st.caption("It goes on if you leave this page, and after a restart.")
        st.button("Cancel", on_click=experiments.cancel, args=(name,))
        return
    if name not in experiments.names() or experiments.results(name):
        st.rerun()
    if job and job.state is JobState.FAILED:
        st.error(plain(job.message), icon=":material/error:")
    st.write("It has not finished. Its finished runs are kept.")
    st.button("Resume", type="primary", on_click=experiments.start, args=(name,))


def _results(name: str, found: Results) -> None:
    st.vega_lite_chart(found.chart, width="content" if "hconcat" in found.chart else "stretch")
    for note in found.notes:
        st.caption(plain(note))
    for number, (title, table) in enumerate(found.tables.items(), 1):
        with st.expander(plain(title), expanded=number <= 2 and "Sentence" not in table):
            st.dataframe(tables.readable(table), hide_index=True)
            if "p" in table:
                st.caption(
                    "The difference from the first system, with its 95% interval and p, "
                    "from a paired bootstrap over the test sentences."
                )
            with st.container(horizontal=True):
                for form in tables.FORMATS.values():
                    file = file_name(f"{name}-{number}", form.suffix)
                    downloads.button(form.title, file, partial(_table, name, title, form.file))


def _table(name: str, title: str, form: Callable[[pd.DataFrame], bytes], out: BinaryIO) -> None:
    out.write(form(experiments.finished(name).tables[title]))


def _zip(name: str, out: BinaryIO) -> None:
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for file, content in experiments.files(name, experiments.finished(name)):
            archive.writestr(file, content)
