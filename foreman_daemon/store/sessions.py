"""Loads, saves and frees sessions."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from pydantic import BaseModel

from foreman_daemon.core.events import SessionKey
from foreman_daemon.core.session import Session
from foreman_daemon.store.database import Database, Query, Row, Sql, Transaction, json_of

PARTS = {
    name: part.annotation
    for name, part in Session.model_fields.items()
    if isinstance(part.annotation, type) and issubclass(part.annotation, BaseModel)
}
_MOVING = ("cwd", "root", "seen_at", "ended", "step")

_FIND = Sql("SELECT * FROM sessions WHERE client = :client AND session_id = :session_id")
_DROP = Sql("DELETE FROM sessions WHERE client = :client AND session_id = :session_id")
_ADD = Sql("""
    INSERT INTO sessions
        (client, session_id, cwd, root, parent_client, parent_session_id, started_at, seen_at, expires_at, ended, step)
    VALUES (
        :client, :session_id, :cwd, :root, :parent_client, :parent_session_id,
        :started_at, :seen_at, :expires_at, :ended, :step
    )
""")
_MOVE = Sql("""
    UPDATE sessions
    SET cwd = :cwd, root = :root, seen_at = :seen_at, expires_at = :expires_at, ended = :ended, step = :step
    WHERE id = :row
""")
_CHILDREN = Sql("SELECT * FROM sessions WHERE seen_at >= :since AND parent_client IS NOT NULL ORDER BY seen_at")
_PARTS = Sql("SELECT name, state FROM session_parts WHERE session = :row")
_PUT_PART = Sql("""
    INSERT INTO session_parts (session, name, state) VALUES (:session, :name, :state)
    ON CONFLICT (session, name) DO UPDATE SET state = excluded.state
""")


@dataclass
class Stored:
    """A session, and the JSON of its parts as the database has them."""

    session: Session
    expires_at: float
    saved: dict[str, str] = field(default_factory=dict)

    def changes(self) -> list[Query]:
        """The statements that bring the database up to date. If they are not committed, discard this object."""
        session = self.session
        moved = {name: getattr(session, name) for name in _MOVING}
        statements = [_MOVE(row=session.row, expires_at=self.expires_at, **moved)]
        for name in PARTS:
            state = json_of(getattr(session, name))
            if state != self.saved.get(name):
                self.saved[name] = state
                statements.append(_PUT_PART(session=session.row, name=name, state=state))
        return statements


def session_from(row: Row, parts: dict[str, str]) -> Session:
    """The session of a row of `sessions`, with the JSON of whichever parts the caller has read."""
    stored: dict[str, Any] = {n: PARTS[n].model_validate_json(state) for n, state in parts.items() if n in PARTS}
    return Session.model_construct(
        key=SessionKey(row["client"], row["session_id"]),
        row=row["id"],
        parent=SessionKey(row["parent_client"], row["parent_session_id"]) if row["parent_client"] else None,
        **{name: row[name] for name in ("cwd", "root", "started_at", "seen_at", "step")},
        ended=bool(row["ended"]),
        **stored,
    )


def _read(transaction: Transaction, key: SessionKey) -> Stored | None:
    for row in transaction.rows(_FIND(**key._asdict())):
        parts = {part["name"]: part["state"] for part in transaction.rows(_PARTS(row=row["id"]))}
        return Stored(session_from(row, parts), row["expires_at"], parts)
    return None


async def find(database: Database, key: SessionKey) -> Stored | None:
    return await database.transact(lambda transaction: _read(transaction, key))


async def descendants(database: Database, key: SessionKey, since: float) -> list[Session]:
    """The sessions below this one that have had an event since then, each with its ledger."""

    def work(transaction: Transaction) -> list[Session]:
        by_parent = defaultdict(list)
        for row in transaction.rows(_CHILDREN(since=since)):
            by_parent[row["parent_client"], row["parent_session_id"]].append(row)
        rows = by_parent.pop(key, [])
        for row in rows:  # It grows.
            rows += by_parent.pop((row["client"], row["session_id"]), [])
        parts = (transaction.rows(_PARTS(row=row["id"])) for row in rows)
        ledgers = ({part["name"]: part["state"] for part in found if part["name"] == "ledger"} for found in parts)
        return list(map(session_from, rows, ledgers))

    return await database.transact(work)


async def find_or_create(database: Database, fresh: Session, now: float, ttl: float) -> Stored:
    """The stored session of `fresh.key`. If there is none, or it has expired, store `fresh`."""
    expires_at = now + ttl

    def work(transaction: Transaction) -> Stored:
        found = _read(transaction, fresh.key)
        if found and found.expires_at > now:
            return found
        transaction.run(_DROP(**fresh.key._asdict()))
        parent_client, parent_session_id = fresh.parent or (None, None)
        transaction.run(
            _ADD(
                **fresh.key._asdict(),
                **{name: getattr(fresh, name) for name in ("started_at", *_MOVING)},
                parent_client=parent_client,
                parent_session_id=parent_session_id,
                expires_at=expires_at,
            )
        )
        fresh.row = transaction.rows(_FIND(**fresh.key._asdict()))[0]["id"]
        return Stored(fresh, expires_at)

    return await database.transact(work)
