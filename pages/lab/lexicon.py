"""Lexicon: import word lists, edit them, and grow them from the reviews."""

from dataclasses import replace
from typing import Any

import pandas as pd
import streamlit as st

from core.lexicon.entries import Listed, State
from core.projects import JobState, Project
from core.spans import Polarity
from pages import navigation
from pages.widgets import downloads, editor, empty, jobs, payload, switch, translator, uploads
from pages.widgets.text import errors_shown, file_name, plain
from risros import lexicons, projects

_POLAR = (Polarity.POSITIVE, Polarity.NEGATIVE)
_SHOWN = 500


def show() -> None:
    st.title("Lexicon")
    project = navigation.project() or empty.loaded_project("collect the words that they judge with")
    st.write("Words and phrases that praise or criticise. They are underlined in your reviews.")
    view = switch.view(_VIEWS, "lexicon")
    for added in st.session_state.pop("lexicon-added", ()):
        lines = "".join(f"\n- {plain(line)}" for line in added.notes.lines(5))
        st.success(f"{added}{lines}", icon=":material/check:")
    with errors_shown():
        _VIEWS[view](project)


def _round() -> int:
    """Part of the keys of widgets that must start afresh after a change."""
    return int(st.session_state.get("lexicon-round", 0))


def _changed(*added: lexicons.Added) -> None:
    st.session_state.update({"lexicon-round": _round() + 1, "lexicon-added": added})
    st.rerun()


def _entries(project: Project) -> None:
    every = lexicons.listed(project)
    with st.expander("Import word lists", expanded=not every), errors_shown():
        _import(project)
    with st.form("entry", border=False, clear_on_submit=True):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            entry = st.text_input("A word or phrase", max_chars=200)
            pressed = [p for p in _POLAR if st.form_submit_button(f"Add as {p}")]
        if pressed:
            lexicons.edit(project, [Listed(entry, pressed[0], "typed")])
            _changed()
    if every:
        _table(project, every)


def _import(project: Project) -> None:
    files = st.file_uploader(
        "Plain lists, a word and a label or a score on each line, or the NRC layout",
        accept_multiple_files=True,
        key=f"lists-{_round()}",
    )
    polarity = st.radio(
        "A plain list's words are",
        [None, *_POLAR],
        format_func=lambda polarity: polarity or "what its file name says",
        horizontal=True,
    )
    if st.button("Import", type="primary", disabled=not files):
        with st.spinner("Reading the lists"), uploads.on_disk(files) as paths:
            added = lexicons.import_lists(project, [(path, polarity) for path in paths])
        _changed(added)


def _table(project: Project, every: list[Listed]) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        search = st.text_input(
            "Search",
            placeholder="Search the entries",
            icon=":material/search:",
            label_visibility="collapsed",
        )
        name = file_name(f"{project.name}-lexicon", ".txt")
        downloads.button("Export", name, lambda out: lexicons.export(project, out))
    found = [item for item in every if search.lower() in f"{item.entry} {item.source.lower()}"]
    positive = sum(item.polarity is Polarity.POSITIVE for item in every)
    st.caption(
        f"{positive:,} positive and {len(every) - positive:,} negative. "
        "Double-click a cell to change it."
        + f" The first {_SHOWN} of {len(found):,} are shown."
        * (len(found) > _SHOWN)
    )
    shown, key = found[:_SHOWN], f"entries-{project.key}-{_round()}-{search}"
    st.data_editor(
        pd.DataFrame(
            [(item.entry, str(item.polarity), item.source) for item in shown],
            columns=["Entry", "Polarity", "Source"],
        ),
        key=key,
        num_rows="delete",
        hide_index=True,
        disabled=["Source"],
        column_config={
            "Entry": st.column_config.TextColumn(required=True, max_chars=200),
            "Polarity": st.column_config.SelectboxColumn(
                options=[*map(str, _POLAR)], required=True
            ),
        },
        on_change=_apply,
        args=(project, shown, key),
    )


