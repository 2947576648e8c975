"""Start: try a sentence, and open or manage projects."""

import streamlit as st

from core.projects import Project, Role
from pages import navigation
from pages.widgets import editor, empty, payload
from pages.widgets.text import counted, errors_shown, plain
from risros import access, models, predicting, projects

_EXAMPLE = "The staff were lovely, but the room was tiny. Frokosten var nydelig!"


def show() -> None:
    st.title("What do your reviews praise, and what do they criticise?")
    place = "server" if access.person() else "machine"
    st.write(
        "Load reviews in any language, see the targets highlighted, correct a few, "
        f"and retrain in seconds. Everything stays on this {place}."
    )
    with st.container(horizontal=True):
        navigation.link("load", "Load reviews")
        empty.sample_button()
    _try_it()
    _projects()


@st.fragment
def _try_it() -> None:
    st.subheader("Try a sentence")
    with st.form("try", border=False), st.container(horizontal=True):
        text = st.text_input(
            "Sentence", placeholder=_EXAMPLE, label_visibility="collapsed", max_chars=5000
        )
        if not st.form_submit_button("Highlight"):
            return
    project, bar = navigation.project(), st.empty()
    with errors_shown():
        model = models.model_of(project) if project else projects.default_model()
        neutral = not project or project.preferences.neutral

        def report(stage: str, done: float) -> None:
            bar.progress(done, stage)

        with st.spinner("Loading the model"):
            review = predicting.predict_text(text.strip() or _EXAMPLE, model, neutral, report)
        editor.highlighted([payload.unsaved(review)], "tried")
    bar.empty()


def _projects() -> None:
    st.subheader("Projects")
    for project in reversed(projects.every()):
        summary = projects.summary(project)
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            st.markdown(
                f"**{plain(project.name)}**  \n{counted(summary.reviews, 'review')}, "
                f"{counted(summary.reviewed, 'reviewed sentence')}",
                width="stretch",
            )
            if st.button("Open", key=f"open-{project.key}"):
                navigation.go("browse", project)
            if not access.may(project, Role.OWNER):
                continue
            if st.button("Rename", key=f"rename-{project.key}", type="tertiary"):
                _rename(project)
            if st.button("Delete", key=f"delete-{project.key}", type="tertiary"):
                _delete(project, summary)
    with st.form("create", border=False), st.container(horizontal=True):
        name = st.text_input(
            "New project", placeholder="A new project's name", label_visibility="collapsed"
        )
        create = st.form_submit_button("Create", icon=":material/add:")
    if create:
        with errors_shown():
            navigation.go("load", projects.create(name))


@st.dialog("Rename the project")
def _rename(project: Project) -> None:
    with st.form("rename", border=False):
        name = st.text_input("Name", project.name)
        if st.form_submit_button("Save", type="primary"):
            with errors_shown():
                projects.rename(project, name)
                navigation.open_project(name.strip())
                st.rerun()


@st.dialog("Delete the project?")
def _delete(project: Project, summary: projects.Summary) -> None:
    st.write(
        f"**{plain(project.name)}** goes for good, with {counted(summary.reviews, 'review')}, "
        f"{counted(summary.reviewed, 'reviewed sentence')} and every model version."
    )
    if st.button("Delete for good", type="primary"):
        with st.spinner("Deleting"):
            projects.delete(project)
        st.cache_data.clear()  # Previews of uploads.
        navigation.open_project(None)
        st.rerun()
