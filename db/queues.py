"""Candidates for an annotator's next sentences."""

from collections.abc import Sequence

import sqlalchemy as sa

from core.projects import Project
from core.reviews import Status
from db.predictions import on_screen
from db.scope import Condition, Scope, among
from db.tables import annotations, flags, predictions, sentences, suspicions, views

_S, _A = sentences.c, annotations.c


def _hash(multiplier: int) -> sa.ColumnElement[int]:
    """A fixed shuffle of the sentences, spread evenly between 0 and 2 ** 32."""
    return sa.cast(_S.id, sa.BigInteger) * multiplier % 2**32


class Queues:
    """Each method gives sentence ids, best first."""

    def __init__(
        self, db: sa.Connection, scope: Scope, project: Project, author: str, size: int
    ) -> None:
        self._db, self._scope, self._author, self._size = db, scope, author, size
        others = views.c.author != author, views.c.page == "annotate"
        self._taken = on_screen(db, project, *others)
        self._is_shared = _hash(2_246_822_519) < int(project.preferences.overlap * 2**32)
        self._has_overlap = project.preferences.overlap > 0
        self._mine = (_A.sentence_id == _S.id, _A.author == author, ~_A.withdrawn)

    def in_order(self, *, predicted: bool = False) -> list[int]:
        return self._ids(_S.id, *self._free(predicted))

    def shuffled(self, *, predicted: bool = False) -> list[int]:
        return self._ids(_hash(2_654_435_761), *self._free(predicted))

    def doubtful(self, times: int) -> list[tuple[int, float]]:
        """`times` as many as asked for, each with the model's doubt."""
        p = predictions.c
        free = sa.exists().where(_S.id == p.sentence_id, *self._free(predicted=False))
        query = sa.select(p.sentence_id, p.doubt).where(self._scope.owns(predictions), free)
        query = query.order_by(p.doubt.desc()).limit(self._size * times)
        return [(sentence, doubt) for sentence, doubt in self._db.execute(query)]

    def shared(self) -> list[int]:
        """Those of the overlap that someone else has answered and this person has not."""
        if not self._has_overlap:
            return []
        return self._ids(_S.id, self._is_shared, _S.status == Status.REVIEWED, ~self._answered())

    def filtered(self, since: float) -> list[int]:
        return self._ids(_S.id, *self._scope.sentences(), ~self._answered(since))

    def skipped(self, since: float) -> list[int]:
        return self._ids(_S.id, _S.status == Status.SKIPPED, ~self._answered(since))

    def flagged(self, since: float) -> list[int]:
        return self._ids(_S.id, _S.id.in_(sa.select(flags.c.sentence_id)), ~self._answered(since))

    def disputed(self) -> list[int]:
        return self._ids(_S.id, _S.status == Status.REVIEWED, _S.disputed)

    def suspect(self) -> list[int]:
        """Those whose suspect annotation has had no second look."""
        later = annotations.alias()
        looked = sa.exists().where(later.c.sentence_id == _S.id, later.c.id > _A.id)
        query = sa.select(_S.id).select_from(suspicions.join(annotations).join(sentences))
        query = query.where(self._scope.owns(sentences), ~looked, suspicions.c.strength > 0)
        query = query.order_by(suspicions.c.strength.desc()).limit(self._size)
        return list(self._db.scalars(query))

    def latest(self) -> list[int]:
        """What this person answered last in the editor, newest first."""
        own = sa.exists().where(_S.id == _A.sentence_id, self._scope.owns(sentences))
        query = sa.select(_A.sentence_id).where(
            _A.author == self._author, _A.origin == "editor", own
        )
        return list(dict.fromkeys(self._db.scalars(query.order_by(_A.id.desc()).limit(20))))

    def _answered(self, since: float = 0) -> Condition:
        return sa.exists().where(*self._mine, _A.created >= since)

    def _free(self, predicted: bool) -> Sequence[Condition]:
        """Unreviewed, and on nobody else's screen unless everybody gets it."""
        free = [_S.status == Status.UNREVIEWED]
        if self._taken:
            free.append(self._is_shared | ~among(_S.id, self._taken))
        if predicted:
            free.append(sa.exists().where(predictions.c.sentence_id == _S.id))
        return free

    def _ids(self, order: sa.ColumnElement[int], *conditions: Condition) -> list[int]:
        query = sa.select(_S.id).where(self._scope.owns(sentences), *conditions)
        return list(self._db.scalars(query.order_by(order).limit(self._size)))
