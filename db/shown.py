"""Deriving what sentences show, after their annotations or predictions change."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import sqlalchemy as sa

from core.filters import term_of
from core.reviews import Annotation, Status
from core.standing import standing
from db.scope import Condition, among
from db.tables import annotations, mentions, predictions, reviews, sentences


@dataclass(frozen=True, slots=True)
class Edit(Annotation):
    """An annotation as it is stored."""

    id: int = 0
    origin: str = ""
    created: float = 0.0
    drawn: bool = False
    withdrawn: bool = False


def histories(
    db: sa.Connection, *conditions: Condition, withdrawn: bool = False
) -> defaultdict[int, list[Edit]]:
    """The annotations of the sentences that meet the conditions, oldest first."""
    a = annotations.c
    query = sa.select(a.sentence_id, a.status, a.targets, a.author, a.decides, a.label, a.id)
    query = query.add_columns(a.origin, a.created, a.drawn, a.withdrawn)
    query = query.join(sentences).where(*conditions)
    found = defaultdict(list)
    for sentence, status, *rest in db.execute(query.order_by(a.id)):
        edit = Edit(Status(status), *rest)
        if withdrawn or not edit.withdrawn:
            found[sentence].append(edit)
    return found


def texts(db: sa.Connection, review_ids: Iterable[int]) -> dict[int, str]:
    query = sa.select(reviews.c.id, reviews.c.text).where(among(reviews.c.id, set(review_ids)))
    return dict(db.execute(query).all())


def refresh(db: sa.Connection, ids: Sequence[int]) -> None:
    """Bring these sentences' status, label and mentions up to date."""
    for at in range(0, len(ids), 2_000):
        _refresh(db, ids[at : at + 2_000])


_DERIVED = ("status", "disputed", "label", "label_confidence")


def _refresh(db: sa.Connection, ids: Sequence[int]) -> None:
    these = among(sentences.c.id, ids)
    p = predictions.c
    predicted = p.targets, p.label.label("guess"), p.label_confidence.label("sure")
    rows = db.execute(sa.select(sentences, *predicted).outerjoin(predictions).where(these)).all()
    history, text = histories(db, these), texts(db, (row.review_id for row in rows))
    changed, shown = [], []
    for row in rows:
        now = standing(history[row.id])
        derived = (now.answer.status, now.disputed, *now.label(row.guess, row.sure))
        if derived != (row.status, row.disputed, row.label, row.label_confidence):
            changed.append(dict(zip(_DERIVED, derived, strict=True), at=row.id))
        shown += [
            {
                "sentence_id": row.id,
                "review_id": row.review_id,
                "batch_id": row.batch_id,
                "start": target.start,
                "end": target.end,
                "polarity": target.polarity,
                "confidence": target.confidence,
                "term": term_of(text[row.review_id][target.start : target.end]),
            }
            for target in now.shown(row.targets)
        ]
    db.execute(mentions.delete().where(among(mentions.c.sentence_id, ids)))
    if shown:
        db.execute(mentions.insert(), shown)
    if changed:
        db.execute(sentences.update().where(sentences.c.id == sa.bindparam("at")), changed)
