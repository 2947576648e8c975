"""Annotate: one sentence at a time, with the model's suggestion filled in."""

import streamlit as st

from core.filters import Filter
from core.projects import Project
from pages import navigation
from pages.widgets import empty, filters, queue
from pages.widgets.text import errors_shown
from risros import projects, queueing

_GUIDELINES = """\
A target is the thing that is praised or criticised: "room" in "the room was tiny".

Mark its words as the text has them, without "the" and without the opinion.

A sentence with no opinion, or with no word for what it judges, has no target. Accept it empty."""

_FINISHED = {
    "filter": "No more sentences match the filter set in Browse.",
    "skipped": "No skipped sentences are left.",
    "flagged": "No flagged sentences are left.",
    "suspect": "No likely mistakes are listed. Check the labels to look for some.",
}
_ALL_DONE = "Nothing is left for you to review. Retrain on the Train page, or see the Insights."


def show() -> None:
    st.title("Annotate")
    project = empty.loaded_project("teach the model by correcting it")
    main, side = st.columns([3, 1], gap="medium")
    with side:
        if wanted := st.session_state.pop("wanted-queue", None):
            st.session_state["queue"] = wanted
        names = queueing.QUEUES
        name = st.selectbox(
            "Queue", list(names), key="queue", format_func=names.__getitem__, bind="query-params"
        )
        if name == "suspect":
            st.button("Check the labels", on_click=projects.start_job, args=(project, "audit"))
        with st.expander("Guidelines", expanded=True):
            st.text(project.preferences.guidelines or _GUIDELINES)
    with main:
        _work(project.name, name, filters.current(project) if name == "filter" else None)


@st.fragment(run_every=1)
def _work(project_name: str, name: str, chosen: Filter | None) -> None:
    with errors_shown():
        project = projects.named(project_name)
        queue.show(project, name, _FINISHED.get(name, _ALL_DONE), chosen)
        _progress(project)


def _progress(project: Project) -> None:
    summary, pace = projects.summary(project), queueing.pace(project, navigation.author())
    figures = {
        "Reviewed": f"{summary.reviewed:,} of {summary.sentences:,}",
        "Your pace": f"{pace.per_minute:.0f} a minute" if pace.per_minute else "–",
        "Accepted unchanged": "–" if pace.unchanged is None else f"{pace.unchanged:.0%}",
        "Model": f"Version {project.version}" if project.version else "Starter",
    }
    for place, (label, figure) in zip(st.columns(4), figures.items(), strict=True):
        place.markdown(f":small[{label}]  \n**{figure}**")
