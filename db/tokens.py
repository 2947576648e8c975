"""The HTTP API's tokens."""

from dataclasses import dataclass

import sqlalchemy as sa

from db.tables import projects, tokens


@dataclass(frozen=True)
class Token:
    name: str
    project: str | None
    """The name of the only project that it may use."""
    writes: bool


def _select(db: sa.Connection, *conditions: sa.ColumnElement[bool]) -> list[Token]:
    query = sa.select(tokens.c.name, projects.c.name, tokens.c.writes).outerjoin(projects)
    return [Token(*row) for row in db.execute(query.where(*conditions).order_by(tokens.c.name))]


def every(db: sa.Connection) -> list[Token]:
    return _select(db)


def with_digest(db: sa.Connection, digest: str) -> Token | None:
    return next(iter(_select(db, tokens.c.digest == digest)), None)


def add(db: sa.Connection, name: str, digest: str, project_id: int | None, writes: bool) -> None:
    db.execute(
        tokens.insert().values(name=name, digest=digest, project_id=project_id, writes=writes)
    )


def delete(db: sa.Connection, name: str) -> bool:
    return bool(db.execute(tokens.delete().filter_by(name=name)).rowcount)
