"""The folder where Risros keeps its data, and the database in it."""

import os
from contextlib import AbstractContextManager
from functools import cache
from pathlib import Path

from platformdirs import user_data_path
from sqlalchemy import Connection

from core.errors import UserError
from core.projects import Project
from db.database import Database


def folder() -> Path:
    chosen = os.environ.get("RISROS_HOME")
    return _made(Path(chosen).expanduser() if chosen else user_data_path("risros", appauthor=False))


def models_of(project: Project) -> Path:
    return folder() / "models" / project.key


def uploads_of(project: Project) -> Path:
    return models_of(project) / "files"


def experiments() -> Path:
    return folder() / "experiments"


USES = "projects.txt"
"""In an experiment's folder: the keys of the projects whose sentences it has copied."""


def database() -> Database:
    return _opened(folder() / "risros.db", os.environ.get("RISROS_DATABASE_URL"))


def read() -> AbstractContextManager[Connection]:
    return database().read()


def write() -> AbstractContextManager[Connection]:
    return database().write()


@cache
def _made(path: Path) -> Path:
    try:
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise UserError(
            f"Cannot keep data in {path}: {error.strerror}. Set RISROS_HOME to another folder."
        ) from error
    return path.resolve()


@cache
def _opened(path: Path, url: str | None) -> Database:
    return Database(path, url)
