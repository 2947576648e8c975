"""The database's format, and bringing it up to date."""

from pathlib import Path

import sqlalchemy as sa

REVISION = "0003"
"""The newest migration. Knowing it spares most starts the import of Alembic."""


def revision_of(connection: sa.Connection) -> str | None:
    if not sa.inspect(connection).has_table("alembic_version"):
        return None
    return connection.scalar(sa.select(sa.table("alembic_version", sa.column("version_num"))))


def upgrade(connection: sa.Connection, revision: str = "head") -> None:
    from alembic import command, config

    settings = config.Config(attributes={"connection": connection})
    folder = str(Path(__file__).parent / "migrations")
    settings.set_main_option("script_location", folder.replace("%", "%%"))
    command.upgrade(settings, revision)
