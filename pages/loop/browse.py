"""Browse: reviews with their targets, to search, filter and correct."""

import streamlit as st

from core.filters import Filter
from core.projects import Project, Role
from core.spans import Polarity
from pages import navigation
from pages.widgets import empty, filters, reviews
from pages.widgets.text import counted
from risros import access, annotating


def show() -> None:
    st.title("Browse")
    project = empty.loaded_project("see what they praise and criticise")
    chosen = filters.bar(project)
    if access.may(project, Role.ANNOTATOR):
        _relabelling(project, chosen)
    reviews.paged(project, chosen, "browse")
    reviews.dialogs(project)


def _relabelling(project: Project, chosen: Filter) -> None:
    undo = f"relabelled-{project.key}"
    with st.container(horizontal=True):
        if chosen != Filter():
            if st.button("Annotate these", icon=":material/ink_highlighter:"):
                st.session_state["wanted-queue"] = "filter"
                navigation.go("annotate")
            if st.button("Relabel all matching targets", icon=":material/swap_horiz:"):
                _relabel(project, chosen, undo)
        if undo in st.session_state and st.button("Undo the relabelling", icon=":material/undo:"):
            annotating.undo_relabel(project, st.session_state.pop(undo))
            st.rerun()


@st.dialog("Relabel all matching targets")
def _relabel(project: Project, chosen: Filter, undo: str) -> None:
    count = annotating.count_mentions(project, chosen)
    allowed = [p for p in Polarity if project.preferences.neutral or p is not Polarity.NEUTRAL]
    polarity = st.radio(f"Make {counted(count, 'target')}", allowed, horizontal=True)
    st.caption("An unreviewed sentence keeps the new label, but trains only once it is accepted.")
    if st.button("Relabel", type="primary", disabled=not count):
        with st.spinner("Relabelling"):
            st.session_state[undo] = annotating.relabel(
                project, chosen, polarity, navigation.author()
            )
        st.rerun()
