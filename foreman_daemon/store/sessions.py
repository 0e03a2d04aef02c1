"""Loads, saves and frees sessions."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from pydantic import BaseModel
from sqlalchemy import bindparam, delete, insert, select, update

from foreman_daemon.core.events import SessionKey
from foreman_daemon.core.session import Session
from foreman_daemon.store.database import Connection, Database, Row
from foreman_daemon.store.statements import Prepared, Query, json_of, upsert
from foreman_daemon.store.tables import session_parts, sessions

PARTS = {
    name: part.annotation
    for name, part in Session.model_fields.items()
    if isinstance(part.annotation, type) and issubclass(part.annotation, BaseModel)
}
_MOVING = ("cwd", "root", "seen_at", "ended", "step")

_HAS_KEY = (sessions.c.client == bindparam("client")) & (sessions.c.session_id == bindparam("session_id"))
_FIND = Prepared(select(sessions).where(_HAS_KEY))
_DROP = Prepared(delete(sessions).where(_HAS_KEY))
_ADD = Prepared(insert(sessions))
_MOVE = Prepared(
    update(sessions)
    .where(sessions.c.id == bindparam("row"))
    .values({name: bindparam(name) for name in ("expires_at", *_MOVING)})
)
_PARTS = Prepared(select(session_parts).where(session_parts.c.session == bindparam("row")))
_PUT_PART = Prepared(upsert(session_parts))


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


async def _read(connection: Connection, key: SessionKey) -> Stored | None:
    for row in await connection.run(_FIND(**key._asdict())):
        parts = {part["name"]: part["state"] for part in await connection.run(_PARTS(row=row["id"]))}
        return Stored(session_from(row, parts), row["expires_at"], parts)
    return None


async def find(database: Database, key: SessionKey) -> Stored | None:
    async with database.writing() as connection:
        return await _read(connection, key)


async def descendants(database: Database, key: SessionKey, since: float) -> list[int]:
    """The rows of the sessions below this one that have had an event since then."""
    children = select(sessions).where(sessions.c.seen_at >= since, sessions.c.parent_client.is_not(None))
    by_parent = defaultdict(list)
    for row in await database.rows(children):
        by_parent[row["parent_client"], row["parent_session_id"]].append(row)
    rows = by_parent.pop(key, [])
    for row in rows:  # It grows.
        rows += by_parent.pop((row["client"], row["session_id"]), [])
    return [row["id"] for row in rows]


async def find_or_create(database: Database, fresh: Session, now: float, ttl: float) -> Stored:
    """The stored session of `fresh.key`. If there is none, or it has expired, store `fresh`."""
    key, (parent_client, parent_session_id) = fresh.key._asdict(), fresh.parent or (None, None)
    async with database.writing() as connection:
        if found := await _read(connection, fresh.key):
            if found.expires_at > now:
                return found
            await connection.run(_DROP(**key))
        own = {name: getattr(fresh, name) for name in ("started_at", *_MOVING)}
        parent = {"parent_client": parent_client, "parent_session_id": parent_session_id}
        await connection.run(_ADD(id=None, expires_at=now + ttl, **key, **own, **parent))
        fresh.row = (await connection.run(_FIND(**key)))[0]["id"]
    return Stored(fresh, now + ttl)
