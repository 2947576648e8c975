"""What surrounds every page: navigation, the project, and who is annotating."""

from pathlib import Path

import streamlit as st

from pages import navigation, signing_in
from pages.widgets import editor, jobs
from pages.widgets.text import errors_shown, plain
from risros import access, projects

_ASSETS = Path(__file__).parent / "assets"
_STYLE = """<style>
[data-testid="stMainBlockContainer"] { padding: 3.5rem min(3vw, 3rem) 5rem; max-width: 76rem; }
[data-testid="stHeaderActionElements"] { display: none; }
[data-testid="stColumn"] { min-width: 8.5rem; }
/* A gliding bar takes a quarter of a core from the work that it reports on. */
[data-testid="stProgressBarTrack"] > div { transition: none; }
/* The accent colour is too dim to be text in the dark theme. */
:is([aria-selected="true"], button[aria-checked="true"], button[aria-pressed="true"]) p {
  color: light-dark(#0b6e75, #5fd0d8);
}
</style>"""


def show() -> None:
    st.set_page_config(
        page_icon=str(_ASSETS / "icon.svg"), layout="wide", initial_sidebar_state=240
    )
    st.logo(str(_ASSETS / "logo.svg"), icon_image=str(_ASSETS / "icon.svg"), size="large")
    st.html(_STYLE)
    pages = {title: [*map(navigation.page, own)] for title, own in navigation.SECTIONS.items()}
    if not signing_in.has_entered():
        st.navigation(pages, position="hidden")
        signing_in.door()
        return
    current = st.navigation(pages, expanded=navigation.in_view())
    with errors_shown():
        _choose_project()
        with st.sidebar:
            _choose_author()
            project = navigation.project()
            if project and current.url_path not in ("annotate", "browse"):
                editor.deliver_leftovers(project)
        current.run()
        # Last, and not on Start: a poll that falls due while a page is being left breaks the next.
        if project and current.url_path:
            with st.sidebar:
                jobs.activity()


def _choose_project() -> None:
    names = [project.name for project in projects.every()]
    # Only a session's first run reads the address. A later one can still carry the old address.
    asked = None if "project" in st.session_state else st.query_params.get("project")
    if asked and asked not in names:
        st.warning(f"There is no project called {plain(asked)}. Choose one, or load reviews.")
    wishes = (asked, st.session_state.get("project"), *names[-1:])
    navigation.open_project(next((name for name in wishes if name in names), None))
    if names:
        # A new box for each project, so that an old one's value cannot switch back to it.
        current = st.session_state["project"]
        key = f"project-box-{current}"
        st.sidebar.selectbox(
            "Project",
            names,
            names.index(current),
            key=key,
            on_change=lambda: navigation.open_project(st.session_state[key]),
        )


def _choose_author() -> None:
    """The name rides in the address, so that a reload or a bookmark keeps it."""
    if who := access.person():
        st.caption(f"Signed in as {plain(who)}")
        signing_in.leave()
        return
    st.session_state.setdefault("author", st.query_params.get("as", navigation.DEFAULT_AUTHOR)[:60])
    if navigation.project():
        st.text_input("Annotating as", key="author", max_chars=60)
    else:
        st.caption("No project yet")  # Streamlit folds the navigation only above something.
    if navigation.author() == navigation.DEFAULT_AUTHOR:
        st.query_params.pop("as", None)
    else:
        st.query_params["as"] = navigation.author()
