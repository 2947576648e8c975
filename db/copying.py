"""Copying a whole project from one database into another, under new ids."""

import json
import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import sqlalchemy as sa

from core.progress import Progress
from core.projects import Project
from db import batches, bulk, search, tables
from db.database import Database
from db.scope import Scope

Columns = dict[str, Sequence[Any]]
"""Rows of a table, a column at a time."""
Adopt = Callable[[sa.Connection], Project]
"""Creates the new project, in the transaction that makes all of it visible."""

_CHUNK = 20_000
_OWNERS = {
    "batch_id": "batches",
    "review_id": "reviews",
    "sentence_id": "sentences",
    "annotation_id": "annotations",
    "topic_id": "topics",
}


def copy(
    source: sa.Connection,
    project: Project,
    target: Database,
    adopt: Adopt,
    progress: Progress,
) -> Project:
    """Like an import, it writes short transactions under hidden batches and publishes them last."""
    run = _Copy(source, target)
    try:
        run.reviews(project, progress)
        with target.write() as db:
            return run.publish(db, project, adopt(db))
    except BaseException:
        with target.write() as db:
            for batch in run.ids["batches"].values():
                batches.withdraw(db, batch)
        raise


class _Copy:
    def __init__(self, source: sa.Connection, target: Database) -> None:
        self._source, self._target = source, target
        self.ids: dict[str, dict[int, int]] = {table: {} for table in _OWNERS.values()}

    def reviews(self, project: Project, progress: Progress) -> None:
        t, scope = tables, Scope(self._source, project)
        own = sa.select(t.sentences.c.id).where(scope.owns(t.sentences))
        of_own = t.annotations.c.sentence_id.in_(own)
        parts = {
            t.batches: t.batches.c.project_id == project.id,
            t.reviews: scope.owns(t.reviews),
            t.sentences: scope.owns(t.sentences),
            t.annotations: of_own,
            t.predictions: scope.owns(t.predictions),
            t.mentions: scope.owns(t.mentions),
            t.flags: t.flags.c.sentence_id.in_(own),
            t.suspicions: t.suspicions.c.annotation_id.in_(
                sa.select(t.annotations.c.id).where(of_own)
            ),
        }
        # A key is one browser's receipt, or one relabelling's undo, in the project it came from.
        fixed: dict[sa.Table, dict[str, Any]] = {
            t.batches: {"project_id": None, "heartbeat": time.time(), "indexed": False},
            t.annotations: {"key": None},
        }
        for done, (table, condition) in enumerate(parts.items()):
            for rows in self._read(table, condition):
                progress(done / len(parts))
                with self._target.write() as db:
                    self._write(db, table, rows, fixed.get(table, {}))
                    for batch in self.ids["batches"].values():
                        batches.update(db, batch)

    def publish(self, db: sa.Connection, old: Project, new: Project) -> Project:
        db.execute(tables.versions.delete().filter_by(project_id=new.id))
        for table in (
            tables.versions,
            tables.topics,
            tables.terms,
            tables.lexicons,
            tables.members,
        ):
            for rows in self._read(table, table.c.project_id == old.id):
                if table is tables.versions:
                    rows["scores"] = list(map(self._scores, rows["scores"]))
                    rows["annotations"] = list(map(self._annotations, rows["annotations"]))
                self._write(db, table, rows, {"project_id": new.id})
        for batch in self.ids["batches"].values():
            batches.update(db, batch, project_id=new.id)
        search.index_if_due(db, new)
        return new

    def _read(self, table: sa.Table, condition: sa.ColumnElement[bool]) -> Iterator[Columns]:
        """With JSON as the text that it is stored as."""
        columns = (
            sa.cast(c, sa.Text).label(c.name) if isinstance(c.type, sa.JSON | tables.Targets) else c
            for c in table.c
        )
        query = sa.select(*columns).where(condition).order_by(*table.primary_key)
        for rows in self._source.execute(query.execution_options(yield_per=_CHUNK)).partitions():
            yield dict(zip(table.c.keys(), zip(*rows, strict=True), strict=True))

    def _write(
        self, db: sa.Connection, table: sa.Table, rows: Columns, fixed: dict[str, Any]
    ) -> None:
        old, count = rows.pop("id", ()), len(next(iter(rows.values())))
        for name in _OWNERS.keys() & rows.keys():
            renumbered = self.ids[_OWNERS[name]]
            rows[name] = [at and renumbered[at] for at in rows[name]]
        rows |= {name: [value] * count for name, value in fixed.items()}
        new = bulk.insert(db, table, list(rows), list(zip(*rows.values(), strict=True)))
        if table.name in self.ids:
            self.ids[table.name].update(zip(old, new, strict=True))

    def _renumbered(self, table: str, ids: list[int]) -> list[int]:
        return [self.ids[table][at] for at in ids if at in self.ids[table]]

    def _scores(self, stored: str | None) -> str:
        """A version's scores name the sentences that it got wrong."""
        if scores := json.loads(stored or "null"):
            wrong = scores["mistakes"]
            scores["mistakes"] = {
                kind: self._renumbered("sentences", wrong[kind]) for kind in wrong
            }
        return json.dumps(scores)

    def _annotations(self, stored: str) -> str:
        return json.dumps(self._renumbered("annotations", json.loads(stored)))
