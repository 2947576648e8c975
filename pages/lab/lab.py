"""Lab: experiments on any project or annotated file, and translation."""

import streamlit as st

from pages.lab import planning, results, translation
from pages.widgets import switch

_VIEWS = {"New experiment": planning.show, "Results": results.show, "Translate": translation.show}


def show() -> None:
    st.title("Lab")
    view = switch.view(_VIEWS, "lab", st.session_state.pop("wanted-lab", None))
    _VIEWS[view]()
