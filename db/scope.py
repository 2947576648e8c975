"""Conditions that confine a query to a project, and to a filter."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any

import sqlalchemy as sa

from core.filters import Filter
from core.projects import Project
from db import search
from db.tables import batches, flags, mentions, reviews, sentences

Condition = sa.ColumnElement[bool]

_OWN = mentions.alias("own")
TARGETED = sa.exists().where(_OWN.c.sentence_id == sentences.c.id).correlate(sentences)
"""On `sentences`: those that show a target."""


def among(column: sa.ColumnElement[Any], ids: Iterable[int]) -> Condition:
    """`IN` for any number of ids, which as bound parameters would have a limit."""
    listed = list(ids)
    if len(listed) > 100 and listed == list(range(listed[0], listed[0] + len(listed))):
        return column.between(listed[0], listed[-1])
    return column.in_(sa.bindparam(None, listed, sa.Integer, expanding=True, literal_execute=True))


class Scope:
    """A project's published batches. Whatever is read through it cannot see a half-done import."""

    def __init__(self, db: sa.Connection, project: Project, chosen: Filter | None = None) -> None:
        query = sa.select(batches.c.id, batches.c.columns).where(batches.c.project_id == project.id)
        self.headers: dict[int, list[str]] = dict(db.execute(query.order_by(batches.c.id)).all())
        self._db, self._project, self._filter = db, project, chosen or Filter()

    def owns(self, table: sa.Table) -> Condition:
        return among(table.c.batch_id, self.headers)

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(name for header in self.headers.values() for name in header))

    def cell(self, column: str) -> sa.ColumnElement[str]:
        """A review's value in one of the file's columns, as text."""
        places = [
            (reviews.c.batch_id == batch, reviews.c.cells[header.index(column)].as_string())
            for batch, header in self.headers.items()
            if column in header
        ]
        return sa.cast(sa.case(*places) if places else sa.null(), sa.Text)

    def reviews(self) -> list[Condition]:
        """On `reviews`: those with at least one matching sentence."""
        conditions = [self.owns(reviews), *self.review_only()]
        table, inner = mentions, self.mention_only()
        if self._sentence_only():
            table, inner = sentences, [*self._sentence_only(), *self._has_mention()]
        return [*conditions, self._holding(reviews, table, inner)] if inner else conditions

    def _holding(self, outer: sa.Table, inner: sa.Table, conditions: list[Condition]) -> Condition:
        """A rare thing is looked up once. A common one is soon found in each row."""
        chosen, owner = self._filter, inner.c[f"{outer.name[:-1]}_id"]
        if (
            chosen.terms
            or chosen.sentences
            or (chosen.states and "unreviewed" not in chosen.states)
        ):
            holders = sa.select(owner).where(self.owns(inner), *conditions)
            return outer.c.id.in_(holders.correlate(None))
        return sa.exists().where(owner == outer.c.id, *conditions).correlate(outer)

    def sentences(self) -> list[Condition]:
        """On `sentences`."""
        conditions = [self.owns(sentences), *self.within_review()]
        if self.review_only():
            holders = sa.select(reviews.c.id).where(self.owns(reviews), *self.review_only())
            conditions.append(sentences.c.review_id.in_(holders.correlate(None)))
        return conditions

    def within_review(self) -> list[Condition]:
        """On the `sentences` of reviews that are known to match."""
        conditions = [*self._sentence_only(), *self._has_mention()]
        if wanted := self._filter.search:
            length = sentences.c.end - sentences.c.start
            text = sa.func.substr(reviews.c.text, sentences.c.start + 1, length, type_=sa.Text)
            own = sa.exists().where(
                reviews.c.id == sentences.c.review_id, search.finds(self._db, text, wanted)
            )
            conditions.append(own.correlate(sentences))
        return conditions

    def mentions(self) -> list[Condition]:
        """On `mentions`."""
        conditions = [self.owns(mentions), *self.mention_only()]
        if self._sentence_only() or self.review_only():
            holders = sa.select(sentences.c.id).where(*self.sentences())
            conditions.append(mentions.c.sentence_id.in_(holders.correlate(None)))
        return conditions

    def review_only(self) -> list[Condition]:
        chosen = self._filter
        conditions = [self.cell(name).in_(values) for name, values in chosen.columns]
        if chosen.languages:
            conditions.append(reviews.c.language.in_(chosen.languages))
        if chosen.dates:
            conditions.append(reviews.c.date.between(*chosen.dates))
        if chosen.ratings:
            conditions.append(reviews.c.rating.between(*chosen.ratings))
        return [*conditions, *self._searched]

    @cached_property
    def _searched(self) -> list[Condition]:
        wanted = self._filter.search
        return search.matching(self._db, self._project, wanted) if wanted else []

    def mention_only(self) -> list[Condition]:
        chosen = self._filter
        conditions: list[Condition] = []
        if chosen.polarities:
            conditions.append(mentions.c.polarity.in_(chosen.polarities))
        if chosen.terms:
            conditions.append(mentions.c.term.in_(chosen.terms))
        if chosen.confidence:
            conditions.append(
                sa.func.coalesce(mentions.c.confidence, 1.0).between(*chosen.confidence)
            )
        return conditions

    def _sentence_only(self) -> list[Condition]:
        chosen = self._filter
        special = {
            "disputed": sentences.c.disputed,
            "flagged": sentences.c.id.in_(sa.select(flags.c.sentence_id).correlate(None)),
        }
        states = [special.get(state, sentences.c.status == state) for state in chosen.states]
        conditions = [sa.or_(*states)] if states else []
        if chosen.sentences:
            conditions.append(among(sentences.c.id, chosen.sentences))
        if chosen.labels:
            conditions.append(sentences.c.label.in_(chosen.labels))
        if chosen.targeted is not None:
            conditions.append(TARGETED if chosen.targeted else ~TARGETED)
        return conditions

    def _has_mention(self) -> list[Condition]:
        inner = self.mention_only()
        return [self._holding(sentences, mentions, inner)] if inner else []
