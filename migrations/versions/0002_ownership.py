"""Ownership: when calls ran, what they wrote, and what they found there first."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def _table(name: str, key: dict[str, type], rest: dict[str, type]) -> None:
    op.create_table(
        name,
        sa.Column("session", sa.Integer, sa.ForeignKey("sessions.id", ondelete="CASCADE"), nullable=False),
        *(sa.Column(column, kind, nullable=False) for column, kind in (key | rest).items()),
        sa.PrimaryKeyConstraint("session", *key),
        sqlite_with_rowid=False,
    )


def upgrade() -> None:
    _table("spans", {"reign": sa.Integer, "began": sa.Float}, {"ended": sa.Float})
    _table("claims", {"modified": sa.Float, "inode": sa.Integer}, {})
    op.create_index("claims_by_version", "claims", ["modified", "inode"])
    _table(
        "earlier_versions",
        {"path": sa.LargeBinary, "modified": sa.Float},
        {"changed": sa.Float, "inode": sa.Integer, "standing": sa.Integer, "head": sa.Text},
    )
