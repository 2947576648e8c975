"""Writing an import in chunks under a hidden batch, publishing it, and undoing it."""

import json
import time
from collections.abc import Iterable, Sequence
from dataclasses import fields
from typing import Any

import sqlalchemy as sa

from core.projects import Batch, Project
from core.reviews import Annotation, Review
from db import bulk, shown
from db.scope import Scope, among
from db.tables import annotations, batches, reviews, sentences

Identified = tuple[Review, int, int | None]
"""A review, the hash of what is stored of it, and that of the cells withheld."""


def every(db: sa.Connection, project: Project) -> list[Batch]:
    query = sa.select(*(batches.c[field.name] for field in fields(Batch)))
    query = query.where(batches.c.project_id == project.id).order_by(batches.c.id)
    return [Batch(*row) for row in db.execute(query)]


def begin(db: sa.Connection, name: str, is_test: bool) -> int:
    values = {"name": name, "is_test": is_test, "columns": [], "groups": [], "notes": []}
    values |= {"created": time.time(), "heartbeat": time.time()}
    return int(db.execute(batches.insert().returning(batches.c.id), values).scalar_one())


def update(db: sa.Connection, batch: int, **values: Any) -> None:
    db.execute(
        batches.update().where(batches.c.id == batch).values(heartbeat=time.time(), **values)
    )


def add(
    db: sa.Connection, batch: int, chunk: Sequence[Identified], header: list[str], origin: str
) -> None:
    review_ids = bulk.insert(
        db,
        reviews,
        ("batch_id", "fingerprint", "withheld", "date", "rating", "language", "cells", "text"),
        [
            (batch, mark, withheld, r.date, r.rating, r.language, _cells(r, header), r.text)
            for r, mark, withheld in chunk
        ],
    )
    parts = [
        (review_id, sentence)
        for review_id, (review, _, _) in zip(review_ids, chunk, strict=True)
        for sentence in review.sentences
    ]
    rows = [(review_id, batch, s.start, s.end) for review_id, s in parts]
    sentence_ids = bulk.insert(db, sentences, ("review_id", "batch_id", "start", "end"), rows)
    labelled = zip(sentence_ids, parts, strict=True)
    annotate(db, batch, [(at, a) for at, (_, s) in labelled for a in s.annotations], origin)


def annotate(
    db: sa.Connection, batch: int, given: Sequence[tuple[int, Annotation]], origin: str
) -> None:
    if given:
        common = {"origin": origin, "created": time.time(), "batch_id": batch}
        rows = [
            {
                "sentence_id": at,
                "author": a.author,
                "status": a.status,
                "targets": a.targets,
                "label": a.label,
                **common,
            }
            for at, a in given
        ]
        db.execute(annotations.insert(), rows)
        shown.refresh(db, list(dict.fromkeys(at for at, _ in given)))


def _cells(review: Review, header: list[str]) -> str:
    """Without NUL, at which one database cuts a JSON string short and the other refuses it."""
    cells = [*map(review.columns.get, header)]
    if "\\u0000" in (written := json.dumps(cells)):
        return json.dumps([c.replace("\0", "\ufffd") if isinstance(c, str) else c for c in cells])
    return written


def twins(
    db: sa.Connection, scope: Scope, marks: Iterable[int]
) -> list[tuple[int, int, int | None]]:
    """The fingerprint, id and withheld hash of each review that matches, newest first."""
    r = reviews.c
    query = sa.select(r.fingerprint, r.id, r.withheld, r.batch_id).where(
        among(r.fingerprint, marks)
    )
    rows = db.execute(query.order_by(r.id.desc()))
    return [(mark, review, withheld) for mark, review, withheld, at in rows if at in scope.headers]


def withdraw(db: sa.Connection, batch: int) -> None:
    """Hide a batch, and take its annotations off the reviews of other batches."""
    own = annotations.c.batch_id == batch
    query = sa.select(sentences.c.id).join(annotations).where(own, sentences.c.batch_id != batch)
    touched = list(db.scalars(query.distinct()))
    db.execute(annotations.delete().where(own, among(annotations.c.sentence_id, touched)))
    shown.refresh(db, touched)
    db.execute(batches.update().where(batches.c.id == batch).values(project_id=None, heartbeat=0))


def later_work(db: sa.Connection, batch: int) -> int:
    """How many of the batch's sentences have annotations that did not come with it."""
    query = sa.select(sa.func.count(sentences.c.id.distinct())).join(annotations)
    others = annotations.c.batch_id.is_distinct_from(batch)
    return db.scalar(query.where(sentences.c.batch_id == batch, others)) or 0


def abandoned(db: sa.Connection, silent_for: float) -> list[int]:
    hidden = batches.c.project_id.is_(None), batches.c.heartbeat < time.time() - silent_for
    return list(db.scalars(sa.select(batches.c.id).where(*hidden)))


def erase_some(db: sa.Connection, batch: int) -> bool:
    """Delete a chunk of a hidden batch. True while there is more."""
    chunk = sa.select(reviews.c.id).where(reviews.c.batch_id == batch).limit(4_000)
    if db.execute(reviews.delete().where(reviews.c.id.in_(chunk))).rowcount:
        return True
    db.execute(batches.delete().where(batches.c.id == batch))
    return False
