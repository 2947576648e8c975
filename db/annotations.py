"""Saving people's answers. Rows are added or withdrawn, and never changed."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any

import sqlalchemy as sa

from core.reviews import Annotation, Status
from core.spans import Example, shifted
from core.standing import standing
from db import shown
from db.scope import Scope, among
from db.shown import Edit
from db.tables import annotations, batches, flags, mentions, sentences, suspicions


@dataclass(frozen=True)
class Labelled:
    """A reviewed sentence that is not in dispute."""

    sentence: int
    review: int
    annotation: int
    example: Example
    drawn: bool
    """Whether a queue drew it at random."""
    is_test: bool
    """Whether it was imported as test data."""


def add(db: sa.Connection, sentence: int, answer: Annotation, origin: str, **details: Any) -> None:
    """Append to a sentence's history. The caller refreshes what it shows."""
    values = {"sentence_id": sentence, "origin": origin, "created": time.time()}
    values |= {field.name: getattr(answer, field.name) for field in fields(Annotation)}
    db.execute(annotations.insert(), values | details)


def is_saved(db: sa.Connection, key: str) -> bool:
    return (
        db.scalar(sa.select(annotations.c.id).where(annotations.c.key == key).limit(1)) is not None
    )


def history(db: sa.Connection, sentence: int, *, withdrawn: bool = False) -> list[Edit]:
    return shown.histories(db, sentences.c.id == sentence, withdrawn=withdrawn)[sentence]


def of_sentences(db: sa.Connection, ids: Sequence[int]) -> dict[int, list[Edit]]:
    return shown.histories(db, among(sentences.c.id, ids))


def of_project(db: sa.Connection, scope: Scope) -> dict[int, list[Edit]]:
    return shown.histories(db, scope.owns(sentences))


def withdraw(db: sa.Connection, scope: Scope, key: str) -> None:
    change = annotations.update().where(annotations.c.key == key, _in_project(scope))
    change = change.values(withdrawn=True)
    shown.refresh(db, list(db.scalars(change.returning(annotations.c.sentence_id))))


def labelled(db: sa.Connection, scope: Scope) -> list[Labelled]:
    s = sentences.c
    usable = (scope.owns(sentences), s.status == Status.REVIEWED, ~s.disputed)
    rows = db.execute(sentences.select().where(*usable).order_by(s.id)).all()
    text = shown.texts(db, (row.review_id for row in rows))
    edits = shown.histories(db, *usable)
    tests = set(db.scalars(sa.select(batches.c.id).where(batches.c.is_test)))
    tested = sa.select(annotations.c.sentence_id).where(among(annotations.c.batch_id, tests))
    in_test = set(db.scalars(tested))
    found = []
    for row in rows:
        answer = standing(edits[row.id]).answer
        assert isinstance(answer, Edit)
        example = Example(
            text[row.review_id][row.start : row.end],
            shifted(answer.targets, -row.start),
            answer.label,
        )
        drawn = any(edit.drawn for edit in edits[row.id])
        is_test = row.batch_id in tests or row.id in in_test
        found.append(Labelled(row.id, row.review_id, answer.id, example, drawn, is_test))
    return found


def recent(
    db: sa.Connection, scope: Scope, author: str, limit: int
) -> list[tuple[float, bool | None]]:
    """When the person gave their latest answers in the editor, and which were unchanged."""
    a = annotations.c
    query = sa.select(a.created, a.unchanged).where(_in_project(scope), a.origin == "editor")
    query = query.where(a.author == author).order_by(a.id.desc()).limit(limit)
    return [(created, unchanged) for created, unchanged in db.execute(query)]


def answered_by(db: sa.Connection, scope: Scope, author: str) -> int:
    query = sa.select(sa.func.count(annotations.c.sentence_id.distinct()))
    return db.scalar(query.where(_in_project(scope), annotations.c.author == author)) or 0


def reviewed_since(db: sa.Connection, scope: Scope, moment: float) -> int:
    a = annotations.c
    query = sa.select(sa.func.count(a.sentence_id.distinct())).where(_in_project(scope))
    by_hand = a.status == Status.REVIEWED, a.batch_id.is_(None), a.created > moment
    return db.scalar(query.where(*by_hand)) or 0


def _in_project(scope: Scope) -> sa.Exists:
    """Starts from the annotations, which are few beside the sentences."""
    return sa.exists().where(sentences.c.id == annotations.c.sentence_id, scope.owns(sentences))


def matching_mentions(db: sa.Connection, scope: Scope) -> list[tuple[int, int]]:
    """The sentence and start of each target that the filter matches."""
    query = sa.select(mentions.c.sentence_id, mentions.c.start).where(*scope.mentions())
    return [(sentence, start) for sentence, start in db.execute(query)]


def set_flag(db: sa.Connection, sentence: int, author: str, note: str | None) -> None:
    """Flag a sentence, or with no note, clear its flag."""
    db.execute(flags.delete().where(flags.c.sentence_id == sentence))
    if note is not None:
        db.execute(flags.insert(), {"sentence_id": sentence, "author": author, "note": note})


def set_suspicions(db: sa.Connection, strengths: dict[int, float]) -> None:
    alive = db.scalars(sa.select(annotations.c.id).where(among(annotations.c.id, strengths))).all()
    db.execute(suspicions.delete().where(among(suspicions.c.annotation_id, alive)))
    if alive:
        rows = [{"annotation_id": at, "strength": strengths[at]} for at in alive]
        db.execute(suspicions.insert(), rows)
