"""Showing users' text as text, and their mistakes as messages."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from core.errors import UserError
from risros.files import disk_errors


def plain(text: object) -> str:
    """The text as it must be written for Streamlit's Markdown to show it unchanged."""
    # Emoji codes, links and arrows are found after unescaping. An invisible joiner breaks them.
    joined = re.sub(r"(:(?=\S)|@|www(?=\.)|[-<>](?=[-=>]\s))", "\\1\u2060", str(text))
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", " ".join(joined.split()))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


@contextmanager
def errors_shown() -> Iterator[None]:
    try:
        with disk_errors():
            yield
    except UserError as error:
        st.error(plain(error), icon=":material/error:")


def file_name(name: str, suffix: str) -> str:
    return (re.sub(r"\W+", "-", name).strip("-") or "reviews") + suffix
