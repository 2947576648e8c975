"""A page of reviews that can be corrected in place."""

from datetime import datetime

import streamlit as st

from core.filters import Filter
from core.projects import Project, Role
from core.reviews import Review, Sentence
from core.spans import shifted
from pages import navigation
from pages.widgets import editor, payload
from pages.widgets.text import counted, errors_shown, plain
from risros import access, annotating, browsing, importing, lexicons, queueing


def paged(project: Project, chosen: Filter, name: str) -> None:
    """The reviews come first, since counting them can take longer than finding a page."""
    top = st.container(
        horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"
    )
    key = f"page-{name}-{project.key}-{hash(chosen)}"
    page = st.session_state.get(key, 1)
    _cards(project, chosen, browsing.page_ids(project, chosen, page - 1), page, name)
    count = browsing.count(project, chosen)
    how = " Click a sentence to correct it." * access.may(project, Role.ANNOTATOR)
    top.caption(f"{counted(count, 'review')}.{how}")
    if page > (pages := max(-(-count // browsing.PAGE), 1)):
        st.session_state[key] = pages
        st.rerun()
    if pages > 1:
        top.pagination(pages, key=key)


@st.fragment(run_every=1.5)
def _cards(project: Project, chosen: Filter, ids: list[int], page: int, name: str) -> None:
    """A corrected review stays on the page even if it no longer matches the filter."""
    with errors_shown():
        widget = editor.Editor(project, name)
        if widget.saved_something and name == "evidence":
            st.rerun()  # So that the charts above take the correction in.
        state = (project.key, ids, chosen, browsing.changes(project))
        if st.session_state.get(f"cards-{name}", (None,))[0] != state:
            ids = ids or browsing.page_ids(project, chosen, page - 1)
            listed = browsing.listed(project, ids)
            matching = (
                None if chosen == Filter() else browsing.matching_sentences(project, chosen, ids)
            )
            on_screen = [detail.id for item in listed for detail in item.sentences]
            queueing.hold(project, navigation.author(), "browse", on_screen)
            lexicon = lexicons.matcher(project)
            drawn = [payload.card(item, lexicon, matching) for item in listed]
            st.session_state[f"cards-{name}"] = state, drawn
        cards = st.session_state[f"cards-{name}"][1]
        if not cards:
            st.info("No review matches. Loosen or clear the filters.", icon=":material/search_off:")
        request = widget.show("list", cards=cards, author=navigation.author(), origin="browse")
        if request:
            st.session_state["dialog"] = request
            st.rerun()


def dialogs(project: Project) -> None:
    """Open what the list asked for. Outside its fragment, whose reruns would close it."""
    if request := st.session_state.pop("dialog", None):
        {"history": _history, "delete": _delete}[request[0]](project, request[1])


@st.dialog("History", width="large")
def _history(project: Project, sentence: int) -> None:
    with errors_shown():
        detail, edits = annotating.history(project, sentence)
        if not edits:
            st.write("Nobody has annotated this sentence yet.")
        for edit in reversed(edits):
            when = datetime.fromtimestamp(edit.created).strftime("%Y-%m-%d %H:%M")
            facts = [edit.author or "imported", when, edit.status, edit.origin]
            facts += ["decision"] * edit.decides + ["no longer counts"] * edit.withdrawn
            with st.container(horizontal=True, horizontal_alignment="distribute"):
                st.caption(plain(" · ".join(facts)))
                if st.button("Restore", key=f"restore-{edit.id}"):
                    annotating.restore(project, sentence, edit, navigation.author())
                    st.rerun()
            start, end = detail.start, detail.end
            inside = [t for t in edit.targets if start <= t.start and t.end <= end]
            part = Sentence(0, end - start, targets=shifted(inside, -start), label=edit.label)
            card = payload.unsaved(Review(detail.text[start:end], (part,)))
            editor.highlighted([card], f"edit-{edit.id}", legend=False)


@st.dialog("Delete this review?")
def _delete(project: Project, review: int) -> None:
    st.write("Its annotations go with it. This cannot be undone.")
    if st.button("Delete", type="primary"):
        importing.delete_review(project, review)
        st.rerun()
