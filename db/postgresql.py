"""What is particular to PostgreSQL."""

from pathlib import Path
from typing import Any

import sqlalchemy as sa

from core.errors import UserError
from db.migrating import revision_of, upgrade

READ = "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY"
# Writers take turns as they do in SQLite, so the same code is right on both.
WRITE = f"SELECT pg_advisory_xact_lock({int.from_bytes(b'risros')})"

_UNREACHABLE = "cannot be reached. Check that it runs, and RISROS_DATABASE_URL's user and password"
_TROUBLES = {
    "53100": "cannot grow, as its disk is full. Free some space and try again",
    "53300": "has too many connections. Raise its max_connections",
    "42501": "does not let this user create or change tables. Make the user its owner",
    "25006": "is read-only. Point RISROS_DATABASE_URL at the primary server",
    "08": _UNREACHABLE,
    "57P": _UNREACHABLE,
}


def engine(url: str, common: dict[str, Any]) -> sa.Engine:
    try:
        parsed = sa.make_url(url)
        if parsed.get_backend_name() not in ("postgresql", "postgres"):
            raise ValueError
        # Plans made for a nearly empty table would be kept while an import fills it.
        how = {"connect_timeout": 10, "prepare_threshold": None, "client_encoding": "utf8"}
        parsed = parsed.set(drivername="postgresql+psycopg")
        return sa.create_engine(
            parsed, paramstyle="format", pool_pre_ping=True, connect_args=how, **common
        )
    except ValueError, sa.exc.ArgumentError:
        raise UserError(
            "RISROS_DATABASE_URL is not PostgreSQL's. Write postgresql://USER:PASSWORD@HOST/NAME."
        ) from None
    except ImportError:
        raise UserError("PostgreSQL needs its driver: pip install 'psycopg[binary]'") from None


def trouble(error: sa.exc.DBAPIError) -> str | None:
    if state := getattr(error.orig, "sqlstate", None):
        return next((text for code, text in _TROUBLES.items() if state.startswith(code)), None)
    if isinstance(error, sa.exc.DataError):
        return "cannot hold the NUL character. Take it out of what you typed"
    return _UNREACHABLE if isinstance(error, sa.exc.OperationalError) else None


def copy_aside(connection: sa.Connection, path: Path) -> None:
    """Into an SQLite file of the same format, which Risros can open as its database."""
    engine = sa.create_engine(sa.URL.create("sqlite", database=str(path)), poolclass=sa.NullPool)
    with engine.begin() as copy:
        upgrade(copy, revision_of(connection) or "head")
        own = set(sa.inspect(connection).get_table_names()) - {"alembic_version"}
        (tables := sa.MetaData()).reflect(copy, only=lambda name, _: name in own)
        for table in tables.sorted_tables:
            rows = connection.execute(table.select().execution_options(yield_per=2_000))
            for chunk in rows.mappings().partitions():
                copy.execute(table.insert(), list(map(dict, chunk)))
