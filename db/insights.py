"""A project's mentions and reviews as tables."""

from typing import Any

import numpy as np
import pandas as pd
import sqlalchemy as sa

from core.reviews import Status
from db import bulk
from db.scope import TARGETED, Scope
from db.tables import mentions, predictions, reviews, sentences


def _frame(db: sa.Connection, query: sa.Select[*tuple[Any, ...]]) -> pd.DataFrame:
    return pd.DataFrame(bulk.rows(db, query), columns=query.selected_columns.keys())


def mention_table(db: sa.Connection, scope: Scope) -> pd.DataFrame:
    """Each term's numbers come as lists in text, which is many times as fast as row by row."""
    m = mentions.c
    millionths = sa.cast(sa.func.round(sa.func.coalesce(m.confidence, -1) * 1e6), sa.Integer)
    numbers = {"review": m.review_id, "sentence": m.sentence_id, "start": m.start}
    lists = (
        sa.func.aggregate_strings(sa.cast(number, sa.Text), " ").label(name)
        for name, number in (numbers | {"confidence": millionths}).items()
    )
    query = sa.select(m.term, m.polarity, sa.func.count().label("count"), *lists)
    groups = _frame(db, query.where(*scope.mentions()).group_by(m.term, m.polarity))
    counts = groups.pop("count").astype(int)
    table = {n: pd.Categorical(groups.pop(n)).repeat(counts) for n in ("term", "polarity")}
    found = pd.DataFrame(
        table | {name: np.fromstring(" ".join(groups[name]), int, sep=" ") for name in groups}
    )
    return found.assign(confidence=found["confidence"].where(found["confidence"] >= 0) / 1e6)


def review_table(db: sa.Connection, scope: Scope, *, only_predicted: bool) -> pd.DataFrame:
    """`only_predicted` leaves out reviews whose silence on a topic means nothing yet."""
    query = sa.select(reviews.c.id, reviews.c.date, reviews.c.rating)
    query = query.where(scope.owns(reviews), *scope.review_only())
    if only_predicted:
        unread = (
            sa.select(sentences.c.review_id).outerjoin(predictions).where(scope.owns(sentences))
        )
        unread = unread.where(
            predictions.c.version.is_(None), sentences.c.status != Status.REVIEWED
        )
        query = query.where(reviews.c.id.not_in(unread))
    table = _frame(db, query).astype({"id": int, "rating": float}).set_index("id")
    return table.assign(date=pd.to_datetime(table["date"], format="%Y-%m-%d"))


def label_counts(db: sa.Connection, scope: Scope) -> pd.DataFrame:
    """How many sentences have each label, with a target and without."""
    found = sa.select(sentences.c.label, TARGETED.label("targeted"))
    rows = found.where(*scope.sentences(), sentences.c.label.is_not(None)).subquery()
    counts = sa.select(rows, sa.func.count().label("sentences")).group_by(*rows.c)
    return _frame(db, counts).astype({"targeted": bool})


def surest(db: sa.Connection, scope: Scope, limit: int) -> list[int]:
    """The matching sentences whose labels are most certain."""
    sure = sa.func.coalesce(sentences.c.label_confidence, 1.0)
    query = sa.select(sentences.c.id).where(*scope.sentences())
    return list(db.scalars(query.order_by(sure.desc(), sentences.c.id).limit(limit)))


def column(db: sa.Connection, scope: Scope, name: str | None) -> pd.Series:
    """One of the file's columns by review id, or with None, the language."""
    value = reviews.c.language if name is None else scope.cell(name)
    query = sa.select(reviews.c.id, value.label("value")).where(scope.owns(reviews))
    return _frame(db, query).set_index("id")["value"]
