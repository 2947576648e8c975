"""What is particular to SQLite."""

import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any

import sqlalchemy as sa

READ, WRITE = "BEGIN", "BEGIN IMMEDIATE"

_PATIENCE = 60
"""Seconds that a writer waits for another."""

_PRAGMAS = (
    *("journal_mode=WAL", "foreign_keys=ON", "secure_delete=ON", "cache_size=-64000"),
    "temp_store=MEMORY",
    # Bulk work rewrites the same index pages over and over, and a checkpoint copies each once.
    "wal_autocheckpoint=12000",
)

_TROUBLES = {
    "SQLITE_FULL": "cannot grow, as the disk is full. Free some space and try again",
    "SQLITE_IOERR": "cannot be read or written. Check the disk and its free space",
    "SQLITE_READONLY": "is read-only. Change its permissions, or set RISROS_HOME",
    "SQLITE_CANTOPEN": "cannot be opened. Check its permissions, or set RISROS_HOME",
    "SQLITE_NOTADB": "is not a database. Restore it from a copy, or set RISROS_HOME",
    "SQLITE_CORRUPT": "is damaged. Restore it from a copy",
    "SQLITE_BUSY": "is locked by another program. Close that program and try again",
}


def engine(path: Path, common: dict[str, Any]) -> sa.Engine:
    url = sa.URL.create("sqlite", database=str(path))
    made = sa.create_engine(
        url, connect_args={"timeout": _PATIENCE, "isolation_level": None}, **common
    )
    sa.event.listen(made, "connect", _configure)
    return made


def _configure(connection: sqlite3.Connection, _: Any = None) -> None:
    for pragma in _PRAGMAS:
        connection.execute(f"PRAGMA {pragma}")


def hasten(engine: sa.Engine) -> None:
    """For a scratch database, which nobody else reads and which need not outlive a crash."""

    pragmas = "PRAGMA journal_mode=MEMORY; PRAGMA synchronous=OFF; PRAGMA cache_size=-200000"
    engine.dispose()
    sa.event.remove(engine, "connect", _configure)
    sa.event.listen(engine, "connect", lambda connection, _: connection.executescript(pragmas))


def trouble(error: sa.exc.DBAPIError) -> str | None:
    name = getattr(error.orig, "sqlite_errorname", "")
    return next((text for code, text in _TROUBLES.items() if name.startswith(code)), None)


def copy_aside(connection: sa.Connection, path: Path) -> None:
    live = connection.connection.driver_connection
    assert isinstance(live, sqlite3.Connection)
    with closing(sqlite3.connect(path)) as copy:
        live.backup(copy)


def delete_project(path: Path, key: str) -> None:
    """In a database of any format: all that a project has hangs on its row."""
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        _configure(connection)
        connection.execute("DELETE FROM projects WHERE key = ?", [key])


def empty_log(connection: sa.Connection) -> None:
    """Writers wait while this waits for readers, so it soon gives up. The log is then reused."""
    for pragma in ("busy_timeout=2000", "wal_checkpoint(TRUNCATE)", f"busy_timeout={_PATIENCE}000"):
        connection.exec_driver_sql(f"PRAGMA {pragma}")
