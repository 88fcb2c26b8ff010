"""Create the jobs and their parts."""

from alembic import op
from sqlalchemy import Boolean, Column, Double, ForeignKey, Integer, LargeBinary, String

revision = "1"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "jobs",
        Column("id", String, primary_key=True),
        Column("kind", String, nullable=False),
        Column("state", String, nullable=False),
        Column("corpus_name", String, nullable=False),
        Column("corpus_version", String, nullable=False),
        Column("key", String, unique=True),
        Column("fingerprint", String, nullable=False),
        Column("request_id", String, nullable=False),
        Column("created_at", Double, nullable=False),
        Column("ended_at", Double, index=True),
        Column("problem", LargeBinary),
    )
    op.create_table(
        "parts",
        Column("job_id", String, ForeignKey("jobs.id", ondelete="CASCADE"), primary_key=True),
        Column("number", Integer, primary_key=True),
        Column("task", String, nullable=False),
        Column("queue", String, nullable=False),
        Column("is_analysis", Boolean, nullable=False),
        Column("state", String, nullable=False),
        Column("attempts", Integer, nullable=False),
        Column("due_at", Double, nullable=False),
        Column("problem", LargeBinary),
        Column("request", LargeBinary, nullable=False),
        Column("result", LargeBinary),
    )
    op.create_index("ix_parts_state_due_at", "parts", ["state", "due_at"])
