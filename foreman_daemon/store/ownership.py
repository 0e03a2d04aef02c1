"""When each session's calls ran, what they wrote, and what they found there first. Every lookup is by index."""

import json
import os
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from sqlalchemy import Column, Float, Index, Integer, LargeBinary, Table, Text, bindparam, delete, func, select
from sqlalchemy.dialects.sqlite import insert

from foreman_daemon.core.guard import WriteScope
from foreman_daemon.core.ownership import EarlierVersion, Stamp, VersionState
from foreman_daemon.store.database import Prepared, Query, Transaction
from foreman_daemon.store.tables import metadata, session_column, sessions

# A stretch in which calls of the session ran. Those of one session and reign do not overlap.
spans = Table(
    "spans",
    metadata,
    session_column(primary_key=True),
    Column("reign", Integer, primary_key=True),
    Column("began", Float, primary_key=True),
    Column("ended", Float, nullable=False),
    sqlite_with_rowid=False,
)

# A version of a file that a call named and wrote. It is known by its inode, so a rename keeps it.
claims = Table(
    "claims",
    metadata,
    session_column(primary_key=True),
    Column("modified", Float, primary_key=True),
    Column("inode", Integer, primary_key=True),
    Index("claims_by_version", "modified", "inode"),
    sqlite_with_rowid=False,
)

earlier_versions = Table(
    "earlier_versions",
    metadata,
    session_column(primary_key=True),
    Column("path", LargeBinary, primary_key=True),  # A file's name need not be UTF-8.
    Column("modified", Float, primary_key=True),
    Column("changed", Float, nullable=False),
    Column("inode", Integer, nullable=False),
    Column("standing", Integer, nullable=False),
    Column("head", Text, nullable=False),
    sqlite_with_rowid=False,
)


class _Statements:
    def __init__(self) -> None:
        versions, span, version = earlier_versions.c, insert(spans), insert(earlier_versions)
        mine = versions.session == bindparam("session")
        at_path = mine & (versions.path == bindparam("path"))
        listed = select(func.json_each(bindparam("paths")).table_valued("value"))
        standing = {"standing": func.max(versions.standing, version.excluded.standing)}
        self.put_span = Prepared(span.on_conflict_do_update(spans.primary_key, set_={"ended": span.excluded.ended}))
        self.put_claim = Prepared(insert(claims).on_conflict_do_nothing())
        self.put_version = Prepared(version.on_conflict_do_update(earlier_versions.primary_key, set_=standing))
        self.versions = Prepared(select(earlier_versions).where(at_path))
        self.forget = Prepared(delete(earlier_versions).where(at_path))
        self.forget_clean = Prepared(
            delete(earlier_versions).where(
                mine, versions.standing >= int(VersionState.STAGED), func.hex(versions.path).not_in(listed)
            )
        )
        self.claimants = Prepared(
            select(claims.c.session, sessions.c.ended)
            .join(sessions)
            .where(claims.c.modified == bindparam("modified"), claims.c.inode == bindparam("inode"))
        )
        self.neighbours = Prepared(
            select(sessions.c.id, sessions.c.started_at, sessions.c.seen_at, sessions.c.ended).where(
                func.coalesce(sessions.c.root, sessions.c.cwd) == bindparam("top")
            )
        )
        self.last_span = Prepared(
            select(spans.c.began, spans.c.ended)
            .where(spans.c.session == bindparam("session"), spans.c.reign == bindparam("reign"))
            .where(spans.c.began <= bindparam("time"))
            .order_by(spans.c.began.desc())
            .limit(1)
        )


_statements = cache(_Statements)  # Compiled when first used, not while a hook waits for the daemon to start.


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
    return _statements().put_span(session=session, reign=int(reign), **span._asdict())


def put_claim(session: int, stamp: Stamp) -> Query:
    return _statements().put_claim(session=session, modified=stamp.modified, inode=stamp.inode)


def put_version(session: int, earlier: EarlierVersion) -> Query:
    modified, changed, inode, _ = earlier.stamp
    return _statements().put_version(
        session=session,
        path=os.fsencode(earlier.path),
        modified=modified,
        changed=changed,
        inode=inode,
        standing=int(earlier.standing),
        head=earlier.head,
    )


def forget_versions(session: int, path: str) -> Query:
    return _statements().forget(session=session, path=os.fsencode(path))


def forget_clean(session: int, dirty: Iterable[str]) -> Query:
    """Uncommitted work that is no longer there was committed or given up."""
    return _statements().forget_clean(session=session, paths=json.dumps([os.fsencode(p).hex().upper() for p in dirty]))


def versions_of(transaction: Transaction, session: int, path: str) -> list[EarlierVersion]:
    return [
        EarlierVersion(
            path, Stamp(row["modified"], row["changed"], row["inode"]), VersionState(row["standing"]), row["head"]
        )
        for row in transaction.rows(_statements().versions(session=session, path=os.fsencode(path)))
    ]


def claimant(transaction: Transaction, stamp: Stamp) -> tuple[int, bool] | None:
    """The session that wrote this version, and whether it has ended."""
    rows = transaction.rows(_statements().claimants(modified=stamp.modified, inode=stamp.inode))
    return (rows[0]["session"], bool(rows[0]["ended"])) if rows else None


def neighbours(transaction: Transaction, top: str) -> list[Neighbour]:
    return [Neighbour(*row) for row in transaction.rows(_statements().neighbours(top=top))]


def last_span(transaction: Transaction, session: int, reign: WriteScope, time: float) -> Span:
    """The last that began by `time`."""
    rows = transaction.rows(_statements().last_span(session=session, reign=int(reign), time=time))
    return Span(*rows[0]) if rows else Span(0, 0)
