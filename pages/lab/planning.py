"""The form for a new experiment."""

import re
from collections.abc import Sequence
from typing import Any

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from core.errors import UserError
from core.systems.choice import System, settings_of
from pages import navigation
from pages.widgets import uploads
from pages.widgets.text import errors_shown
from risros import projects

_QUESTIONS = {
    "compare": "Which model is best?",
    "curve": "How many labels do I need, and does other data help?",
    "transfer": "How well do languages and domains carry over?",
    "search": "Which settings are best?",
    "describe": "What is in my corpus?",
}
_SYSTEMS = {
    "xlm-r": "xlm-r: the starter, retrained",
    "m-bert": "m-bert: the starter, retrained",
    "xlm-r boundaries=yes": "xlm-r boundaries=yes: without polarity",
    "xlm-r pretrain=1": "xlm-r pretrain=1: after reading your unlabelled text",
    "bilstm-crf": "bilstm-crf: with character features",
    "full": "full: every weight of M-BERT tuned",
    "bow": "bow: sentence labels, from a bag of words",
    "stl": "stl: sentence labels, from a BiLSTM",
}
_WITH_LEXICON = ("xlm-r", "lexicon", "bow+lexicon", "lex-emb", "mtl")


def show() -> None:
    kind = st.radio("Question", list(_QUESTIONS), format_func=_QUESTIONS.__getitem__)
    with st.container(border=True):
        title = "Use files too: annotated corpora, label-and-text files, word lists"
        with st.expander(title, expanded=not projects.every()):
            files = st.file_uploader("Files", accept_multiple_files=True)
        fields = _sources(kind, [file.name for file in files])
        if kind != "describe":
            fields |= _training(kind)
        name = st.text_input("Name", placeholder="Chosen for you", max_chars=80, width=320)
    if not fields["train"]:
        st.info("Choose a project with reviewed sentences, or upload an annotated file.")
        return
    with errors_shown():
        _start(name.strip(), fields | {"kind": kind}, files)


def _sources(kind: str, uploaded: list[str]) -> dict[str, Any]:
    current = navigation.project()
    names = list(dict.fromkeys([*(project.name for project in projects.every()), *uploaded]))
    usual = [current.name] if current and projects.summary(current).reviewed else []
    if kind == "describe":
        return {"train": st.multiselect("Corpora", names, usual, max_selections=4)}
    left, right = st.columns(2)
    fields = {
        "train": left.multiselect("Train on", names, usual),
        "test": right.multiselect(
            "Test on, one for each" if kind == "transfer" else "Test on",
            names,
            placeholder="Nothing" if kind == "search" else "Its own test set, or a random fifth",
        ),
    }
    if kind != "transfer":
        fields["auxiliary"] = left.multiselect(
            "Auxiliary data to mix in", names, placeholder="None"
        )
        unset = "A random fifth, held out" if kind == "search" else "None"
        fields["dev"] = right.multiselect("Dev data, to choose settings", names, placeholder=unset)
    return fields


def _training(kind: str) -> dict[str, Any]:
    project = navigation.project()
    lexical = [str(System(n, {"lexicon": project.name})) for n in _WITH_LEXICON] if project else []
    systems = st.multiselect(
        "Systems",
        [*_SYSTEMS, *lexical],
        ["xlm-r", "bilstm-crf"] if kind == "compare" else ["xlm-r"],
        format_func=lambda system: _SYSTEMS.get(system, system),
        accept_new_options=True,
        max_selections=1 if kind == "transfer" else None,
        help="Or type a name with settings, such as `full encoder=xlm-r epochs=3` or "
        "`mtl lexicon=words.txt`.",
    )
    left, right = st.columns(2)
    sizes = (
        left.text_input("Sizes", "25, 100, 400")
        if kind == "curve"
        else left.text_input("Most sentences to train on", placeholder="All")
    )
    seeds = right.number_input("Seeds", 1, 100, 3)
    fields = {"systems": systems, "sizes": re.findall(r"[^\s,;]+", sizes), "seeds": seeds}
    if kind != "search":
        return fields
    space = left.text_area(
        "Settings to vary, one a line",
        "epochs=3,5,8\nlearning_rate=0.0002,0.0005",
        help="A list, such as `optimiser=sgd,adam`, or a range, such as `dropout=0.1..0.5`.",
    )
    trials = right.number_input("Trials", 1, 10_000, None, placeholder="The whole grid")
    return fields | {"space": space, "trials": trials}


def _start(name: str, fields: dict[str, Any], files: Sequence[UploadedFile]) -> None:
    asked = (fields, [file.file_id for file in files])
    if st.session_state.get("planned", (None,))[0] != asked:
        if not st.button("Estimate the time", type="primary"):
            return
        with st.spinner("Reading the sentences"):
            st.session_state["planned"] = (asked, *_planned(fields, files))
        st.rerun()
    from risros import experiments

    _, experiment, data, estimate = st.session_state["planned"]
    st.write(estimate)
    if st.button("Start", type="primary", icon=":material/play_arrow:"):
        experiments.save(name := name or experiments.unused_name(experiment.kind), experiment, data)
        experiments.start(name)
        del st.session_state["planned"]
        st.session_state.update({"wanted-lab": "Results", "experiment": name})
        st.rerun()


def _planned(fields: dict[str, Any], files: Sequence[UploadedFile]) -> tuple[Any, Any, str]:
    from core.experiments.spec import Experiment
    from risros import experiments, gathering

    if len({file.name for file in files}) < len(files):
        raise UserError("Two of the files have the same name. Rename one, and upload it again.")
    lines = (line.strip() for line in fields.get("space", "").splitlines())
    experiment = Experiment.checked(fields | {"space": settings_of(filter(None, lines))})
    with uploads.on_disk(files) as paths:
        data = gathering.gather(experiment, dict(zip((f.name for f in files), paths, strict=True)))
    return experiment, data, str(experiments.estimate(experiment, data))
