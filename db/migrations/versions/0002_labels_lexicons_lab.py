"""Sentence labels, lexicons, tokens, and jobs that belong to no project."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    for table in ("sentences", "annotations", "predictions"):
        op.add_column(table, sa.Column("label", sa.Text()))
    for table in ("sentences", "predictions"):
        op.add_column(table, sa.Column("label_confidence", sa.Double()))
    with op.batch_alter_table("jobs", table_kwargs={"sqlite_autoincrement": True}) as jobs:
        jobs.alter_column("project_id", existing_type=sa.Integer(), nullable=True)
    op.create_table(
        "lexicons",
        sa.Column("project_id", sa.Integer(), nullable=False),
        sa.Column("entry", sa.Text(), nullable=False),
        sa.Column("polarity", sa.Text(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("updated", sa.Double(), nullable=False),
        sa.Column("strength", sa.Double()),
        sa.ForeignKeyConstraint(
            ["project_id"], ["projects.id"], name=op.f("fk_lexicons_project_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("project_id", "entry", name=op.f("pk_lexicons")),
    )
    op.create_table(
        "tokens",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("project_id", sa.Integer()),
        sa.Column("writes", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["project_id"], ["projects.id"], name=op.f("fk_tokens_project_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("name", name=op.f("pk_tokens")),
        sa.UniqueConstraint("digest", name=op.f("uq_tokens_digest")),
    )
    # The predictions go on showing while they are made again, with labels.
    op.execute("UPDATE predictions SET version = -1")
    op.execute("DELETE FROM jobs WHERE kind = 'predict'")
    op.execute(
        "INSERT INTO jobs (project_id, kind, state, heartbeat) "
        "SELECT id, 'predict', 'queued', 0 FROM projects"
    )
