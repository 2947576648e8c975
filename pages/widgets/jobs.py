"""What the worker is doing."""

import streamlit as st

from core.projects import Job, JobState, Project
from pages import navigation
from pages.widgets.text import counted, plain
from risros import projects
from risros.device_notice import read_fallback_notice

_UNASKED = ("predict", "update", "index", "group", "audit")
"""The jobs that no page of their own reports on."""


@st.fragment(run_every=1)
def activity() -> None:
    if not (project := navigation.project()):
        return
    current = projects.current_jobs(project)
    idle = not any(current[kind].open for kind in current.keys() & {"predict", "update"})
    if idle and (older := projects.summary(project).older):
        st.caption(f"An older version predicted {counted(older, 'sentence')}.")
        st.button("Update them all", on_click=projects.start_job, args=(project, "update"))
    if any(job.open for job in current.values()) and read_fallback_notice():
        st.caption("Not using the GPU. Train says why.")
    for kind, job in current.items():
        if job.open:
            progress(job)
        elif job.state is JobState.FAILED and kind in _UNASKED:
            st.error(plain(job.message))
            st.button(
                "Try again", key=f"retry-{kind}", on_click=projects.start_job, args=(project, kind)
            )


def progress(job: Job) -> None:
    stage = job.message if job.state is JobState.RUNNING else "Waiting to start"
    st.progress(job.progress, f"{plain(stage or 'Working')} · {job.progress:.0%}")


def follow(project: Project, kind: str) -> Job | None:
    """Show the job's progress or its failure. The page is drawn again when it ends."""
    job = projects.current_jobs(project).get(kind)
    if job and job.open:
        _running(project, kind)
    elif job and job.state is JobState.FAILED:
        st.error(plain(job.message), icon=":material/error:")
    return job


@st.fragment(run_every=0.5)
def _running(project: Project, kind: str) -> None:
    job = projects.current_jobs(project).get(kind)
    if not job or not job.open:
        st.rerun()
    progress(job)
    st.button("Cancel", key=f"cancel-{kind}", on_click=projects.cancel_job, args=(project, kind))


def keep_topics_fresh(project: Project, ungrouped: int) -> None:
    """Have new terms grouped, and draw the page again whenever the worker finishes something."""
    last, busy = projects.current_jobs(project).get("group"), _busy(project)
    # While predicting, new terms never stop coming. Group the first ones, then wait for the rest.
    due = not last or (last.state is JobState.DONE and busy.isdisjoint(("predict", "update")))
    if ungrouped and due:
        projects.start_job(project, "group")
        busy.add("group")
    if busy:
        _wait(project, busy)


def _busy(project: Project) -> set[str]:
    return {kind for kind, job in projects.current_jobs(project).items() if job.open}


@st.fragment(run_every=1)
def _wait(project: Project, busy: set[str]) -> None:
    if _busy(project) != busy:
        st.rerun()
