"""Who is in a project, and with which role."""

import streamlit as st

from core.projects import Project, Role
from pages.widgets.text import errors_shown, plain
from risros import members


def show(project: Project) -> None:
    st.subheader("People")
    st.caption(
        "Viewers read and export. Annotators also label, and edit topics and the lexicon. "
        "Owners also load reviews, retrain, change settings and delete."
    )
    with (
        errors_shown(),
        st.form("member", border=False, clear_on_submit=True),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        email = st.text_input("Email address", max_chars=320)
        role = st.selectbox("Role", list(Role), 1, format_func=str.title, width=180)
        if st.form_submit_button("Add or change"):
            members.give(project, email, role)
            st.rerun()
    for email, role in members.every(project).items():
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            st.markdown(f"{plain(email)} · {role}", width="stretch")
            if st.button("Remove", key=f"remove-{email}", type="tertiary"):
                with errors_shown():
                    members.give(project, email, None)
                    st.rerun()
