"""The crew's agents, turns and mail."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    for table in ("crew_agents", "crew_turns", "crew_mail"):
        op.create_table(
            table,
            sa.Column("number", sa.Integer, primary_key=True),
            *(sa.Column(name, sa.Text, nullable=False) for name in ("client", "session_id", "id")),
            sa.Column("updated_at", sa.Float, nullable=False),
            sa.Column("running", sa.Boolean, nullable=False),
            sa.Column("record", sa.Text, nullable=False),
        )
        op.create_index(f"{table}_by_key", table, ["session_id", "client", "id"], unique=True)
