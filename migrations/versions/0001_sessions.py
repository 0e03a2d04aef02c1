"""Sessions, decisions and replay records."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def _session() -> sa.Column[int]:
    return sa.Column("session", sa.Integer, sa.ForeignKey("sessions.id", ondelete="CASCADE"), nullable=False)


def upgrade() -> None:
    op.create_table(
        "sessions",
        sa.Column("id", sa.Integer, primary_key=True),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("client", "session_id", "cwd")),
        *(sa.Column(name, sa.Text) for name in ("root", "parent_client", "parent_session_id")),
        *(sa.Column(name, sa.Float, nullable=False) for name in ("started_at", "seen_at", "expires_at")),
        sa.Column("ended", sa.Boolean, nullable=False),
        sa.Column("step", sa.Integer, nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_index("sessions_by_key", "sessions", ["session_id", "client"], unique=True)
    op.create_index("sessions_by_time", "sessions", ["seen_at"])
    op.create_table(
        "session_parts",
        _session(),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("name", "state")),
        sa.PrimaryKeyConstraint("session", "name"),
    )
    op.create_table(
        "decisions",
        sa.Column("id", sa.Integer, primary_key=True),
        _session(),
        sa.Column("at", sa.Float, nullable=False),
        sa.Column("step", sa.Integer, nullable=False),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("kind", "tool", "summary", "action", "rule", "reason")),
        sa.Column("detail", sa.Text, nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_index("decisions_by_session", "decisions", ["session"])
    op.create_index("objections", "decisions", ["id"], sqlite_where=sa.text("rule != ''"))
    op.create_index("objections_by_session", "decisions", ["session"], sqlite_where=sa.text("rule != ''"))
    op.create_table(
        "replays",
        _session(),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("identity", "digest")),
        sa.Column("answer", sa.LargeBinary, nullable=False),
        sa.Column("decision", sa.Integer, nullable=False),
        sa.PrimaryKeyConstraint("session", "identity"),
        sqlite_with_rowid=False,
    )
