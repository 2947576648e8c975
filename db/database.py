"""Opening the database, migrating it, and its transactions."""

import json
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from pathlib import Path

import sqlalchemy as sa
from filelock import FileLock

from core.errors import UserError
from db import postgresql, sqlite
from db.migrating import REVISION, revision_of, upgrade


class Database:
    """SQLite at `path`, or PostgreSQL at `url`. Copies made before migrating lie beside `path`."""

    def __init__(self, path: Path, url: str | None = None) -> None:
        self.path, self._kind = path, postgresql if url else sqlite
        self._turn = threading.Lock()
        common = {
            "json_serializer": partial(json.dumps, separators=(",", ":")),
            "max_overflow": -1,
            "hide_parameters": True,  # Errors and logs hold no review text.
        }
        self.engine = postgresql.engine(url, common) if url else sqlite.engine(path, common)
        with FileLock(f"{path}.lock"):
            self._migrate()

    def __str__(self) -> str:
        url = self.engine.url
        return (
            str(self.path)
            if self._kind is sqlite
            else f"{url.database} on {url.host or 'PostgreSQL'}"
        )

    def read(self) -> AbstractContextManager[sa.Connection]:
        """A consistent view that never waits for a writer."""
        return self._transaction(self._kind.READ)

    @contextmanager
    def write(self) -> Iterator[sa.Connection]:
        """All or nothing, and one at a time. Keep it short, since other writers wait for it."""
        # Threads queue here, since in SQLite each would sleep ever longer between tries.
        with self._turn, self._transaction(self._kind.WRITE) as connection:
            yield connection

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[sa.Connection]:
        try:
            with self.engine.begin() as connection:
                connection.exec_driver_sql(begin)
                yield connection
        except sa.exc.DBAPIError as error:
            if trouble := self._kind.trouble(error):
                raise UserError(f"The database {self} {trouble}.") from error
            raise

    def _migrate(self) -> None:
        with self.read() as connection:
            found = revision_of(connection)
            if found == REVISION:
                return
            if found and found > REVISION:
                raise UserError(f"{self} is from a newer Risros. Upgrade Risros to open it.")
            if found:
                copy = Path(f"{self.path}.{found}.backup")
                (unfinished := copy.with_suffix(".partial")).unlink(missing_ok=True)
                self._kind.copy_aside(connection, unfinished)
                unfinished.replace(copy)
        with self.write() as connection:
            upgrade(connection)

    def delete_from_copies(self, key: str) -> None:
        """Take a project out of the copies that were made before migrating."""
        for copy in self.path.parent.glob(f"{self.path.name}.*.backup"):
            sqlite.delete_project(copy, key)

    def empty_log(self) -> None:
        """The write-ahead log still holds what was deleted."""
        if self._kind is sqlite:
            with self.engine.connect() as connection:
                sqlite.empty_log(connection)
