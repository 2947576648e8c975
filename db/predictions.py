"""Each sentence's latest prediction, and which sentences need a new one."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

import sqlalchemy as sa

from core.projects import Project
from core.reviews import Status
from core.spans import Prediction, shifted
from db import shown
from db.scope import Condition, Scope, among
from db.tables import predictions, sentences, views

_EXPIRED = -1


@dataclass(frozen=True)
class Wanted:
    """A sentence to predict."""

    id: int
    start: int
    text: str


def count(db: sa.Connection, scope: Scope, version: int | None = None) -> int:
    """How many sentences this version predicted, or with None, any."""
    query = sa.select(sa.func.count()).where(scope.owns(predictions))
    return (
        db.scalar(query if version is None else query.where(predictions.c.version == version)) or 0
    )


def missing(db: sa.Connection, scope: Scope) -> int:
    """How many matching sentences have neither been reviewed nor predicted."""
    query = sa.select(sa.func.count()).select_from(sentences.outerjoin(predictions))
    blank = predictions.c.version.is_(None), sentences.c.status != Status.REVIEWED
    return db.scalar(query.where(*scope.sentences(), *blank)) or 0


def outdated(db: sa.Connection, project: Project, ids: Sequence[int]) -> set[int]:
    """Those of these sentences that the active version has not predicted."""
    query = sa.select(sentences.c.id).outerjoin(predictions).where(among(sentences.c.id, ids))
    return set(db.scalars(query.where(predictions.c.version.is_distinct_from(project.version))))


def lacking(
    db: sa.Connection, scope: Scope, after: int, limit: int, version: int | None
) -> list[int]:
    """The next sentences with no prediction by this version, or with None, by any."""
    by = sa.func.coalesce(predictions.c.version, _EXPIRED)
    query = sa.select(sentences.c.id).outerjoin(predictions).order_by(sentences.c.id).limit(limit)
    # The sum keeps SQLite off the batch's index, from which it would sort every sentence each time.
    query = query.where(among(sentences.c.batch_id + 0, scope.headers), sentences.c.id > after)
    return list(db.scalars(query.where(by == _EXPIRED if version is None else by != version)))


def most_doubtful_older(db: sa.Connection, scope: Scope, project: Project, limit: int) -> list[int]:
    p = predictions.c
    query = sa.select(p.sentence_id).where(scope.owns(predictions), p.version != project.version)
    return list(db.scalars(query.order_by(p.doubt.desc()).limit(limit)))


def wanted(db: sa.Connection, ids: Sequence[int]) -> list[Wanted]:
    rows = db.execute(sentences.select().where(among(sentences.c.id, ids)).order_by("id")).all()
    text = shown.texts(db, (row.review_id for row in rows))
    return [Wanted(row.id, row.start, text[row.review_id][row.start : row.end]) for row in rows]


def save(db: sa.Connection, version: int, found: Sequence[tuple[Wanted, Prediction]]) -> None:
    """Store the predictions of those sentences that have not been deleted or recut meanwhile."""
    s = sentences.c
    query = sa.select(s.id, s.start, s.end, s.batch_id).where(among(s.id, (w.id for w, _ in found)))
    batch_of = {(at, start, end): batch for at, start, end, batch in db.execute(query)}
    rows = [
        {
            "sentence_id": w.id,
            "batch_id": batch,
            "version": version,
            "targets": shifted(prediction.targets, w.start),
            "near_misses": shifted(prediction.near_misses, w.start),
            "doubt": prediction.doubt,
            "label": prediction.label,
            "label_confidence": prediction.confidence,
        }
        for w, prediction in found
        if (batch := batch_of.get((w.id, w.start, w.start + len(w.text))))
    ]
    if ids := [row["sentence_id"] for row in rows]:
        forget(db, ids)
        db.execute(predictions.insert(), rows)
        shown.refresh(db, ids)


def forget(db: sa.Connection, ids: Sequence[int]) -> None:
    db.execute(predictions.delete().where(among(predictions.c.sentence_id, ids)))


def expire(db: sa.Connection, scope: Scope) -> None:
    """Keep showing the predictions, but have them all made again."""
    db.execute(predictions.update().where(scope.owns(predictions)).values(version=_EXPIRED))


def show(db: sa.Connection, project: Project, author: str, page: str, ids: Sequence[int]) -> None:
    """Record what a person has on screen or is about to."""
    key = {"project_id": project.id, "author": author, "page": page}
    db.execute(views.delete().filter_by(**key))
    db.execute(views.insert(), key | {"sentences": ids, "updated": time.time()})


def on_screen(db: sa.Connection, project: Project, *conditions: Condition) -> list[int]:
    """The sentences seen in the last half hour, those of the latest view first."""
    recent = views.c.project_id == project.id, views.c.updated > time.time() - 1800
    query = sa.select(views.c.sentences).where(*recent, *conditions)
    listed = db.scalars(query.order_by(views.c.updated.desc()))
    return list(dict.fromkeys(sentence for view in listed for sentence in view))
