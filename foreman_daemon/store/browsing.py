"""The queries behind `status`, `log` and `explain`. An expired session is gone, though its rows may still be there."""

import asyncio
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from sqlalchemy import ColumnElement, Select, case, exists, func, literal_column, select

from foreman_daemon.core.clock import steady_time
from foreman_daemon.core.record import Detail
from foreman_daemon.core.session import Session
from foreman_daemon.core.verdict import Action
from foreman_daemon.store.database import Database, Row
from foreman_daemon.store.sessions import session_from
from foreman_daemon.store.tables import decisions, session_parts, sessions
from foreman_daemon.store.views import Decision, DecisionFilter, LastObjection

LAST_ID = 2**63 - 1
_SHOWN_PARTS = ("job", "work", "ledger")


def _detail(path: str) -> ColumnElement[Any]:
    return func.json_extract(decisions.c.detail, f"$.{path}")


def _meant() -> ColumnElement[Any]:
    return func.coalesce(_detail("withheld"), decisions.c.action)


def _has_rule() -> ColumnElement[bool]:
    return decisions.c.rule != literal_column("''")  # As a literal, it matches the condition of the partial indexes.


def _is_objection() -> ColumnElement[bool]:
    """Context that goes with a prompt has a rule too, but objects to nothing."""
    return _has_rule() & ((decisions.c.kind != "prompt") | (_meant() != Action.STEER.value))


def _alive() -> ColumnElement[bool]:
    return sessions.c.expires_at > steady_time()


def _named(name: str, client: str, exact: bool = False) -> Iterator[ColumnElement[bool]]:
    """The sessions with this id or, when there is none, those whose id starts with it."""
    if client:
        yield sessions.c.client == client.lower()
    if exact:
        yield sessions.c.session_id == name
    elif name:
        same = sessions.alias()
        last = case((exists().where(same.c.session_id == name), name), else_=f"{name}\U0010ffff")
        yield sessions.c.session_id.between(name, last)


async def count_sessions(database: Database, name: str = "", client: str = "") -> int:
    counted = select(func.count()).select_from(sessions).where(_alive(), *_named(name, client))
    return int((await database.browse(counted))[0][0])


async def recent_sessions(
    database: Database, limit: int, offset: int = 0, name: str = "", client: str = "", exact: bool = False
) -> list[Session]:
    """The most recently seen first, with only the parts that are shown."""
    chosen = select(sessions).where(_alive(), *_named(name, client, exact))
    ordered = chosen.order_by(sessions.c.seen_at.desc(), sessions.c.id.desc())
    rows = await database.browse(ordered.limit(limit).offset(offset))
    theirs = session_parts.c.session.in_([row["id"] for row in rows])
    parts: dict[int, dict[str, str]] = defaultdict(dict)
    for part in await database.browse(select(session_parts).where(theirs, session_parts.c.name.in_(_SHOWN_PARTS))):
        parts[part["session"]][part["name"]] = part["state"]
    return await asyncio.to_thread(lambda: [session_from(row, parts[row["id"]]) for row in rows])


async def last_objections(database: Database, session_rows: Sequence[int]) -> dict[int, LastObjection]:
    theirs = select(decisions.c.id).where(decisions.c.session == sessions.c.id, _is_objection()).correlate(sessions)
    latest = select(theirs.order_by(decisions.c.id.desc()).limit(1).scalar_subquery()).where(
        sessions.c.id.in_(session_rows)
    )
    found = select(
        *decisions.c["id", "session", "at", "kind", "action", "rule"],
        func.coalesce(_detail("withheld"), "").label("withheld"),
        func.coalesce(_detail("findings[0].seen"), "").label("seen"),
    ).where(decisions.c.id.in_(latest))
    return {row["session"]: LastObjection(**_fields(row)) for row in await database.browse(found)}


async def decisions_before(database: Database, selection: DecisionFilter, before: int, limit: int) -> list[Decision]:
    """The newest first."""
    chosen = _selected(selection).where(decisions.c.id < before)
    return await _decisions(database, chosen.order_by(decisions.c.id.desc()).limit(limit))


async def decisions_between(
    database: Database, selection: DecisionFilter, first: int, last: int, limit: int = 1
) -> list[Decision]:
    """The oldest first."""
    chosen = _selected(selection).where(decisions.c.id.between(first, last))
    return await _decisions(database, chosen.order_by(decisions.c.id).limit(limit))


def _selected(selection: DecisionFilter) -> Select[Any]:
    columns = (decisions, sessions.c.client, sessions.c.session_id, _is_objection().label("objection"))
    return select(*columns).join_from(decisions, sessions).where(_alive(), *_conditions(selection))


def _conditions(selection: DecisionFilter) -> Iterator[ColumnElement[bool]]:
    yield from _named(selection.session, selection.client)
    if selection.objections:
        yield _is_objection()
    if selection.rule:
        findings = func.json_each(decisions.c.detail, "$.findings").table_valued("value")
        yield _has_rule() & exists().where(func.json_extract(findings.c.value, "$.rule") == selection.rule)
    if selection.action is Action.ALLOW:
        yield decisions.c.action == Action.ALLOW.value
    elif selection.action:
        yield _has_rule() & (_meant() == selection.action.value)
    if selection.since is not None:
        yield decisions.c.at >= selection.since
    if selection.until is not None:
        yield decisions.c.at <= selection.until
    if selection.brief:
        told = func.coalesce(_detail("output"), _detail("run"), func.nullif(_detail("exit_code"), 0))
        yield (decisions.c.kind != "result") | _has_rule() | told.is_not(None)


async def _decisions(database: Database, statement: Select[Any]) -> list[Decision]:
    rows = await database.browse(statement)
    return await asyncio.to_thread(lambda: [_decision(row) for row in rows])


def _decision(row: Row) -> Decision:
    return Decision.model_validate(_fields(row) | {"detail": Detail.model_validate_json(row["detail"])})


def _fields(row: Row) -> dict[str, Any]:
    return dict(row) | {"id": str(row["id"])}
