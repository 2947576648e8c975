"""Empty states, each leading to the next step."""

import streamlit as st

from core.projects import Project
from pages import navigation
from risros import importing, sample


def loaded_project(purpose: str) -> Project:
    """The open project if it has reviews. Otherwise says how to get some, and ends the page."""
    project = navigation.project()
    if project and any(batch.added for batch in importing.imports(project)):
        return project
    with st.container(border=True):
        st.subheader("No reviews yet")
        st.write(f"Load some reviews, then come back to {purpose}.")
        with st.container(horizontal=True):
            navigation.link("load", "Load reviews")
            sample_button()
    st.stop()


def sample_button() -> None:
    if st.button("Open the sample project", icon=":material/science:"):
        with st.spinner("Loading the sample"):
            project = sample.open_sample()
        navigation.go("browse", project)
