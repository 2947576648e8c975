"""A project's lexicon, with the words proposed for it and those turned down."""

import time
from collections.abc import Iterable, Sequence
from dataclasses import asdict

import sqlalchemy as sa

from core.lexicon.entries import Listed, State
from core.projects import Project
from core.spans import Polarity
from db.tables import lexicons

_L = lexicons.c


def listed(db: sa.Connection, project: Project, state: State) -> list[Listed]:
    """Proposals come strongest first, and others in alphabetical order."""
    query = sa.select(_L.entry, _L.polarity, _L.source, _L.strength)
    query = query.where(_L.project_id == project.id, _L.state == state)
    order = [_L.strength.desc()] * (state is State.PROPOSED)
    rows = db.execute(query.order_by(*order, _L.entry))
    return [
        Listed(entry, Polarity(name), source, state, sure) for entry, name, source, sure in rows
    ]


def entries(db: sa.Connection, project: Project) -> dict[str, Polarity]:
    return {item.entry: item.polarity for item in listed(db, project, State.KEPT)}


def stamp(db: sa.Connection, project: Project) -> tuple[int, float | None]:
    """How many entries there are, and when the last changed."""
    query = sa.select(sa.func.count(), sa.func.max(_L.updated))
    count, last = db.execute(query.where(_L.project_id == project.id, _L.state == State.KEPT)).one()
    return count, last


def put(db: sa.Connection, project: Project, items: Iterable[Listed]) -> None:
    """Store these in place of any with the same wording."""
    common = {"project_id": project.id, "updated": time.time()}
    if rows := {item.entry: asdict(item) | common for item in items}:
        remove(db, project, list(rows))
        db.execute(lexicons.insert(), list(rows.values()))


def remove(db: sa.Connection, project: Project, wordings: Sequence[str]) -> None:
    if wordings:
        each = lexicons.delete().where(_L.project_id == project.id, _L.entry == sa.bindparam("of"))
        db.execute(each, [{"of": wording} for wording in wordings])


def clear(db: sa.Connection, project: Project, state: State) -> None:
    db.execute(lexicons.delete().where(_L.project_id == project.id, _L.state == state))
