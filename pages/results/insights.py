"""Insights: what is praised, what is criticised, and what changed."""

from functools import partial

import streamlit as st

from core.filters import Filter
from core.projects import Project
from pages import navigation
from pages.results import views
from pages.widgets import downloads, empty, evidence, filters, jobs, switch
from pages.widgets.text import errors_shown, file_name
from risros import insights, reporting


def show() -> None:
    st.title("Insights")
    project = empty.loaded_project("learn what customers think")
    chosen = filters.bar(project)
    with st.spinner("Counting"):
        analysis = insights.analyse(project, chosen)
    jobs.keep_topics_fresh(project, analysis.ungrouped)
    if analysis.findings.topics.empty:
        if not analysis.complete:
            st.info("The targets are still being found. They appear here in a moment.")
        else:
            st.info("No targets match. Loosen the filters, or mark some in Annotate.")
            navigation.link("annotate", "Annotate sentences")
        return
    with st.container(horizontal=True, horizontal_alignment="distribute"):
        name = switch.view(views.VIEWS, "view")
        with st.popover("Report", icon=":material/description:"):
            _report(project, chosen)
    st.caption(analysis.basis)
    with st.spinner("Counting"):
        views.VIEWS[name](analysis)
    evidence.show(analysis, name)


@st.fragment
def _report(project: Project, chosen: Filter) -> None:
    with st.container(horizontal=True):
        page, workbook = st.button("HTML page"), st.button("Excel tables")
    if page or workbook:
        name = file_name(project.name, ".xlsx" if workbook else ".html")
        with errors_shown():
            downloads.prepared(
                project, name, partial(reporting.write, project, chosen, workbook=workbook)
            )
