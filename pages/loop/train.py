"""Train: retrain with one button, see how good the result is, and roll back."""

from datetime import datetime
from pathlib import Path

import streamlit as st

from core.projects import JobState, Project, Role, Version
from core.systems.choice import System
from pages import navigation
from pages.widgets import accuracy, empty, jobs
from pages.widgets.text import counted, errors_shown, plain
from risros import access, models, projects, retraining
from risros.device_notice import read_fallback_notice
from risros.retraining import Recipe

_STARTERS = {"xlm-r": "XLM-R base (recommended)", "m-bert": "M-BERT"}
_OTHERS = {
    "bilstm-crf": "BiLSTM-CRF, from nothing",
    "full": "M-BERT with every weight tuned (slow)",
}


def show() -> None:
    st.title("Train")
    project = empty.loaded_project("retrain the model on your corrections")
    versions, owns = models.versions(project), access.may(project, Role.OWNER)
    if owns:
        _controls(project, versions)
    else:
        st.caption("The project's owners retrain it.")
    if notice := read_fallback_notice():
        st.caption(plain(notice))
    if versions[-1].held_back and versions[-1].number != project.version:
        reason = plain(versions[-1].held_back)
        st.warning(
            f"Version {versions[-1].number} was not activated. {reason}", icon=":material/pause:"
        )
    accuracy.show(project, versions)
    st.subheader("Versions")
    listed = {0, project.version, *(version.number for version in versions[-49:])}
    for number in sorted(listed, reverse=True):
        _version(project, versions[number], owns)


def _controls(project: Project, versions: list[Version]) -> None:
    summary = projects.summary(project)
    active = Recipe.of(versions[project.version])
    with st.container(border=True):
        if summary.reviewed:
            st.write(
                f"**{counted(summary.reviewed, 'reviewed sentence')}** to learn from and test on."
            )
        else:
            st.write(
                "Nothing to learn from yet. Ten sentences are a start, and a hundred do a lot."
            )
            navigation.link("annotate", "Annotate sentences")
        recipe = _recipe(project, active)
        _retrain(project, recipe, summary.reviewed > 0, len(versions))
        if (name := recipe.system.name) != active.system.name and name in _STARTERS:
            st.button(
                "Use it without training", on_click=retraining.use_starter, args=(project, name)
            )
        if project.preferences.learn_as_you_go and not versions[project.version].is_quick:
            st.caption("This version is slow to train, so it retrains only when you ask.")


def _name(starter: str) -> str:
    return (_STARTERS | _OTHERS).get(starter, starter)


def _recipe(project: Project, active: Recipe) -> Recipe:
    old = active.system
    names = list(dict.fromkeys([*_STARTERS, *_OTHERS, old.name]))
    name = st.selectbox("Start from", names, names.index(old.name), format_func=_name, width=380)
    settings = dict(old.settings) if name == old.name else {}
    with st.expander("More options", expanded=bool(old.settings or active.auxiliary)):
        others = [other.name for other in projects.every() if other.id != project.id]
        auxiliary = st.multiselect(
            "Mix in the reviewed sentences of other projects",
            list(dict.fromkeys([*others, *active.auxiliary])),
            active.auxiliary,
            format_func=lambda source: source if source in others else Path(source).name,
        )
        files = st.file_uploader("Or of annotated files", accept_multiple_files=True)
        auxiliary += [str(projects.keep(project, file.name, file.getvalue())) for file in files]
        if st.toggle("Find targets without their polarity", bool(settings.pop("boundaries", ""))):
            settings["boundaries"] = "yes"
        lexicon = settings.pop("lexicon", None)
        if name not in _OTHERS and st.toggle("Learn from the lexicon too", bool(lexicon)):
            settings["lexicon"] = lexicon or retraining.OWN
    return Recipe(System(name, settings), tuple(dict.fromkeys(auxiliary)))


@st.fragment(run_every=0.5)
def _retrain(project: Project, recipe: Recipe, possible: bool, known: int) -> None:
    job, now = projects.current_jobs(project).get("train"), navigation.project()
    if job and job.open:
        jobs.progress(job)
        st.button("Cancel", on_click=projects.cancel_job, args=(project, "train"))
        return
    if now != project or len(models.versions(project)) != known:
        st.rerun()
    if st.button("Retrain", type="primary", disabled=not possible):
        with errors_shown():
            retraining.start(project, recipe)
            st.rerun()
    if job and job.state is JobState.FAILED:
        st.error(plain(job.message), icon=":material/error:")
    elif job:
        st.caption("Retraining was cancelled." if job.state is JobState.CANCELLED else job.message)


def _version(project: Project, version: Version, owns: bool) -> None:
    when = datetime.fromtimestamp(version.created).strftime("%Y-%m-%d %H:%M")
    facts = [_name(version.starter).removesuffix(" (recommended)")]
    if version.file:
        score = f"F1 {version.scores['f1']:.0%}" if version.scores else "too few labels to score"
        facts += [counted(version.sentences, "sentence"), score, when]
        facts += ["with auxiliary data"] * bool(Recipe.of(version).auxiliary)
    else:
        facts.append("the starter, not retrained")
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        st.markdown(f"**Version {version.number}** · {plain(' · '.join(facts))}", width="stretch")
        if version.number == project.version:
            st.badge("Active", color="green", icon=":material/check:")
        elif owns and st.button("Use this version", key=f"activate-{version.number}"):
            with errors_shown():
                models.activate(project, version.number)
                st.rerun()
