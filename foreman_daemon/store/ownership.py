"""When each session's calls ran, what they wrote, and what they found there first. Every lookup is by index."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlalchemy import ScalarSelect, bindparam, delete, func, select
from sqlalchemy.dialects.sqlite import insert

from foreman_daemon.core.guard import WriteScope
from foreman_daemon.core.ownership import EarlierVersion, Stamp, VersionState
from foreman_daemon.core.session import Phase
from foreman_daemon.store.database import Transaction
from foreman_daemon.store.statements import Prepared, Query, listed, query_of, upsert
from foreman_daemon.store.tables import claims, earlier_versions, session_parts, sessions, spans

_PUT_SPAN = Prepared(upsert(spans))
_LAST_SPAN = Prepared(
    select(spans.c.began, spans.c.ended)
    .filter_by(session=bindparam("session"), reign=bindparam("reign"))
    .where(spans.c.began <= bindparam("time"))
    .order_by(spans.c.began.desc())
    .limit(1)
)
_PUT_CLAIM = Prepared(insert(claims).on_conflict_do_nothing())
_CLAIMANTS = Prepared(select(claims.c.session).filter_by(modified=bindparam("modified"), inode=bindparam("inode")))
_PUT_VERSION = Prepared(
    insert(earlier_versions).on_conflict_do_update(
        index_elements=earlier_versions.primary_key,
        set_={"standing": func.max(earlier_versions.c.standing, insert(earlier_versions).excluded.standing)},
    )
)
_VERSIONS = Prepared(select(earlier_versions).filter_by(session=bindparam("session"), path=bindparam("path")))
_FORGET = Prepared(delete(earlier_versions).filter_by(session=bindparam("session"), path=bindparam("path")))


def _in_part(name: str, path: str) -> ScalarSelect[Any]:
    is_it = (session_parts.c.session == sessions.c.id) & (session_parts.c.name == name)
    return select(func.json_extract(session_parts.c.state, path)).where(is_it).scalar_subquery()


_SESSIONS = select(
    *sessions.c["id", "started_at", "seen_at", "ended"],
    func.coalesce(_in_part("job", "$.started_at"), 0),
    _in_part("work", "$.phase") == Phase.DONE.value,
)
_NEIGHBOURS = Prepared(_SESSIONS.where(func.coalesce(sessions.c.root, sessions.c.cwd) == bindparam("top")))
_NEIGHBOUR = Prepared(_SESSIONS.where(sessions.c.id == bindparam("row")))


class Span(NamedTuple):
    began: float
    ended: float


@dataclass(frozen=True, slots=True)
class Neighbour:
    """A session in the same working tree."""

    row: int
    started_at: float
    seen_at: float
    ended: bool = False
    job_began: float = 0
    is_done: bool = False  # Its job has finished.


def put_span(session: int, reign: WriteScope, span: Span) -> Query:
    return _PUT_SPAN(session=session, reign=int(reign), **span._asdict())


def put_claim(session: int, stamp: Stamp) -> Query:
    return _PUT_CLAIM(session=session, modified=stamp.modified, inode=stamp.inode)


def put_version(session: int, earlier: EarlierVersion) -> Query:
    modified, changed, inode, _ = earlier.stamp
    return _PUT_VERSION(
        session=session,
        path=os.fsencode(earlier.path),
        modified=modified,
        changed=changed,
        inode=inode,
        standing=int(earlier.standing),
        head=earlier.head,
    )


def forget_versions(session: int, path: str) -> Query:
    return _FORGET(session=session, path=os.fsencode(path))


def forget_clean(session: int, dirty: Iterable[str]) -> Query:
    """Uncommitted work that is no longer there was committed or given up."""
    version, paths = earlier_versions.c, listed(os.fsencode(path).hex().upper() for path in dirty)
    is_gone = (version.standing >= int(VersionState.STAGED)) & func.hex(version.path).not_in(paths)
    return query_of(delete(earlier_versions).where(version.session == session, is_gone))


def versions_of(transaction: Transaction, session: int, path: str) -> list[EarlierVersion]:
    return [
        EarlierVersion(
            path, Stamp(row["modified"], row["changed"], row["inode"]), VersionState(row["standing"]), row["head"]
        )
        for row in transaction.rows(_VERSIONS(session=session, path=os.fsencode(path)))
    ]


def claimant(transaction: Transaction, stamp: Stamp) -> int | None:
    """The session that wrote this version."""
    rows = transaction.rows(_CLAIMANTS(modified=stamp.modified, inode=stamp.inode))
    return rows[0]["session"] if rows else None


def neighbour(transaction: Transaction, row: int) -> Neighbour:
    return Neighbour(*transaction.rows(_NEIGHBOUR(row=row))[0])


def neighbours(transaction: Transaction, top: str) -> list[Neighbour]:
    return [Neighbour(*row) for row in transaction.rows(_NEIGHBOURS(top=top))]


def last_span(transaction: Transaction, session: int, reign: WriteScope, time: float) -> Span:
    """The last that began by `time`."""
    rows = transaction.rows(_LAST_SPAN(session=session, reign=int(reign), time=time))
    return Span(*rows[0]) if rows else Span(0, 0)
