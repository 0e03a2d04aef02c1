"""Every table. A change here needs a revision in migrations/."""

from sqlalchemy import Boolean, Column, Float, ForeignKey, Index, Integer, LargeBinary, MetaData, Table, Text, column

metadata = MetaData()


def _session_column(primary_key: bool = False) -> Column[int]:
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
    _session_column(primary_key=True),
    Column("name", Text, primary_key=True),
    Column("state", Text, nullable=False),
)

# One row for each event, silent or not.
decisions = Table(
    "decisions",
    metadata,
    Column("id", Integer, primary_key=True),
    _session_column(),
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
    Index("objections", "id", sqlite_where=column("rule") != ""),
    Index("objections_by_session", "session", sqlite_where=column("rule") != ""),
    sqlite_autoincrement=True,
)

# The answer that was given under a `work_id` or an `event_id`, or the cause of an alert that was sent.
replays = Table(
    "replays",
    metadata,
    _session_column(primary_key=True),
    Column("identity", Text, primary_key=True),
    Column("digest", Text, nullable=False),
    Column("answer", LargeBinary, nullable=False),
    Column("decision", Integer, nullable=False),
    sqlite_with_rowid=False,
)

# A stretch in which calls of the session ran. Those of one session and reign do not overlap.
spans = Table(
    "spans",
    metadata,
    _session_column(primary_key=True),
    Column("reign", Integer, primary_key=True),
    Column("began", Float, primary_key=True),
    Column("ended", Float, nullable=False),
    sqlite_with_rowid=False,
)

# A version of a file that a call named and wrote. It is known by its inode, so a rename keeps it.
claims = Table(
    "claims",
    metadata,
    _session_column(primary_key=True),
    Column("modified", Float, primary_key=True),
    Column("inode", Integer, primary_key=True),
    Index("claims_by_version", "modified", "inode"),
    sqlite_with_rowid=False,
)

earlier_versions = Table(
    "earlier_versions",
    metadata,
    _session_column(primary_key=True),
    Column("path", LargeBinary, primary_key=True),  # A file's name need not be UTF-8.
    Column("modified", Float, primary_key=True),
    Column("changed", Float, nullable=False),
    Column("inode", Integer, nullable=False),
    Column("standing", Integer, nullable=False),
    Column("head", Text, nullable=False),
    sqlite_with_rowid=False,
)

# One run of one check. It belongs to the code, so it outlives its session.
results = Table(
    "results",
    metadata,
    Column("id", Text, primary_key=True),
    Column("repository", Text, nullable=False),  # Its git folder, which its worktrees share, or a folder outside git.
    Column("version", Text, nullable=False),
    Column("session", Integer, nullable=False),
    Column("at", Float, nullable=False),
    Column("record", Text, nullable=False),  # A `Result`, as JSON.
    Index("results_by_repository", "repository", "at"),
    Index("results_by_version", "version"),
    Index("results_by_session", "session", "at"),
)

# A check that reports late. It outlives its session, and supervisor/late/watches.py keeps the rows few.
watches = Table(
    "watches",
    metadata,
    Column("id", Text, primary_key=True),
    Column("repository", Text, nullable=False),
    Column("at", Float, nullable=False),
    Column("record", Text, nullable=False),  # A `Watch`, as JSON.
)

work_spending = Table(
    "work_spending",
    metadata,
    _session_column(primary_key=True),
    Column("work", Integer, primary_key=True),
    Column("requests", Integer, nullable=False),
    Column("tokens", Integer, nullable=False),
)

day_spending = Table(
    "day_spending",
    metadata,
    Column("day", Text, primary_key=True),  # The daemon's local date.
    Column("requests", Integer, nullable=False),
    Column("tokens", Integer, nullable=False),
)

# A row for each endpoint whose last request failed.
outages = Table(
    "outages",
    metadata,
    Column("endpoint", Text, primary_key=True),
    Column("error", Text, nullable=False),
    Column("at", Float, nullable=False),
)


def _crew_table(name: str) -> Table:
    """Each row belongs to the session at the top of its tree, and holds one record as JSON."""
    return Table(
        name,
        metadata,
        Column("number", Integer, primary_key=True),  # The order of creation.
        Column("client", Text, nullable=False),
        Column("session_id", Text, nullable=False),
        Column("id", Text, nullable=False),
        Column("updated_at", Float, nullable=False),
        Column("running", Boolean, nullable=False),
        Column("record", Text, nullable=False),
        Index(f"{name}_by_key", "session_id", "client", "id", unique=True),
    )


crew_agents, crew_turns, crew_mail = map(_crew_table, ("crew_agents", "crew_turns", "crew_mail"))
