"""Tells whose a change is, from what the store has recorded."""

import asyncio
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from foreman_daemon.core.guard import WriteScope
from foreman_daemon.core.ownership import EarlierVersion, OwnerQuestion, Stamp, VersionState
from foreman_daemon.core.paths import ancestry
from foreman_daemon.core.session import Session
from foreman_daemon.core.stakes import Owner
from foreman_daemon.judge.guard.memory.activity import LONGEST_CALL
from foreman_daemon.store import ownership
from foreman_daemon.store.database import Database, Transaction
from foreman_daemon.store.ownership import Neighbour, Span
from foreman_daemon.workspace.stakes.repository import committed_since


class OwnerAnswer(NamedTuple):
    owner: Owner
    because: EarlierVersion | None = None  # The latest version is the session's, but it was built on this one.


async def owners_of(
    database: Database, session: Session, questions: Sequence[OwnerQuestion], family: Sequence[int] = ()
) -> list[OwnerAnswer]:
    """The changes of the sessions whose rows are in `family` count as this one's."""

    def answer(transaction: Transaction) -> list[OwnerAnswer]:
        return list(map(Attribution(transaction, session, family).answer, questions))

    return await database.transact(answer) if questions else []


async def present_owners(
    database: Database, session: Session, questions: Sequence[OwnerQuestion]
) -> dict[OwnerQuestion, Owner]:
    """Work of others that the session built on, and that has been committed since, no longer makes a file theirs."""
    asked = list(dict.fromkeys(questions))
    answers = await owners_of(database, session, asked)
    built_on = [answer.because for answer in answers if answer.because and answer.because.head]
    safe = await asyncio.to_thread(committed_since, built_on) if built_on else set()
    return {
        question: Owner.SESSION if question.least > VersionState.EXISTED and because in safe else owner
        for question, (owner, because) in zip(asked, answers, strict=True)
    }


class Attribution:
    """For one transaction."""

    def __init__(self, transaction: Transaction, session: Session, family: Sequence[int] = ()) -> None:
        self._transaction, self._session, self._own = transaction, session, {session.row, *family}
        self._versions: dict[str, list[EarlierVersion]] = {}
        self._spans: dict[tuple[int, WriteScope], tuple[Span, float]] = {}  # Each with the time that it was asked for.

    def answer(self, question: OwnerQuestion) -> OwnerAnswer:
        stamp, path, least = question
        tracked = least > VersionState.EXISTED
        owner = self._writer(stamp, tracked) or self._placer(stamp, path, tracked)
        if owner is Owner.SESSION and path:
            for earlier in self._earlier(path):
                if earlier.standing >= least and (other := self._of_version(earlier.stamp, tracked)) is not owner:
                    return OwnerAnswer(other, earlier)
        return OwnerAnswer(owner)

    def _of_version(self, stamp: Stamp, tracked: bool) -> Owner:
        return self._writer(stamp, tracked) or self._running_at(stamp.changed, tracked) or Owner.USER

    def _writer(self, stamp: Stamp, tracked: bool) -> Owner | None:
        if stamp.inode and (claimant := ownership.claimant(self._transaction, stamp)):
            return self._owner(*claimant)
        return self._running_at(stamp.modified, tracked, stamp.slack)

    def _placer(self, stamp: Stamp, path: str, tracked: bool) -> Owner:
        """Who put a file there with an old time, as unpacking does. Moving it or changing its mode is not that."""
        owner = self._running_at(stamp.changed, tracked)
        if owner is Owner.SESSION:
            for folder in ancestry(path):
                for earlier in self._earlier(folder):
                    if (
                        earlier.standing is VersionState.RETOUCHED
                        and self._of_version(earlier.stamp, False) is not owner
                    ):
                        return Owner.USER
        return owner or Owner.USER

    def _running_at(self, time: float, tracked: bool, slack: float = 0) -> Owner | None:
        """Of calls that overlap, the shortest is the likeliest to have written."""
        running = sorted(self._running(time, tracked, slack))
        return running[0][-1] if running else None

    def _running(self, time: float, tracked: bool, slack: float) -> Iterator[tuple[int, float, Owner]]:
        for session, started_at, seen_at, ended in self._neighbours:
            # A commit from the session's first second may predate it.
            if started_at - (0 if slack else 1) <= time <= seen_at + LONGEST_CALL:
                for scope in (WriteScope.ALL_FILES,) if tracked else WriteScope:
                    span = self._last_span(session, scope, time + slack)
                    if span.ended >= time:
                        yield -scope, span.ended - span.began, self._owner(session, ended)

    def _last_span(self, session: int, scope: WriteScope, time: float) -> Span:
        span, asked = self._spans.get((session, scope), (Span(0, 0), -1))
        if not span.began <= time <= max(asked, span.ended):
            span = ownership.last_span(self._transaction, session, scope, time)
            busy = self._session.guard.busy.get(scope) if session == self._session.row else None
            if busy and not busy.calls:  # This very event has shown that they were abandoned.
                span = Span(span.began, min(span.ended, busy.latest))
            self._spans[session, scope] = span, time
        return span

    def _owner(self, session: int, ended: bool) -> Owner:
        """What an ended session left behind is the user's."""
        return Owner.SESSION if session in self._own else Owner.USER if ended else Owner.OTHER_SESSION

    def _earlier(self, path: str) -> list[EarlierVersion]:
        if path not in self._versions:
            self._versions[path] = ownership.versions_of(self._transaction, self._session.row, path)
        return self._versions[path]

    @cached_property
    def _neighbours(self) -> list[Neighbour]:
        """With the session itself, whose row may still name the tree that it has just left."""
        session = self._session
        found = ownership.neighbours(self._transaction, session.root or session.cwd)
        itself = Neighbour(session.row, session.started_at, session.seen_at, False)
        return [itself, *(each for each in found if each.row != session.row)]
