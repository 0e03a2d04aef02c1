"""The results of checks, which each session's ledger held until now."""

import json
import posixpath
from collections.abc import Collection, Iterator
from typing import Any

import sqlalchemy as sa
from alembic import op

from foreman_daemon.core.text import digest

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
    began, reported = _latest_jobs(parts), _latest("finish", "allow", "inject_context")
    called = _latest("result")
    for session, root, cwd, state in connection.execute(ledgers).all():
        ledger, top = json.loads(state), root or cwd
        latest = ledger.pop("results", {})
        old = ledger.pop("set_aside", None) or latest  # During a stash, the latest are of the old code.
        changed = {posixpath.join(top, path): edit for path, edit in old.get("changed", {}).items()}
        ledger["edits"] = {
            path: ["1", "", "1" if at < began.get(session, 0) else "", step, at, at]
            for path, (step, at, *_) in changed.items()
        }
        ledger["shown"] = ledger["told"] = _no_news(old, ledger.get("old", ()))
        ledger["reported_at"] = reported.get(session, 0)
        _note_doubts(ledger, old, called.get(session, 0))
        found = [*_runs(old), *map(_check, ledger.pop("checks", ()))]
        for number, result in enumerate(sorted(found, key=lambda each: each["at"])):
            version = "" if result["status"] == "failed" else NOT_TAKEN
            edits = {path: "1" for path, edit in changed.items() if edit[1] <= result["at"]}
            record = json.dumps(result | {"session": session, "root": top, "edits": edits, "version": {"id": version}})
            row = {"id": f"{session}.{number}", "session": session, "at": result["at"], "version": version}
            connection.execute(
                results.insert().values(repository=f"{root}/.git" if root else cwd, record=record, **row)
            )
            if result["kind"] == "tests" and not result["scratch"]:
                ledger["last_run"] = [result["status"], result["faults"], result["at"]]
        connection.execute(parts.update().where(is_ledger, parts.c.session == session).values(state=json.dumps(ledger)))


def _latest_jobs(parts: sa.TableClause) -> dict[int, float]:
    """When each session's began."""
    jobs = op.get_bind().execute(sa.select(parts.c.session, parts.c.state).where(parts.c.name == "job"))
    return {session: json.loads(state).get("started_at", 0) for session, state in jobs}


def _latest(kind: str, *actions: str) -> dict[int, float]:
    """The time of each session's last such decision."""
    decisions = sa.table("decisions", *map(sa.column, ("session", "at", "kind", "action"))).c
    found = sa.select(decisions.session, sa.func.max(decisions.at)).where(decisions.kind == kind)
    found = found.where(decisions.action.in_(actions)) if actions else found
    return dict(op.get_bind().execute(found.group_by(decisions.session)).all())


def _no_news(old: Json, older: Collection[str]) -> list[str]:
    """The keys of the failures that the user has been told of, or that are older than the job."""
    named = ((each, (posixpath.basename(each["file"]), each["name"])) for each in old.get("failures", ()))
    return [digest(*name)[:8] for each, name in named if each["told"] or digest(*name, each["among"])[:8] in older]


def _note_doubts(ledger: Json, old: Json, called_at: float) -> None:
    """What was not recorded may have happened: 1.0 followed only tests, and neither a run that is still under way."""
    ledger.setdefault("deeds", {"ran_at": called_at, "unseen_at": called_at})
    unread = [run["at"] for run in [old.get("checked")] if run and not _was_read(run)]
    ledger["maybe_tested_at"] = called_at if ledger.get("pending") or ledger.get("awaited") else max(unread, default=0)


def _was_read(run: Json) -> bool:
    return run.get("source") not in ("agent", "doubt")


def _runs(old: Json) -> Iterator[Json]:
    """A failed run whose failures were all cleared says nothing any more."""
    runs = {(run["at"], run["command"]): run for run in [*old.get("history", ()), *old.get("runs", ())]}
    for run in filter(_was_read, runs.values()):
        of_step = (each for each in old["failures"] if (each["step"], each.get("by")) == (run["step"], run.get("by")))
        failures = [] if run["outcome"] == "passed" else list(of_step)
        if failures or run["outcome"] != "failed":
            yield {
                **_attempt(run),
                "kind": "tests",
                "scope": run["selection"],
                "passed": run.get("passed"),
                "deselected": run.get("deselected", 0),
                "faults": [[each["file"], each["name"], True] for each in failures if each["file"] or each["name"]],
                "scratch": any(each["scratch"] for each in failures),
            }


def _check(check: Json) -> Json:
    complaints = check["complaints"] if check["outcome"] == "failed" else ()
    return {
        **_attempt(check),
        **{name: check[name] for name in ("kind", "tool", "missing", "in_build")},
        "is_task": not check["language"],
        "scope": {name: check[name] for name in ("language", "targets")},
        "faults": [[file, ": ".join(filter(None, said)), False] for file, *said in complaints],
    }


def _attempt(old: Json) -> Json:
    source = "trial" if old.get("in_trial") else "agent"
    return {**{name: old[name] for name in ("command", "step", "at")}, "status": old["outcome"], "source": source}
