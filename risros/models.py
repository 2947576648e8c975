"""Loading starters and versions, choosing the active one, and exporting it."""

import threading
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, cast

from core import starters
from core.errors import UserError
from core.progress import Report, silent
from core.projects import Project, Version
from db import jobs, projects
from risros import access, home

if TYPE_CHECKING:
    from core.tagger.predict import AdapterTagger, Tagger

_LOADING = threading.Lock()


def _adapter_file(model: str) -> Path:
    file = starters.adapter_file(model)
    if file is None:
        raise UserError(
            f"Unknown model {model}. Use xlm-r, m-bert, or a model that Risros exported. A bare "
            "encoder must first learn from labels: risros train --project NAME --model ENCODER."
        )
    return file


def tagger(model: str, report: Report = silent) -> Tagger:
    """The tagger of a starter or of a Risros model's folder or file. The last one is kept."""
    file = _adapter_file(model)
    with _LOADING:
        slot = _slot(file.resolve(), file.stat().st_mtime_ns)
        if not slot:
            from core.systems.choice import load
            from core.tagger.adapter import Adapter

            slot.append(load(Adapter.load(file), report))
        return slot[0]


def adapter_tagger(model: str, report: Report = silent) -> AdapterTagger:
    """The same, for what only the main system can do."""
    found = cast("AdapterTagger", tagger(model, report))
    found.adapter.continuable("This")
    return found


@lru_cache(maxsize=1)
def _slot(file: Path, changed: int) -> list[Tagger]:
    """Where this file's tagger is kept. Asking for another frees it before the next is built."""
    return []


@access.viewers
def versions(project: Project) -> list[Version]:
    with home.read() as db:
        return projects.all_versions(db, project)


@access.viewers
def version(project: Project, number: int | None = None) -> Version:
    """The version with this number, or the active one."""
    with home.read() as db:
        found = projects.version(db, project, project.version if number is None else number)
    if found is None:
        raise UserError(f"{project.name} has no version {number}. See risros versions.")
    return found


@access.viewers
def model_of(project: Project, number: int | None = None) -> str:
    """A version, by default the active one, as `tagger` takes it."""
    found = version(project, number)
    if found.file is None:
        return found.starter
    if not (file := home.models_of(project) / found.file).is_file():
        raise UserError(f"Version {found.number} has lost its file {file}. Retrain, or roll back.")
    return str(file)


@access.owners
def activate(project: Project, number: int) -> None:
    """Make this the version that predicts. Annotations are not touched."""
    model_of(project, number)
    with home.write() as db:
        projects.update(db, project, version=number)
        jobs.predict_anew(db, project)


def adapter_bytes(model: str) -> bytes:
    """A model as the one small file that another Risros can load."""
    return _adapter_file(model).read_bytes()
