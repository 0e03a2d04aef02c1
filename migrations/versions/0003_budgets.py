"""Requests to decision models, by piece of work and by day, and the endpoints that are failing."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def _counts() -> list[sa.Column[int]]:
    return [sa.Column(name, sa.Integer, nullable=False) for name in ("requests", "tokens")]


def upgrade() -> None:
    op.create_table(
        "work_spending",
        sa.Column("session", sa.Integer, sa.ForeignKey("sessions.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("work", sa.Integer, primary_key=True),
        *_counts(),
    )
    op.create_table("day_spending", sa.Column("day", sa.Text, primary_key=True), *_counts())
    op.create_table(
        "outages",
        sa.Column("endpoint", sa.Text, primary_key=True),
        sa.Column("error", sa.Text, nullable=False),
        sa.Column("at", sa.Float, nullable=False),
    )
