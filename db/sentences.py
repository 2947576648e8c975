"""Sentences with all that the editor needs, and changing where they are cut."""

from collections.abc import Sequence
from dataclasses import dataclass

import sqlalchemy as sa

from core.spans import Target
from db import shown
from db.scope import Scope, among
from db.shown import Edit
from db.tables import annotations, flags, predictions, sentences


@dataclass(frozen=True)
class Detail:
    id: int
    review: int
    start: int
    end: int
    text: str
    """The whole review's."""
    history: list[Edit]
    version: int | None
    """The version that predicted it, if any has."""
    predicted: tuple[Target, ...]
    near_misses: tuple[Target, ...]
    note: str | None
    """None unless it is flagged."""
    label: str | None
    confidence: float | None
    """The predicted label, and the confidence in it."""


def details(db: sa.Connection, scope: Scope, ids: Sequence[int]) -> list[Detail]:
    """Those of the sentences that are the project's, in the order asked for."""
    s, p = sentences.c, predictions.c
    query = sa.select(s.id, s.review_id, s.start, s.end, p.version, p.targets, p.near_misses)
    query = query.add_columns(flags.c.note, p.label, p.label_confidence, s.batch_id)
    query = query.outerjoin(predictions).outerjoin(flags)
    rows = db.execute(query.where(among(s.id, ids))).all()
    text = shown.texts(db, (row.review_id for row in rows))
    history = shown.histories(db, among(s.id, ids))
    found = {
        at: Detail(at, review, start, end, text[review], history[at], *rest)
        for at, review, start, end, *rest, batch in rows
        if batch in scope.headers
    }
    return [found[at] for at in ids if at in found]


def matching(db: sa.Connection, scope: Scope, review_ids: Sequence[int]) -> set[int]:
    """Which of these reviews' sentences the filter matches."""
    query = sa.select(sentences.c.id).where(among(sentences.c.review_id, review_ids))
    return set(db.scalars(query.where(*scope.within_review())))


def recut(db: sa.Connection, old: Sequence[Detail], bounds: Sequence[tuple[int, int]]) -> list[int]:
    """Replace neighbouring sentences with new ones. The first gets their withdrawn history."""
    gone = [detail.id for detail in old]
    batch = db.scalar(sa.select(sentences.c.batch_id).where(sentences.c.id == gone[0]))
    common = {"review_id": old[0].review, "batch_id": batch}
    insert = sentences.insert().returning(sentences.c.id)
    new = [db.execute(insert, common | {"start": a, "end": b}).scalar_one() for a, b in bounds]
    moved = annotations.update().where(annotations.c.sentence_id.in_(gone))
    db.execute(moved.values(sentence_id=new[0], withdrawn=True))
    db.execute(sentences.delete().where(sentences.c.id.in_(gone)))
    return new
