"""Projects and their model versions."""

import secrets
import time
from collections.abc import Sequence
from dataclasses import asdict, fields, replace
from typing import Any

import sqlalchemy as sa

from core.projects import Preferences, Project, Version
from db.tables import projects, versions

_VERSION = [versions.c[field.name] for field in fields(Version)]


def _project(row: sa.Row[Any]) -> Project:
    return Project(row.id, row.key, row.name, Preferences(**row.preferences), row.version)


def every(db: sa.Connection) -> list[Project]:
    return [_project(row) for row in db.execute(projects.select().order_by(projects.c.id))]


def named(db: sa.Connection, name: str) -> Project | None:
    row = db.execute(projects.select().where(projects.c.name == name)).first()
    return _project(row) if row else None


def with_id(db: sa.Connection, project_id: int) -> Project | None:
    row = db.execute(projects.select().where(projects.c.id == project_id)).first()
    return _project(row) if row else None


def create(db: sa.Connection, name: str, starter: str) -> Project:
    values = {"key": secrets.token_hex(8), "name": name, "preferences": asdict(Preferences())}
    project = _project(db.execute(projects.insert().returning(projects), values).one())
    add_version(db, project, Version(0, starter, time.time()), [])
    return project


def update(db: sa.Connection, project: Project, **values: Any) -> None:
    db.execute(projects.update().where(projects.c.id == project.id).values(**values))


def touch(db: sa.Connection, project: Project) -> None:
    """Record that what the project shows has changed."""
    update(db, project, changes=projects.c.changes + 1)


def changes(db: sa.Connection, project: Project) -> int:
    return db.scalar(sa.select(projects.c.changes).where(projects.c.id == project.id)) or 0


def delete(db: sa.Connection, project: Project) -> None:
    db.execute(projects.delete().where(projects.c.id == project.id))


def all_versions(db: sa.Connection, project: Project) -> list[Version]:
    """Oldest first, so that a version's number is its position."""
    query = sa.select(*_VERSION).where(versions.c.project_id == project.id)
    return [Version(*row) for row in db.execute(query.order_by(versions.c.number))]


def version(db: sa.Connection, project: Project, number: int) -> Version | None:
    query = sa.select(*_VERSION).where(versions.c.project_id == project.id)
    row = db.execute(query.where(versions.c.number == number)).first()
    return Version(*row) if row else None


def add_version(db: sa.Connection, project: Project, new: Version, saw: Sequence[int]) -> Version:
    """Store the version under the next number, with the ids of the annotations it saw."""
    count = db.scalar(sa.select(sa.func.count()).where(versions.c.project_id == project.id))
    new = replace(new, number=count or 0)
    db.execute(versions.insert(), {"project_id": project.id, "annotations": saw, **asdict(new)})
    return new
