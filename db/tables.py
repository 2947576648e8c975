"""The schema. Every change to it needs a migration."""

import json
from typing import Any

import sqlalchemy as sa
from sqlalchemy import JSON, BigInteger, Boolean, Double, Index, Integer, Text

from core.spans import Polarity, Target

metadata = sa.MetaData(
    naming_convention={
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "pk": "pk_%(table_name)s",
    }
)


class Targets(sa.TypeDecorator[tuple[Target, ...]]):
    """Targets as a JSON list of start, end, polarity and confidence."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: Any, dialect: sa.Dialect) -> str:
        return json.dumps([[t.start, t.end, t.polarity, t.confidence] for t in value])

    def process_result_value(self, value: Any, dialect: sa.Dialect) -> tuple[Target, ...]:
        rows = json.loads(value) if value and value != "[]" else ()
        return tuple(Target(start, end, Polarity(name), sure) for start, end, name, sure in rows)


def _column(name: str, kind: Any, default: Any = None, **options: Any) -> sa.Column[Any]:
    fallback = None if default is None else sa.literal(default)
    return sa.Column(name, kind, nullable=False, server_default=fallback, **options)


def _owner(name: str, of: str, **options: Any) -> sa.Column[int]:
    options = {"nullable": False} | options
    return sa.Column(name, Integer, sa.ForeignKey(f"{of}.id", ondelete="CASCADE"), **options)


def _table(name: str, *parts: Any) -> sa.Table:
    """Ids are never reused, so a late answer from a browser cannot land on another sentence."""
    identity = sa.Column("id", Integer, primary_key=True)
    return sa.Table(name, metadata, identity, *parts, sqlite_autoincrement=True)


projects = _table(
    "projects",
    _column("key", Text),
    _column("name", Text, unique=True),
    _column("preferences", JSON),
    _column("version", Integer, 0),
    # Goes up whenever what the project shows changes, for caches.
    _column("changes", Integer, 0),
)

batches = _table(
    "batches",
    # No project sees a batch until its last transaction sets this.
    _owner("project_id", "projects", nullable=True, index=True),
    _column("name", Text),
    _column("created", Double),
    _column("heartbeat", Double),
    _column("columns", JSON),
    sa.Column("title", Text),
    _column("groups", JSON),
    _column("added", Integer, 0),
    _column("labelled", Integer, 0),
    _column("notes", JSON),
    _column("is_test", Boolean),
    # Whether all its reviews are in `search`.
    _column("indexed", Boolean, False),
)

reviews = _table(
    "reviews",
    _owner("batch_id", "batches", index=True),
    _column("fingerprint", BigInteger, index=True),
    sa.Column("withheld", BigInteger),
    sa.Column("date", Text),
    sa.Column("rating", Double),
    sa.Column("language", Text),
    # In the order of the batch's `columns`.
    _column("cells", JSON),
    _column("text", Text),
)

sentences = _table(
    "sentences",
    _owner("review_id", "reviews", index=True),
    _column("batch_id", Integer),
    _column("start", Integer),
    _column("end", Integer),
    # These four are derived from the annotations and the prediction, by `db.shown`.
    _column("status", Text, "unreviewed"),
    _column("disputed", Boolean, False),
    sa.Column("label", Text),
    sa.Column("label_confidence", Double),
    Index(None, "batch_id", "status"),
)

annotations = _table(
    "annotations",
    _owner("sentence_id", "sentences", index=True),
    _column("author", Text),
    _column("status", Text),
    _column("targets", Targets),
    _column("decides", Boolean, False),
    # editor, browse, adjudication, import, projection, relabel, restore or recut
    _column("origin", Text),
    _column("created", Double),
    # Makes saving idempotent, and names the rows of one relabelling.
    sa.Column("key", Text, index=True),
    _owner("batch_id", "batches", nullable=True, index=True),
    # Kept in the history, but no longer counted.
    _column("withdrawn", Boolean, False),
    # Whether the sentence was drawn at random, so that it can measure accuracy.
    _column("drawn", Boolean, False),
    # Whether a suggestion was accepted unchanged. NULL where there was none.
    sa.Column("unchanged", Boolean),
    sa.Column("label", Text),
)

predictions = sa.Table(
    "predictions",
    metadata,
    _owner("sentence_id", "sentences", primary_key=True),
    _column("batch_id", Integer),
    _column("version", Integer),
    _column("targets", Targets),
    _column("near_misses", Targets),
    _column("doubt", Double),
    sa.Column("label", Text),
    sa.Column("label_confidence", Double),
    Index(None, "batch_id", "version"),
    Index(None, "batch_id", "doubt"),
)

# The targets that each sentence shows, derived by `db.shown`.
mentions = sa.Table(
    "mentions",
    metadata,
    _owner("sentence_id", "sentences", primary_key=True),
    _column("start", Integer, primary_key=True),
    _column("end", Integer),
    _column("review_id", Integer),
    _column("batch_id", Integer),
    _column("polarity", Text),
    sa.Column("confidence", Double),
    _column("term", Text),
    # It covers what filters and Insights read, which spares a look-up for each row.
    Index("ix_mentions_covering", "batch_id", "term", "polarity", "confidence", "review_id"),
    Index("ix_mentions_of_review", "review_id", "polarity", "confidence"),
    sqlite_with_rowid=False,
)

flags = sa.Table(
    "flags",
    metadata,
    _owner("sentence_id", "sentences", primary_key=True),
    _column("author", Text),
    _column("note", Text),
)

# How strongly a model that never saw an annotation disputes it.
suspicions = sa.Table(
    "suspicions",
    metadata,
    _owner("annotation_id", "annotations", primary_key=True),
    _column("strength", Double),
)

# What each person has on screen: predicted first, and not given to anyone else.
views = sa.Table(
    "views",
    metadata,
    _owner("project_id", "projects", primary_key=True),
    _column("author", Text, primary_key=True),
    _column("page", Text, primary_key=True),
    _column("sentences", JSON),
    _column("updated", Double),
)

versions = sa.Table(
    "versions",
    metadata,
    _owner("project_id", "projects", primary_key=True),
    _column("number", Integer, primary_key=True),
    _column("starter", Text),
    _column("created", Double),
    sa.Column("file", Text),
    sa.Column("encoder", Text),
    sa.Column("revision", Text),
    sa.Column("settings", JSON),
    _column("sentences", Integer),
    sa.Column("scores", JSON),
    sa.Column("held_back", Text),
    _column("annotations", JSON),
)

jobs = _table(
    "jobs",
    # NULL for an experiment, which may read several projects or none.
    _owner("project_id", "projects", nullable=True, index=True),
    _column("kind", Text),
    sa.Column("argument", Text),
    _column("state", Text, index=True),
    _column("progress", Double, 0.0),
    _column("message", Text, ""),
    _column("attempts", Integer, 0),
    _column("heartbeat", Double),
)

topics = _table(
    "topics",
    _owner("project_id", "projects", index=True),
    # NULL until a user names it: then it goes by its commonest term.
    sa.Column("name", Text),
    _column("hidden", Boolean, False),
    # Whether a user has shaped it, so that regrouping leaves it alone.
    _column("pinned", Boolean, False),
)

terms = sa.Table(
    "terms",
    metadata,
    _owner("project_id", "projects", primary_key=True),
    _column("term", Text, primary_key=True),
    # NULL for a term that is no topic, such as a pronoun.
    _owner("topic_id", "topics", nullable=True, index=True),
)

lexicons = sa.Table(
    "lexicons",
    metadata,
    _owner("project_id", "projects", primary_key=True),
    _column("entry", Text, primary_key=True),
    _column("polarity", Text),
    _column("state", Text),
    _column("source", Text),
    _column("updated", Double),
    sa.Column("strength", Double),
)

tokens = sa.Table(
    "tokens",
    metadata,
    _column("name", Text, primary_key=True),
    # The token itself is shown once and never stored.
    _column("digest", Text, unique=True),
    # NULL for one that may use every project.
    _owner("project_id", "projects", nullable=True),
    _column("writes", Boolean),
)

members = sa.Table(
    "members",
    metadata,
    _owner("project_id", "projects", primary_key=True),
    _column("email", Text, primary_key=True),
    _column("role", Text),
)

words = _table(
    "words",
    _owner("project_id", "projects"),
    _column("word", Text),
    sa.UniqueConstraint("project_id", "word"),
)

# The ids of each review's words. PostgreSQL keeps them as a tsvector. Both databases have a
# full-text index on them, `search_index`, which only the migration can describe.
search = sa.Table(
    "search", metadata, _owner("review_id", "reviews", primary_key=True), _column("words", Text)
)
