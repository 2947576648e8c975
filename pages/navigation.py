"""The pages, their addresses, and who is looking at which project."""

from importlib import import_module

import streamlit as st

from core.projects import Project, Role
from risros import access, projects

# Address: module, title, icon.
SECTIONS = {
    "": {
        "browse": ("loop.browse", "Browse", "menu_book"),
        "annotate": ("loop.annotate", "Annotate", "ink_highlighter"),
        "train": ("loop.train", "Train", "model_training"),
        "insights": ("results.insights", "Insights", "insights"),
    },
    "Your data": {
        "start": ("loop.start", "Start", "home"),
        "load": ("loop.load", "Load", "upload"),
        "export": ("results.export", "Export", "download"),
    },
    "Advanced": {
        "topics": ("results.topics", "Topics", "category"),
        "settings": ("team.settings", "Settings", "settings"),
        "agreement": ("team.agreement", "Agreement", "group"),
        "lexicon": ("lab.lexicon", "Lexicon", "dictionary"),
        "lab": ("lab.lab", "Lab", "science"),
    },
}
PAGES = {address: about for section in SECTIONS.values() for address, about in section.items()}
_ONLY_FOR = dict.fromkeys(("annotate", "topics", "agreement", "lexicon"), Role.ANNOTATOR)
_ONLY_FOR["settings"] = Role.OWNER
DEFAULT_AUTHOR = "me"


def page(address: str) -> st.Page:
    module, title, icon = PAGES[address]

    def show() -> None:
        if (role := _ONLY_FOR.get(address)) and (opened := project()):
            access.require(opened, role)
        import_module(f"pages.{module}").show()

    default = address == "start"
    return st.Page(show, title=title, icon=f":material/{icon}:", url_path=address, default=default)


def in_view() -> int:
    """How many pages the navigation shows. It folds the advanced ones away unless one is open."""
    advanced = SECTIONS["Advanced"]
    return len(PAGES) - len(advanced) * ((st.context.url or "").rpartition("/")[2] not in advanced)


def link(address: str, label: str) -> None:
    if st.button(label, icon=f":material/{PAGES[address][2]}:", type="primary"):
        go(address)


def go(address: str, project: Project | None = None) -> None:
    if project:
        open_project(project.name)
    st.switch_page(page(address))


def open_project(name: str | None) -> None:
    st.session_state["project"] = name
    if name:
        st.query_params["project"] = name
    else:
        st.query_params.pop("project", None)


def project() -> Project | None:
    """The open project, as it is now."""
    name = st.session_state.get("project")
    return projects.find(name) if name else None


def author() -> str:
    return access.author(str(st.session_state.get("author") or DEFAULT_AUTHOR).strip())
