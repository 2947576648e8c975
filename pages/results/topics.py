"""Topics: merge, split, rename and hide the groups that Insights counts."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from core.insights.grouping import Topic
from core.projects import Project
from pages.widgets import empty, jobs
from pages.widgets.text import errors_shown
from risros import topics


def show() -> None:
    st.title("Topics")
    project = empty.loaded_project("shape the topics that Insights counts")
    with st.spinner("Counting"):
        every, ungrouped = topics.every(project)
    jobs.keep_topics_fresh(project, len(ungrouped))
    st.write(
        "Targets that mean the same form a topic. Your changes outlast retraining and imports."
    )
    listed = {t.id: t for t in every if t.pinned or any(t.terms.values())}
    ids = st.multiselect(
        "Choose topics to merge, split, rename or hide",
        list(listed)[:3000],
        format_func=lambda at: f"{listed[at].name} ({sum(listed[at].terms.values()):,})",
        key=f"topics-{project.key}-{st.session_state.get('topics-round', 0)}",
    )
    with errors_shown():
        if chosen := [listed[at] for at in ids if at in listed]:
            _actions(project, chosen)
    rows = [
        {
            "Topic": topic.name,
            "Mentions": sum(topic.terms.values()),
            "Hidden": topic.hidden,
            "Wordings": ", ".join([term for term, count in topic.terms.items() if count][:30]),
        }
        for topic in list(listed.values())[:1000]
    ]
    if rows:
        st.dataframe(rows, column_config={"Wordings": st.column_config.TextColumn(width="large")})
    else:
        st.info("There are no topics yet. They appear once targets have been found and grouped.")
    with st.expander("Start from your own list"), st.form("own", border=False):
        names = st.text_area(
            "One topic a line. Each attracts the targets that are near it in meaning."
        )
        if st.form_submit_button("Add and regroup") and names.strip():
            _do(topics.start_from, project, names.splitlines())


def _actions(project: Project, chosen: list[Topic]) -> None:
    with st.container(border=True):
        with st.container(horizontal=True):
            if st.button("Merge into the first", disabled=len(chosen) < 2):
                _do(topics.merge, project, chosen)
            hidden = all(topic.hidden for topic in chosen)
            if st.button("Show" if hidden else "Hide"):
                _do(topics.hide, project, chosen, not hidden)
        if len(chosen) > 1:
            return
        topic = chosen[0]
        with st.container(horizontal=True, vertical_alignment="bottom"):
            name = st.text_input("Name", topic.name, max_chars=100)
            if st.button("Rename"):
                _do(topics.rename, project, topic, name)
        with st.container(horizontal=True, vertical_alignment="bottom"):
            terms = st.multiselect("Wordings that do not belong", list(topic.terms))
            if st.button("Split off", disabled=not terms):
                _do(topics.split, project, topic, terms)


def _do(change: Callable[..., None], *arguments: Any) -> None:
    change(*arguments)
    st.session_state["topics-round"] = st.session_state.get("topics-round", 0) + 1
    st.rerun()
