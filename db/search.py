"""Searching the reviews, and the full-text index that makes it fast in a large project.

A search finds any stretch of text. It is first looked for in the project's words, which are few,
and the index then gives the reviews that have those words. It holds each word by its number.
"""

import re
from collections.abc import Sequence
from typing import Any

import sqlalchemy as sa

from core import searching
from core.projects import Project
from db import bulk, jobs
from db.tables import batches, reviews, search, words

WORTH_INDEXING = 10_000
"""Fewer reviews are read through faster than a key is pressed."""
_MOST_WORDS = 400

Condition = sa.ColumnElement[bool]


def finds(db: sa.Connection, text: sa.ColumnElement[str], wanted: str) -> Condition:
    if wanted.lower() == wanted.upper() or (wanted.isascii() and db.dialect.name == "sqlite"):
        return text.contains(wanted, autoescape=True)
    if wanted.isascii():
        return text.icontains(wanted, autoescape=True)
    # SQLite knows the case of ASCII letters only, and so does PostgreSQL in the C locale.
    cases = ({letter, letter.lower(), letter.upper()} for letter in wanted)
    either = (f"(?:{'|'.join(map(re.escape, sorted(case)))})" for case in cases)
    return text.regexp_match("(?i)" + "".join(either))


def matching(db: sa.Connection, project: Project, wanted: str) -> list[Condition]:
    """On `reviews`. The index changes how fast, never what, it finds."""
    read, own = finds(db, reviews.c.text, wanted), batches.c.project_id == project.id
    if not db.scalar(sa.select(sa.exists().where(own, batches.c.indexed))):
        return [read]
    sought = searching.sought_words(wanted)
    numbers = [_numbers(db, project, word) for word in sought]
    if not (rare := [found or [0] for found in numbers if len(found) <= _MOST_WORDS]):
        return [read]
    hits: Any = _having(db, rare)
    checks = [] if sought == [wanted.lower()] else [read]
    if waiting := unindexed(db, project):
        hits = hits.union_all(
            sa.select(reviews.c.id).where(reviews.c.batch_id.in_(waiting)).correlate(None)
        )
        checks = checks or [reviews.c.batch_id.not_in(waiting) | read]
    return [reviews.c.id.in_(hits), *checks]


def _numbers(db: sa.Connection, project: Project, word: str) -> Sequence[int]:
    has = words.c.word.contains(word, autoescape=True)
    query = sa.select(words.c.id).filter_by(project_id=project.id).limit(_MOST_WORDS + 1)
    return db.scalars(
        query.where(words.c.word == word if searching.is_unspaced(word) else has)
    ).all()


def _having(db: sa.Connection, groups: Sequence[Sequence[int]]) -> sa.Select[int]:
    """The reviews with a word of each group."""
    either, both = (" OR ", " AND ") if db.dialect.name == "sqlite" else ("|", "&")
    query = both.join(f"({either.join(map(str, group))})" for group in groups)
    if db.dialect.name == "sqlite":
        index = sa.table("search_index", sa.column("rowid", sa.Integer), sa.column("search_index"))
        return sa.select(index.c.rowid).where(index.c.search_index.match(query))
    from sqlalchemy.dialects.postgresql import TSQUERY

    return sa.select(search.c.review_id).where(search.c.words.op("@@")(sa.cast(query, TSQUERY)))


def unindexed(db: sa.Connection, project: Project) -> list[int]:
    """The batches that a search must read through."""
    query = sa.select(batches.c.id).filter_by(project_id=project.id, indexed=False)
    return list(db.scalars(query.where(batches.c.added > 0)))


def index_if_due(db: sa.Connection, project: Project) -> None:
    waiting = sa.select(sa.func.sum(batches.c.added)).filter_by(
        project_id=project.id, indexed=False
    )
    if (db.scalar(waiting) or 0) >= WORTH_INDEXING:
        jobs.add(db, project, "index")


def reset(db: sa.Connection, project: Project) -> None:
    """Forget the project's words, some of which were those of an import that is undone."""
    jobs.cancel(db, project, "index")
    db.execute(words.delete().filter_by(project_id=project.id))
    db.execute(batches.update().filter_by(project_id=project.id).values(indexed=False))
    index_if_due(db, project)


def numbered_words(db: sa.Connection, project: Project) -> dict[str, str]:
    query = sa.select(words.c.word, words.c.id).filter_by(project_id=project.id)
    return {word: str(number) for word, number in db.execute(query)}


def texts_after(db: sa.Connection, batch: int, last: int, limit: int) -> dict[int, str]:
    query = sa.select(reviews.c.id, reviews.c.text).filter_by(batch_id=batch)
    return dict(db.execute(query.where(reviews.c.id > last).order_by("id").limit(limit)).all())


def add(
    db: sa.Connection, project: Project, found: dict[int, set[str]], numbers: dict[str, str]
) -> None:
    """Index these reviews by these words. `numbers` has the project's words, and gets the new."""
    if new := list(set().union(*found.values()).difference(numbers)):
        ids = bulk.insert(db, words, ("project_id", "word"), [(project.id, word) for word in new])
        numbers.update(zip(new, map(str, ids), strict=True))
    alive = db.scalars(sa.select(reviews.c.id).where(reviews.c.id.in_(found))).all()
    db.execute(search.delete().where(search.c.review_id.in_(found)))
    if rows := [(at, " ".join(map(numbers.__getitem__, found[at]))) for at in alive]:
        bulk.insert(db, search, ("review_id", "words"), rows)
