"""Reading and inserting many rows at once."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

import sqlalchemy as sa

_ROWS = 250


def rows(db: sa.Connection, query: sa.Select[*tuple[Any, ...]]) -> Sequence[Any]:
    """The driver's own tuples, which load three times as fast as SQLAlchemy's rows."""
    with db.execute(query) as result:
        assert result.cursor
        return result.cursor.fetchall()


def insert(
    db: sa.Connection, table: sa.Table, names: Sequence[str], rows: Sequence[tuple[Any, ...]]
) -> range:
    """Insert through the driver, which is three times as fast, and return any new ids.

    The names are in the table's order, and JSON comes as text.
    """
    if db.dialect.name == "postgresql":
        _copy(db, table, names, rows)
    else:
        _insert(db, table, names, rows)
    if "id" not in table.c:
        return range(0)
    # One writer at a time, so the ids are consecutive.
    last = db.scalar(sa.select(sa.func.max(table.c.id))) or 0
    return range(last - len(rows) + 1, last + 1)


def _insert(
    db: sa.Connection, table: sa.Table, names: Sequence[str], rows: Sequence[tuple[Any, ...]]
) -> None:
    """Many rows to a statement, which opens each index once for all of them."""
    statement = table.insert().inline().compile(db, column_keys=list(names))
    assert statement.positiontup == list(names)
    another = f", ({', '.join('?' * len(names))})"
    for at in range(0, len(rows), _ROWS):
        part = rows[at : at + _ROWS]
        db.exec_driver_sql(f"{statement}{another * (len(part) - 1)}", (*chain.from_iterable(part),))


def _copy(
    db: sa.Connection, table: sa.Table, names: Sequence[str], rows: Sequence[tuple[Any, ...]]
) -> None:
    import psycopg

    quoted = ", ".join(map(db.dialect.identifier_preparer.quote, names))
    cursor: Any = db.connection.cursor()
    try:
        with cursor, cursor.copy(f"COPY {table.name} ({quoted}) FROM STDIN") as copy:
            for row in rows:
                copy.write_row(tuple(map(_without_nul, row)))
    except psycopg.Error as error:
        raise sa.exc.DBAPIError.instance(None, None, error, psycopg.Error) from error


def _without_nul(value: Any) -> Any:
    """PostgreSQL cannot hold it. One character takes its place, so offsets hold."""
    return value.replace("\0", "\ufffd") if isinstance(value, str) else value
