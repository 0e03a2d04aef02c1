"""The tables of sessions, decisions and replay records. A change here needs a revision in migrations/."""

from sqlalchemy import Boolean, Column, Float, ForeignKey, Index, Integer, LargeBinary, MetaData, Table, Text, text

metadata = MetaData()


def session_column(primary_key: bool = False) -> Column[int]:
    """Ties a row to its session, so that it is freed when the session expires."""
    owner = ForeignKey("sessions.id", ondelete="CASCADE")
    return Column("session", Integer, owner, nullable=False, primary_key=primary_key)


sessions = Table(
    "sessions",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("client", Text, nullable=False),
    Column("session_id", Text, nullable=False),
    Column("cwd", Text, nullable=False),
    Column("root", Text),
    Column("parent_client", Text),
    Column("parent_session_id", Text),
    Column("started_at", Float, nullable=False),
    Column("seen_at", Float, nullable=False),
    Column("expires_at", Float, nullable=False),
    Column("ended", Boolean, nullable=False),
    Column("step", Integer, nullable=False),
    Index("sessions_by_key", "session_id", "client", unique=True),
    Index("sessions_by_time", "seen_at"),
    sqlite_autoincrement=True,
)

# One row for each nested model of `Session`.
session_parts = Table(
    "session_parts",
    metadata,
    session_column(primary_key=True),
    Column("name", Text, primary_key=True),
    Column("state", Text, nullable=False),
)

# One row for each event, silent or not.
decisions = Table(
    "decisions",
    metadata,
    Column("id", Integer, primary_key=True),
    session_column(),
    Column("at", Float, nullable=False),
    Column("step", Integer, nullable=False),
    Column("kind", Text, nullable=False),  # The `kind` of the event.
    Column("tool", Text, nullable=False),
    Column("summary", Text, nullable=False),  # The prompt, call or final message, shortened.
    Column("action", Text, nullable=False),
    Column("rule", Text, nullable=False),  # Also set when observe mode withheld the action.
    Column("reason", Text, nullable=False),
    Column("detail", Text, nullable=False),  # A `Detail`, as JSON.
    Index("decisions_by_session", "session"),
    # Silent events never touch these two.
    Index("objections", "id", sqlite_where=text("rule != ''")),
    Index("objections_by_session", "session", sqlite_where=text("rule != ''")),
    sqlite_autoincrement=True,
)

# The answer that was given under a `work_id` or an `event_id`.
replays = Table(
    "replays",
    metadata,
    session_column(primary_key=True),
    Column("identity", Text, primary_key=True),
    Column("digest", Text, nullable=False),
    Column("answer", LargeBinary, nullable=False),
    Column("decision", Integer, nullable=False),
    sqlite_with_rowid=False,
)
