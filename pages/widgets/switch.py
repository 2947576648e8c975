"""Switching between a page's views."""

from collections.abc import Iterable

import streamlit as st


def view(names: Iterable[str], key: str, wanted: str | None = None) -> str:
    """The chosen one, at first the first. It is kept in the address under `key`."""
    options = list(names)
    if wanted:
        st.session_state[key] = wanted
    chosen = st.segmented_control(
        "View",
        options,
        default=None if wanted else options[0],
        required=True,
        key=key,
        label_visibility="collapsed",
        bind="query-params",
    )
    return chosen or options[0]
