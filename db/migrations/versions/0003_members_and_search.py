"""People's roles, and the full-text index."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import TSVECTOR

revision = "0003"
down_revision = "0002"

_SQLITE_INDEX = (
    "CREATE VIRTUAL TABLE search_index USING fts5"
    "(words, content=search, content_rowid=review_id, detail=none, columnsize=0, tokenize=ascii)",
    "CREATE TRIGGER search_added AFTER INSERT ON search BEGIN "
    "INSERT INTO search_index (rowid, words) VALUES (new.review_id, new.words); END",
    "CREATE TRIGGER search_deleted AFTER DELETE ON search BEGIN INSERT INTO search_index "
    "(search_index, rowid, words) VALUES ('delete', old.review_id, old.words); END",
)
_POSTGRESQL_INDEX = ("CREATE INDEX search_index ON search USING gin (words)",)


def _owned(table: str, column: str, of: str) -> sa.ForeignKeyConstraint:
    name = op.f(f"fk_{table}_{column}")
    return sa.ForeignKeyConstraint([column], [f"{of}.id"], name=name, ondelete="CASCADE")


def upgrade() -> None:
    op.create_table(
        "members",
        sa.Column("project_id", sa.Integer(), nullable=False),
        sa.Column("email", sa.Text(), nullable=False),
        sa.Column("role", sa.Text(), nullable=False),
        _owned("members", "project_id", "projects"),
        sa.PrimaryKeyConstraint("project_id", "email", name=op.f("pk_members")),
    )
    op.add_column(
        "batches", sa.Column("indexed", sa.Boolean(), nullable=False, server_default=sa.false())
    )
    op.create_table(
        "words",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("project_id", sa.Integer(), nullable=False),
        sa.Column("word", sa.Text(), nullable=False),
        _owned("words", "project_id", "projects"),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_words")),
        sa.UniqueConstraint("project_id", "word", name=op.f("uq_words_project_id_word")),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "search",
        sa.Column("review_id", sa.Integer(), nullable=False),
        sa.Column("words", sa.Text().with_variant(TSVECTOR(), "postgresql"), nullable=False),
        _owned("search", "review_id", "reviews"),
        sa.PrimaryKeyConstraint("review_id", name=op.f("pk_search")),
    )
    for statement in _SQLITE_INDEX if op.get_bind().dialect.name == "sqlite" else _POSTGRESQL_INDEX:
        op.execute(statement)
    op.execute(
        "INSERT INTO jobs (project_id, kind, state, heartbeat) "
        "SELECT project_id, 'index', 'queued', 0 FROM batches WHERE project_id IS NOT NULL "
        "GROUP BY project_id HAVING sum(added) >= 10000"
    )
    op.drop_index("ix_mentions_review_id", "mentions")
    op.create_index("ix_mentions_of_review", "mentions", ["review_id", "polarity", "confidence"])
