"""Choosing a translator."""

from collections.abc import Callable

import streamlit as st

from core.projects import Project
from core.translation.translators import APERTIUM, Translator, apertium_pairs
from pages.widgets import downloads
from pages.widgets.text import file_name
from risros import projects

_WAYS = ("A Hugging Face model", "Apertium", "A file of translations")


def choose(project: Project, texts: Callable[[], str]) -> Callable[[], Translator] | None:
    """Once the choice is whole, what gives the translator. `texts` are those to translate."""
    way = st.radio("Translate with", _WAYS, horizontal=True)
    if way == _WAYS[0]:
        left, right = st.columns(2)
        name = left.text_input("Model", placeholder="Helsinki-NLP/opus-mt-es-en").strip()
        prefix = right.text_input(
            "Prefix, if it needs one", placeholder="translate English to German:"
        )
        return (lambda: Translator(name, prefix)) if name else None
    if way == _WAYS[1]:
        if not (pairs := apertium_pairs()):
            st.info("Install Apertium and a language pair, such as Debian's apertium-eng-spa.")
            return None
        pair = st.selectbox("Language pair", pairs, width=320)
        return lambda: Translator(APERTIUM + pair)
    saved_as = file_name(f"{project.name}-to-translate", ".txt")
    downloads.button(
        "Download what is to be translated", saved_as, lambda out: out.write(texts().encode())
    )
    file = st.file_uploader("The translations, a line for each line of that file")
    if not file:
        return None
    return lambda: Translator(str(projects.keep(project, file.name, file.getvalue())))
