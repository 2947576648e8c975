"""Settings: a project's labels, guidelines and way of working together."""

import streamlit as st

from core.projects import Preferences, Project
from core.spans import OVERALL
from pages import navigation
from pages.team import members
from pages.widgets import empty
from pages.widgets.text import errors_shown
from risros import access, projects


def show() -> None:
    st.title("Settings")
    project = navigation.project() or empty.loaded_project("set how they are annotated")
    _preferences(project)
    if access.person():
        members.show(project)


def _preferences(project: Project) -> None:
    old = project.preferences
    with st.form(f"settings-{project.key}"):
        neutral = st.toggle("Find neutral targets too", old.neutral)
        learn = st.toggle("Retrain in the background as answers come in", old.learn_as_you_go)
        blind = st.toggle("Blind mode: hide suggestions in Annotate, for a gold set", old.blind)
        underline = st.toggle("Underline the lexicon's words", old.underline)
        labels = st.text_input(
            "Labels for whole sentences, parted by commas",
            ", ".join(old.labels),
            max_chars=300,
            help="The starters know positive, negative, neutral and mixed. Any others, such as "
            "five grades, are suggested once you have labelled some sentences and retrained.",
        )
        overlap = st.slider(
            "Overlap: the share of sentences that every annotator gets",
            0,
            100,
            round(old.overlap * 100),
            step=5,
            format="%d%%",
        )
        guidelines = st.text_area("Guidelines, shown beside the editor", old.guidelines, height=180)
        if st.form_submit_button("Save", type="primary"):
            names = tuple(filter(None, map(str.strip, labels.split(",")))) or OVERALL
            new = Preferences(neutral, learn, blind, overlap / 100, guidelines, names, underline)
            with errors_shown():
                projects.prefer(project, new)
                st.success("Saved.", icon=":material/check:")
