"""Load: upload or paste a file, check how it is read, and import it."""

from dataclasses import replace
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory

import streamlit as st

from core.formats import preview
from core.formats.labels import CHOICES
from core.formats.options import Options
from core.projects import Batch, Project, Role
from pages import navigation
from pages.widgets.text import counted, errors_shown, plain
from risros import access, apart, importing, sample


def show() -> None:
    st.title("Load")
    project = navigation.project()
    project = project if project and access.may(project, Role.OWNER) else None
    if result := st.session_state.get("imported"):
        _outcome(result)
    round_ = st.session_state.get("load-round", 0)
    upload, paste = st.tabs(["Upload a file", "Paste text"])
    file = upload.file_uploader(
        "CSV, Excel, JSON, Parquet, text, a zip of these, or another annotation tool's export",
        key=f"upload-{round_}",
    )
    pasted = paste.text_area(
        "One review a line, or CSV, JSON Lines or CoNLL", key=f"paste-{round_}", height=160
    )
    if file or pasted.strip():
        name = file.name if file else "Pasted text"
        with errors_shown(), TemporaryDirectory(prefix="risros-") as scratch:
            path = Path(scratch, "upload")
            path.write_bytes(file.getbuffer() if file else pasted.encode(errors="replace"))
            _prepare(path, name, file.file_id if file else pasted, project)
    if project:
        _imports(project)


@st.cache_data(max_entries=4, ttl=600, show_spinner="Reading the file")
def _shape(_path: Path, name: str, identity: str, sheet: str | None) -> preview.Shape:
    return preview.shape(_path, name, Options(sheet=sheet))


@st.cache_data(max_entries=4, ttl=600, show_spinner="Reading the file")
def _trial(_path: Path, name: str, identity: str, options: Options, whole: bool) -> preview.Trial:
    return preview.trial(_path, name, options, whole)


def _prepare(path: Path, name: str, identity: str, project: Project | None) -> None:
    shape, options = _shape(path, name, identity, None), Options()
    if len(shape.sheets) > 1:
        sheet = st.selectbox("Sheet", shape.sheets, shape.sheets.index(str(shape.sheet)))
        shape, options = _shape(path, name, identity, sheet), Options(sheet=sheet)
    is_table = shape.kind == "table"
    if not is_table:
        st.caption(f"Recognised as {plain(shape.kind)}.")
    elif len(shape.columns) > 1:
        options = _columns(shape, options)
    if shape.kind == "doccano":
        reviewed = st.checkbox("Texts without labels have been reviewed, and have no targets")
        options = replace(options, empty_is_reviewed=reviewed)
    options, ready = _questions(_trial(path, name, identity, options, not is_table), options)
    trial = _trial(path, name, identity, options, False)
    as_test = not is_table and st.checkbox("Use as a test set: measure on it, never train on it")
    suggested = project.name if project and sample.NAME not in project.name else Path(name).stem
    with st.container(horizontal=True, vertical_alignment="bottom"):
        target = st.text_input("Into the project, or type a name for a new one", suggested)
        pressed = st.button("Import", type="primary", disabled=not ready)
    if not pressed:
        _preview(trial)
        return
    with st.status("Importing") as status:
        result = apart.import_file(
            path,
            target,
            options,
            name=name,
            as_test=as_test,
            progress=lambda seen: status.update(label=f"Read {counted(seen, 'review')}"),
        )
    st.session_state["imported"] = result
    st.session_state["load-round"] = st.session_state.get("load-round", 0) + 1
    navigation.open_project(result.project.name)
    st.rerun()


def _columns(shape: preview.Shape, options: Options) -> Options:
    """Only the user's changes become options, so that each file of a zip gets its own guess."""
    guess, changes = shape.layout, {}
    for part, place in zip(("text", "title", "date", "rating"), st.columns(4), strict=True):
        guessed = getattr(guess, part, None) or ""
        names = shape.columns if part == "text" and guessed else ["", *shape.columns]
        picked = place.selectbox(
            part.title(), names, names.index(guessed), format_func=lambda n: n or "(none)"
        )
        if picked != guessed:
            changes[part] = picked
    personal = guess.personal if guess else ()
    others = [name for name in shape.columns if name != changes.get("text", guess and guess.text)]
    with st.expander(f"Other columns to store{' (personal ones are left out)' * bool(personal)}"):
        usual = [name for name in others if name not in personal]
        kept = st.multiselect("Columns", others, usual, label_visibility="collapsed")
    keep = tuple(name for name in kept if name in personal)
    return replace(options, keep=keep, drop=tuple(n for n in usual if n not in kept), **changes)  # type: ignore[arg-type]


def _questions(trial: preview.Trial, options: Options) -> tuple[Options, bool]:
    """Ask what the file leaves open. True once all is answered."""
    answers: list[object] = []
    if trial.date_question:
        order = st.radio(
            plain(trial.date_question), ["Day first", "Month first"], None, horizontal=True
        )
        options = replace(options, day_first=None if order is None else order == "Day first")
        answers.append(order)
    if trial.unknown_labels:
        st.write("These labels are not polarities. What does each mean?")
        places, meanings = st.columns(4), {}
        for position, (label, count) in enumerate(trial.unknown_labels.most_common(200)):
            meanings[label] = places[position % 4].selectbox(
                f"{plain(label)} ({count:,})", CHOICES, None
            )
        options = replace(options, labels={k: v for k, v in meanings.items() if v})
        answers += meanings.values()
    return options, all(answers)


def _preview(trial: preview.Trial) -> None:
    rows = [
        {
            "Review": review.text,
            "Targets": ", ".join(
                f"{review.text[t.start : t.end]} ({t.polarity})" for t in review.targets
            ),
            "Date": review.date,
            "Rating": review.rating,
            "Language": review.language,
        }
        for review in trial.reviews
    ]
    filled = [name for name in (rows or [{}])[0] if any(row[name] for row in rows)]
    widths = {"Review": st.column_config.TextColumn(width="large")}
    st.dataframe([{name: row[name] for name in filled} for row in rows], column_config=widths)


def _outcome(result: importing.Imported) -> None:
    st.success(f"{result} Targets appear in Browse as they are found.", icon=":material/check:")
    for line in result.notes.lines():
        st.caption(plain(line))
    if st.button("Browse the reviews", type="primary", icon=":material/menu_book:"):
        del st.session_state["imported"]
        navigation.go("browse", result.project)


def _imports(project: Project) -> None:
    if done := importing.imports(project):
        st.subheader("Earlier imports")
    for batch in reversed(done):
        when = datetime.fromtimestamp(batch.created).strftime("%Y-%m-%d %H:%M")
        facts = [when, counted(batch.added, "review"), *["test set"] * batch.is_test]
        with st.expander(plain(" · ".join([batch.name, *facts]))):
            st.text("\n".join(batch.notes) or "Nothing was left out.")
            if st.button("Undo this import", key=f"undo-{batch.id}"):
                _undo(project, batch)


@st.dialog("Undo this import?")
def _undo(project: Project, batch: Batch) -> None:
    st.write(f"This removes {counted(batch.added, 'review')} and the labels that came with them.")
    if work := importing.later_work(batch):
        st.warning(f"The annotations made since on {counted(work, 'sentence')} go too.")
    if st.button("Remove them", type="primary"):
        with errors_shown():
            with st.spinner("Removing"):
                importing.undo(project, batch, discard_work=bool(work))
            st.session_state.pop("imported", None)
            st.rerun()
