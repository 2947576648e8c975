"""Which topic each term belongs to, and what users have said about the topics."""

from collections.abc import Iterable, Mapping
from typing import Any

import sqlalchemy as sa

from core.insights.grouping import Topic, name_of
from core.projects import Project
from db.scope import among
from db.tables import terms, topics


def load(
    db: sa.Connection, project: Project, counts: Mapping[str, int]
) -> tuple[list[Topic], dict[str, int]]:
    """The topics, most mentioned first, and those of the counted terms that are not grouped yet."""
    query = sa.select(terms.c.term, terms.c.topic_id).where(terms.c.project_id == project.id)
    topic_of = dict(db.execute(query).all())
    rows = db.execute(topics.select().where(topics.c.project_id == project.id).order_by("id")).all()
    members: dict[int, dict[str, int]] = {row.id: {} for row in rows}
    for term in sorted(topic_of, key=lambda term: -counts.get(term, 0)):
        if topic_of[term] is not None:
            members[topic_of[term]][term] = counts.get(term, 0)
    found = [
        Topic(at, name or name_of(members[at]), members[at], bool(name), hidden, pinned)
        for at, _, name, hidden, pinned in rows
    ]
    found.sort(key=lambda topic: -sum(topic.terms.values()))
    return found, {term: count for term, count in counts.items() if term not in topic_of}


def create(db: sa.Connection, project: Project, **values: Any) -> int:
    insert = topics.insert().values(project_id=project.id, **values).returning(topics.c.id)
    return int(db.execute(insert).scalar_one())


def update(db: sa.Connection, project: Project, topic: int, **values: Any) -> bool:
    """A user's change, which pins the topic. False if it is gone."""
    change = topics.update().where(topics.c.id == topic, topics.c.project_id == project.id)
    return bool(db.execute(change.values(pinned=True, **values)).rowcount)


def assign(db: sa.Connection, project: Project, topic_of: Mapping[str, int | None]) -> None:
    rows = [{"project_id": project.id, "term": t, "topic_id": at} for t, at in topic_of.items()]
    if rows:
        own = terms.c.project_id == project.id, terms.c.term == sa.bindparam("old")
        db.execute(terms.delete().where(*own), [{"old": term} for term in topic_of])
        db.execute(terms.insert(), rows)


def delete(db: sa.Connection, project: Project, ids: Iterable[int]) -> None:
    """Their terms become ungrouped."""
    db.execute(topics.delete().where(topics.c.project_id == project.id, among(topics.c.id, ids)))
