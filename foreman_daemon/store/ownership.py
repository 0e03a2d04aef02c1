"""When each session's calls ran, what they wrote, and what they found there first. Every lookup is by index."""

import json
import os
from collections.abc import Iterable
from typing import NamedTuple

from foreman_daemon.core.guard import WriteScope
from foreman_daemon.core.ownership import EarlierVersion, Stamp, VersionState
from foreman_daemon.store.database import Query, Sql, Transaction

_PUT_SPAN = Sql("""
    INSERT INTO spans (session, reign, began, ended) VALUES (:session, :reign, :began, :ended)
    ON CONFLICT (session, reign, began) DO UPDATE SET ended = excluded.ended
""")
_LAST_SPAN = Sql("""
    SELECT began, ended FROM spans WHERE session = :session AND reign = :reign AND began <= :time
    ORDER BY began DESC LIMIT 1
""")
_PUT_CLAIM = Sql(
    "INSERT INTO claims (session, modified, inode) VALUES (:session, :modified, :inode) ON CONFLICT DO NOTHING"
)
_CLAIMANTS = Sql("""
    SELECT session, ended FROM claims JOIN sessions ON sessions.id = claims.session
    WHERE modified = :modified AND inode = :inode
""")
_PUT_VERSION = Sql("""
    INSERT INTO earlier_versions (session, path, modified, changed, inode, standing, head)
    VALUES (:session, :path, :modified, :changed, :inode, :standing, :head)
    ON CONFLICT (session, path, modified) DO UPDATE SET standing = max(standing, excluded.standing)
""")
_VERSIONS = Sql("SELECT * FROM earlier_versions WHERE session = :session AND path = :path")
_FORGET = Sql("DELETE FROM earlier_versions WHERE session = :session AND path = :path")
_FORGET_CLEAN = Sql("""
    DELETE FROM earlier_versions
    WHERE session = :session AND standing >= :staged AND hex(path) NOT IN (SELECT value FROM json_each(:paths))
""")
_NEIGHBOURS = Sql("SELECT id, started_at, seen_at, ended FROM sessions WHERE coalesce(root, cwd) = :top")


class Span(NamedTuple):
    began: float
    ended: float


class Neighbour(NamedTuple):
    """A session in the same working tree."""

    row: int
    started_at: float
    seen_at: float
    ended: bool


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
    paths = json.dumps([os.fsencode(path).hex().upper() for path in dirty])
    return _FORGET_CLEAN(session=session, staged=int(VersionState.STAGED), paths=paths)


def versions_of(transaction: Transaction, session: int, path: str) -> list[EarlierVersion]:
    return [
        EarlierVersion(
            path, Stamp(row["modified"], row["changed"], row["inode"]), VersionState(row["standing"]), row["head"]
        )
        for row in transaction.rows(_VERSIONS(session=session, path=os.fsencode(path)))
    ]


def claimant(transaction: Transaction, stamp: Stamp) -> tuple[int, bool] | None:
    """The session that wrote this version, and whether it has ended."""
    rows = transaction.rows(_CLAIMANTS(modified=stamp.modified, inode=stamp.inode))
    return (rows[0]["session"], bool(rows[0]["ended"])) if rows else None


def neighbours(transaction: Transaction, top: str) -> list[Neighbour]:
    return [Neighbour(*row) for row in transaction.rows(_NEIGHBOURS(top=top))]


def last_span(transaction: Transaction, session: int, reign: WriteScope, time: float) -> Span:
    """The last that began by `time`."""
    rows = transaction.rows(_LAST_SPAN(session=session, reign=int(reign), time=time))
    return Span(*rows[0]) if rows else Span(0, 0)