def _apply(project: Project, shown: list[Listed], key: str) -> None:
    """A callback, since the rows that the edits count from are those that were on screen."""
    edited, deleted = (st.session_state[key][part] for part in ("edited_rows", "deleted_rows"))
    changed = [
        replace(
            old,
            entry=new.get("Entry", old.entry),
            polarity=Polarity(new.get("Polarity", old.polarity)),
        )
        for row, new in edited.items()
        for old in [shown[int(row)]]
    ]
    with errors_shown():
        lexicons.edit(project, changed, [shown[int(row)].entry for row in (*edited, *deleted)])
    st.session_state["lexicon-round"] = _round() + 1


def _proposals(project: Project) -> None:
    if (job := jobs.follow(project, "propose")) and job.open:
        return
    if waiting := lexicons.listed(project, State.PROPOSED):
        _decide(project, waiting[0], len(waiting))
    elif job and job.state is JobState.DONE:
        st.info("No proposal is left. Look again when you have more reviews.")
    else:
        st.write("Risros can look through your reviews for polar words that the lexicon lacks.")
    kind: Any = "secondary" if waiting else "primary"
    st.button("Find words", type=kind, on_click=projects.start_job, args=(project, "propose"))


def _decide(project: Project, word: Listed, left: int) -> None:
    kept, other = replace(word, state=State.KEPT), _POLAR[word.polarity is Polarity.POSITIVE]
    answers = {
        f"Accept as {word.polarity}": ("A", kept),
        f"Make it {other}": ("F", replace(kept, polarity=other)),
        "Reject": ("X", replace(word, state=State.REJECTED)),
    }
    last = st.session_state.get(f"decided-{project.key}")

    def answer(item: Listed, earlier: Listed | None) -> None:
        # The shortcut of an earlier word's button can still fire, together with this word's.
        if earlier is None or earlier.entry == st.session_state["proposal"]:
            lexicons.edit(project, [item])
            st.session_state[f"decided-{project.key}"] = earlier

    st.session_state["proposal"] = word.entry
    with st.container(border=True):
        st.subheader(f"“{plain(word.entry)}” seems {word.polarity}")
        with st.container(horizontal=True, vertical_alignment="center"):
            for label, (key, item) in answers.items():
                kind: Any = "primary" if item is kept else "secondary"
                # The word is in the key, so that a late press cannot answer for the next one.
                st.button(
                    label,
                    f"{key}-{word.entry}",
                    type=kind,
                    shortcut=key,
                    on_click=answer,
                    args=(item, word),
                )
            st.button("Undo", disabled=not last, shortcut="Z", on_click=answer, args=(last, None))
            st.caption(f"{left:,} left")
        uses = enumerate(lexicons.examples(project, word))
        editor.highlighted(
            [payload.unsaved(r) | {"id": at} for at, r in uses], "uses", legend=False
        )


def _translate(project: Project) -> None:
    st.write("Add a translation of each entry. Then search for “translation” to correct them.")
    with st.container(border=True):
        chosen = translator.choose(project, lambda: "\n".join(lexicons.originals(project)))
        if st.button("Translate", type="primary", disabled=not chosen) and chosen:
            lexicons.start_translating(project, chosen())
    if (job := jobs.follow(project, "translate-lexicon")) and job.state is JobState.DONE:
        st.success(plain(job.message), icon=":material/check:")


def _inflect(project: Project) -> None:
    st.write("Add every inflected form of each entry.")
    file = st.file_uploader(
        "A full-form list: a lemma and one of its forms on each line", key=f"forms-{_round()}"
    )
    if st.button("Add the forms", type="primary", disabled=not file) and file:
        with st.spinner("Reading the list"), uploads.on_disk([file]) as (path,):
            added = lexicons.expand(project, path)
        _changed(added)


_VIEWS = {
    "Entries": _entries,
    "Proposals": _proposals,
    "Translate": _translate,
    "Inflect": _inflect,
}
