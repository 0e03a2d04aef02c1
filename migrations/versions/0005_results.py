"""The results of checks, which each session's ledger held until now."""

import json
from collections.abc import Iterator
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

Json = dict[str, Any]
NOT_TAKEN = "-"  # A pass of unknown code verifies nothing. A failure stands until a run clears it, as it did.


def upgrade() -> None:
    results = op.create_table(
        "results",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("repository", sa.Text, nullable=False),
        sa.Column("version", sa.Text, nullable=False),
        sa.Column("session", sa.Integer, nullable=False),
        sa.Column("at", sa.Float, nullable=False),
        sa.Column("record", sa.Text, nullable=False),
    )
    op.create_index("results_by_repository", "results", ["repository", "at"])
    op.create_index("results_by_version", "results", ["version"])
    op.create_index("results_by_session", "results", ["session", "at"])
    sessions = sa.table("sessions", *map(sa.column, ("id", "root", "cwd")))
    parts = sa.table("session_parts", *map(sa.column, ("session", "name", "state")))
    is_ledger, connection = parts.c.name == "ledger", op.get_bind()
    ledgers = sa.select(sessions, parts.c.state).where(is_ledger, parts.c.session == sessions.c.id)
    for session, root, cwd, state in connection.execute(ledgers).all():
        ledger, top = json.loads(state), root or cwd
        changed = {_absolute(top, path): edit for path, edit in ledger.get("results", {}).get("changed", {}).items()}
        ledger["edits"] = {path: ["1", "", "", step, at, at] for path, (step, at, *_) in changed.items()}
        for number, result in enumerate(sorted(_results(ledger), key=lambda each: each["at"])):
            result["edits"] = {path: "1" for path, edit in changed.items() if edit[1] <= result["at"]}
            result["version"] = {"id": "" if result["status"] == "failed" else NOT_TAKEN}
            row = {
                "id": f"{session}.{number}",
                "session": session,
                "at": result["at"],
                "version": result["version"]["id"],
            }
            record = json.dumps(result | {"session": session, "root": top})
            connection.execute(
                results.insert().values(repository=f"{root}/.git" if root else cwd, record=record, **row)
            )
            if result["kind"] == "tests" and not result["scratch"]:
                ledger["last_run"] = [result["status"], result["faults"], result["at"]]
        connection.execute(parts.update().where(is_ledger, parts.c.session == session).values(state=json.dumps(ledger)))


def _absolute(top: str, path: str) -> str:
    return path if path.startswith("/") else f"{top}/{path}"


def _results(ledger: Json) -> Iterator[Json]:
    """A failed run whose failures were all cleared says nothing any more."""
    old = ledger.pop("results", {})
    for run in old.get("runs", ()):
        failures = [each for each in old.get("failures", ()) if each["step"] == run["step"]]
        if failures or run["outcome"] != "failed":
            yield {
                **{name: run[name] for name in ("command", "step", "at")},
                "kind": "tests",
                "status": run["outcome"],
                "scope": run["selection"],
                "faults": [[each["file"], each["name"], True] for each in failures if each["file"] or each["name"]],
                "scratch": any(each["scratch"] for each in failures),
            }
    for check in ledger.pop("checks", ()):
        yield {**{name: check[name] for name in ("kind", "tool", "command", "step", "at")}, "status": check["outcome"]}
