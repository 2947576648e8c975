"""Translate and project, and the two sides of a translated project."""

import streamlit as st

from core.filters import Filter
from core.projects import Project
from pages import navigation
from pages.widgets import editor, empty, jobs, payload, translator
from pages.widgets.text import counted, errors_shown, plain
from risros import browsing, projects, translating


def show() -> None:
    project = empty.loaded_project("translate them with their targets")
    if translating.is_translation(project):
        _both_sides(project)
        st.subheader("Translate again")
    st.write(
        f"Translate the reviewed sentences of **{plain(project.name)}** into a new project. "
        "Each target is carried over to the words that it became."
    )
    if not projects.summary(project).reviewed:
        navigation.link("annotate", "Annotate sentences")
        return
    with st.container(border=True), errors_shown():
        chosen = translator.choose(project, lambda: translating.texts(project.name))
        name = st.text_input("New project", f"{project.name[:80]}, translated", width=420)
        if st.button("Translate", type="primary", disabled=not chosen) and chosen:
            translating.start(project, name, chosen())
    job = jobs.follow(project, "translate")
    if job and (made := translating.made_by(job)):
        st.success(plain(job.message), icon=":material/check:")
        if st.button("See both sides"):
            navigation.open_project(made.name)
            st.rerun()


def _both_sides(project: Project) -> None:
    st.subheader("Both sides")
    with st.container(
        horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"
    ):
        lost = st.toggle("Only sentences that lost a target")
        chosen = Filter(states=("unreviewed",) * lost)
        count = browsing.count(project, chosen)
        st.caption(f"{counted(count, 'sentence')}. Correct them in Browse or Annotate.")
        pages = -(-count // browsing.PAGE)
        page = st.pagination(pages, key=f"sides-{project.key}-{lost}") if pages > 1 else 1
    sides = [side for pair in translating.both_sides(project, chosen, page - 1) for side in pair]
    cards = [payload.unsaved(review) | {"id": at} for at, review in enumerate(sides)]
    editor.highlighted(cards, "sides", legend=False, paired=True)
