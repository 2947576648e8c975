"""Reading a project's reviews, and counting them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import sqlalchemy as sa

from core.progress import Progress
from core.reviews import Review, Sentence, Status
from core.spans import Polarity, Target
from core.standing import standing
from db import bulk
from db.scope import Scope, among
from db.shown import histories
from db.tables import mentions, reviews, sentences

_STATUSES = {status.value: status for status in Status}
_POLARITIES = {polarity.value: polarity for polarity in Polarity}


@dataclass(frozen=True)
class Facets:
    """What there is to filter by."""

    columns: list[str]
    languages: list[str]
    dates: tuple[str, str] | None
    ratings: tuple[float, float] | None


def count(db: sa.Connection, scope: Scope) -> int:
    return db.scalar(sa.select(sa.func.count()).select_from(reviews).where(*scope.reviews())) or 0


def ids(db: sa.Connection, scope: Scope, offset: int = 0, limit: int | None = None) -> list[int]:
    query = sa.select(reviews.c.id).where(*scope.reviews()).order_by(reviews.c.id)
    return list(db.scalars(query.offset(offset).limit(limit)))


def stream(db: sa.Connection, scope: Scope, progress: Progress) -> Iterator[Review]:
    """Every matching review, in the order loaded."""
    chosen = ids(db, scope)
    for at in range(0, len(chosen), 1_000):
        progress(at / len(chosen))
        yield from load(db, scope, chosen[at : at + 1_000]).values()


def load(db: sa.Connection, scope: Scope, review_ids: Sequence[int]) -> dict[int, Review]:
    m, s, r = mentions.c, sentences.c, reviews.c
    cuts = sa.select(s.review_id, s.id, s.start, s.end, s.status, s.label, s.label_confidence)
    found = bulk.rows(db, cuts.where(among(s.review_id, review_ids)).order_by(s.review_id, s.start))
    targets = defaultdict(list)
    shown = sa.select(m.sentence_id, m.start, m.end, m.polarity, m.confidence)
    shown = shown.where(among(m.sentence_id, [row[1] for row in found]))
    for sentence, start, end, polarity, confidence in bulk.rows(
        db, shown.order_by(m.sentence_id, m.start)
    ):
        targets[sentence].append(Target(start, end, _POLARITIES[polarity], confidence))
    history = histories(db, among(s.review_id, review_ids))
    parts = defaultdict(list)
    for review, sentence, start, end, status, label, sure in found:
        answers = standing(history[sentence]).rivals if sentence in history else ()
        own = tuple(targets.get(sentence, ()))
        parts[review].append(Sentence(start, end, _STATUSES[status], own, answers, label, sure))
    whole = sa.select(r.id, r.batch_id, r.text, r.cells, r.date, r.rating, r.language)
    rows = db.execute(whole.where(among(r.id, review_ids)).order_by(r.id)).all()
    return {
        review: Review(
            text, tuple(parts[review]), dict(zip(scope.headers[batch], cells, strict=False)), *about
        )
        for review, batch, text, cells, *about in rows
    }


def sentence_bounds(
    db: sa.Connection, review_ids: Sequence[int]
) -> dict[int, list[tuple[int, int, int]]]:
    """The id, start and end of each review's sentences."""
    s = sentences.c
    query = sa.select(s.review_id, s.id, s.start, s.end).where(among(s.review_id, review_ids))
    found = defaultdict(list)
    for review, sentence, start, end in db.execute(query.order_by(s.start)):
        found[review].append((sentence, start, end))
    return found


def delete(db: sa.Connection, scope: Scope, review: int) -> None:
    db.execute(reviews.delete().where(reviews.c.id == review, scope.owns(reviews)))


def sentence_count(db: sa.Connection, scope: Scope, status: Status | None = None) -> int:
    query = sa.select(sa.func.count()).where(scope.owns(sentences))
    return db.scalar(query.where(sentences.c.status == status) if status else query) or 0


def facets(db: sa.Connection, scope: Scope) -> Facets:
    r, f = reviews.c, sa.func
    query = sa.select(r.language, f.min(r.date), f.max(r.date), f.min(r.rating), f.max(r.rating))
    query = query.where(scope.owns(reviews)).group_by(r.language).order_by(f.count().desc())
    rows = db.execute(query).all()
    dates = [date for row in rows for date in row[1:3] if date]
    ratings = [rating for row in rows for rating in row[3:] if rating is not None]
    return Facets(
        scope.columns,
        [row[0] for row in rows if row[0]],
        (min(dates), max(dates)) if dates else None,
        (min(ratings), max(ratings)) if ratings else None,
    )


def commonest_values(db: sa.Connection, scope: Scope, column: str, limit: int) -> dict[str, int]:
    cells = sa.select(scope.cell(column).label("value")).where(scope.owns(reviews)).subquery()
    query = sa.select(cells.c.value, sa.func.count()).where(cells.c.value != "")
    query = query.group_by(cells.c.value).order_by(sa.func.count().desc(), cells.c.value)
    return dict(db.execute(query.limit(limit)).all())


def commonest_terms(db: sa.Connection, scope: Scope, limit: int | None = None) -> dict[str, int]:
    query = sa.select(mentions.c.term, sa.func.count()).where(scope.owns(mentions))
    query = query.group_by(mentions.c.term).order_by(sa.func.count().desc(), mentions.c.term)
    return dict(db.execute(query.limit(limit)).all())


def term_languages(db: sa.Connection, scope: Scope) -> dict[str, str]:
    """The language in which each term is commonest."""
    pair = mentions.c.term, reviews.c.language
    query = sa.select(*pair).join_from(mentions, reviews, mentions.c.review_id == reviews.c.id)
    query = query.where(scope.owns(mentions), reviews.c.language.is_not(None)).group_by(*pair)
    return dict(db.execute(query.order_by(sa.func.count())).all())
