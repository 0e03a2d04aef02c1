"""Tells whose a change is, from what the store has recorded."""

import asyncio
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from foreman_daemon.core.evidence import CodeVersion
from foreman_daemon.core.guard import WriteScope
from foreman_daemon.core.ownership import EarlierVersion, OwnerQuestion, Stamp, VersionState
from foreman_daemon.core.paths import ancestry
from foreman_daemon.core.session import Session
from foreman_daemon.core.stakes import Owner
from foreman_daemon.judge.guard.memory.activity import LONGEST_CALL
from foreman_daemon.store import ownership
from foreman_daemon.store.database import Database, Transaction
from foreman_daemon.store.ownership import Neighbour, Span
from foreman_daemon.workspace.checkpoints.disk import Disk
from foreman_daemon.workspace.stakes.repository import committed_since
from foreman_daemon.workspace.stamps import CLOCK_TICK, stamp_of

MOST_ASKED = 2000


@dataclass(frozen=True, slots=True)
class OwnerAnswer:
    owner: Owner
    because: EarlierVersion | None = None  # The latest version is the session's, but it was built on this one.
    left_by: Owner | None = None  # The finished job whose work is in it, if nobody else's is.
    is_inherited: bool = False  # The latest version is that of another session's finished job.


@dataclass(frozen=True, slots=True)
class Writer:
    session: int
    at: float


async def owners_of(
    database: Database, session: Session, questions: Sequence[OwnerQuestion], family: Sequence[int] = ()
) -> list[OwnerAnswer]:
    """The changes of the sessions whose rows are in `family` count as this one's."""

    def answer(transaction: Transaction) -> list[OwnerAnswer]:
        return list(map(Attribution(transaction, session, family).answer, questions))

    return await database.transact(answer) if questions else []


async def present_owners(
    database: Database,
    session: Session,
    questions: Sequence[OwnerQuestion],
    tells_jobs_apart: Collection[OwnerQuestion] = (),
) -> dict[OwnerQuestion, Owner]:
    """Work of others that the session built on, and that has been committed since, no longer makes a file theirs."""
    asked = list(dict.fromkeys(questions))
    answers = dict(zip(asked, await owners_of(database, session, asked), strict=True))
    owners = {each: (each in tells_jobs_apart and answer.left_by) or answer.owner for each, answer in answers.items()}
    below = {each: answer.because for each, answer in answers.items() if owners[each] is not Owner.SESSION}
    built_on = [version for version in below.values() if version and version.head]
    safe = await asyncio.to_thread(committed_since, built_on) if built_on else set()
    return owners | {each: Owner.SESSION for each in below if each.least > VersionState.EXISTED and below[each] in safe}


async def with_drafts(
    database: Database, session: Session, root: str, version: CodeVersion, family: Sequence[int] = ()
) -> CodeVersion:
    """The version, with those of its files that no job of an agent's has left there."""

    def question(path: str) -> OwnerQuestion:
        return OwnerQuestion(
            stamp_of(f"{root}/{path}") or Stamp(Disk(root).changed_at(path)), least=VersionState.STAGED
        )

    names = list(version.files)[:MOST_ASKED]
    questions = await asyncio.to_thread(lambda: list(map(question, names))) if names else []
    answers = zip(names, await owners_of(database, session, questions, family), strict=True)
    return version.model_copy(
        update={"drafts": tuple(name for name, answer in answers if answer.owner is not Owner.SESSION)}
    )


class Attribution:
    """For one transaction."""

    def __init__(self, transaction: Transaction, session: Session, family: Sequence[int] = ()) -> None:
        self._transaction, self._session, self._own = transaction, session, {session.row, *family}
        self._versions: dict[tuple[int, str], list[EarlierVersion]] = {}
        self._spans: dict[tuple[int, WriteScope], tuple[Span, float]] = {}  # Each with the time that it was asked for.

    def answer(self, question: OwnerQuestion) -> OwnerAnswer:
        stamp, path, least = question
        tracked = least > VersionState.EXISTED
        latest = self._writer(stamp, tracked) or self._placer(stamp, path, tracked)
        if latest is None or self._owner(latest) is not Owner.SESSION:
            return OwnerAnswer(self._owner(latest))
        left_by, left_in, finders = self._left_by(latest), None, [self._session.row, latest.session]
        for finder in finders if path else ():  # It grows, by each session whose work lies below.
            for earlier in (each for each in self._earlier(finder, path) if each.standing >= least):
                writer = self._of_version(earlier.stamp, tracked)
                if writer is None or self._owner(writer) is not Owner.SESSION:
                    return OwnerAnswer(self._owner(writer), earlier)
                finders += {writer.session} - {*finders}
                if left_by is not Owner.EARLIER_JOB and (job := self._left_by(writer)) not in (None, left_by):
                    left_by, left_in = job, earlier
        return OwnerAnswer(Owner.SESSION, left_in, left_by, latest.session not in self._own)

    def _of_version(self, stamp: Stamp, tracked: bool) -> Writer | None:
        return self._writer(stamp, tracked) or self._running_at(stamp.changed, tracked)

    def _writer(self, stamp: Stamp, tracked: bool) -> Writer | None:
        if stamp.inode and (claimant := ownership.claimant(self._transaction, stamp)):
            return Writer(claimant, stamp.modified)
        return self._running_at(stamp.modified, tracked, stamp.slack)

    def _placer(self, stamp: Stamp, path: str, tracked: bool) -> Writer | None:
        """Who put a file there with an old time, as unpacking does. Moving it or changing its mode is not that."""
        if placer := self._running_at(stamp.changed, tracked):
            found = (earlier for folder in ancestry(path) for earlier in self._earlier(placer.session, folder))
            moved = (self._of_version(each.stamp, False) for each in found if each.standing is VersionState.RETOUCHED)
            if self._owner(placer) is Owner.SESSION and any(self._owner(each) is not Owner.SESSION for each in moved):
                return None
        return placer

    def _running_at(self, time: float, tracked: bool, slack: float = 0) -> Writer | None:
        """Of calls that overlap, the shortest is the likeliest to have written."""
        running = sorted(self._running(time, tracked, slack))
        return Writer(running[0][-1], time + slack) if running else None

    def _running(self, time: float, tracked: bool, slack: float) -> Iterator[tuple[int, float, int]]:
        for each in self._neighbours.values():
            # A commit from the session's first second may predate it.
            if each.started_at - (0 if slack else 1) <= time <= each.seen_at + LONGEST_CALL:
                for scope in (WriteScope.ALL_FILES,) if tracked else WriteScope:
                    span = self._last_span(each.row, scope, time + slack)
                    if span.ended >= time:
                        yield -scope, span.ended - span.began, each.row

    def _last_span(self, session: int, scope: WriteScope, time: float) -> Span:
        span, asked = self._spans.get((session, scope), (Span(0, 0), -1))
        if not span.began <= time <= max(asked, span.ended):
            span = ownership.last_span(self._transaction, session, scope, time)
            busy = self._session.guard.busy.get(scope) if session == self._session.row else None
            if busy and not busy.calls:  # This very event has shown that they were abandoned.
                span = Span(span.began, min(span.ended, busy.latest))
            self._spans[session, scope] = span, time
        return span

    def _owner(self, writer: Writer | None) -> Owner:
        """What a job left, if that job was over before this one began, is this session's to go on with."""
        if writer is None:
            return Owner.USER
        if writer.session in self._own:
            return Owner.SESSION
        other = self._neighbours.get(writer.session) or ownership.neighbour(self._transaction, writer.session)
        is_over = other.ended or other.is_done or writer.at < other.job_began
        if is_over and writer.at < self._session.job.started_at and self._session.parent is None:
            return Owner.SESSION
        return Owner.USER if other.ended else Owner.OTHER_SESSION

    def _left_by(self, writer: Writer) -> Owner | None:
        job = self._session.job
        if writer.at >= job.started_at - CLOCK_TICK:
            return None
        others = (each.job_began for each in self._neighbours.values() if each.row == writer.session not in self._own)
        return Owner.LAST_JOB if writer.at >= max([job.last_began, *others]) - CLOCK_TICK else Owner.EARLIER_JOB

    def _earlier(self, session: int, path: str) -> list[EarlierVersion]:
        if (session, path) not in self._versions:
            self._versions[session, path] = ownership.versions_of(self._transaction, session, path)
        return self._versions[session, path]

    @cached_property
    def _neighbours(self) -> dict[int, Neighbour]:
        """With the session itself, whose row may still name the tree that it has just left."""
        session = self._session
        found = ownership.neighbours(self._transaction, session.root or session.cwd)
        return {each.row: each for each in (*found, Neighbour(session.row, session.started_at, session.seen_at))}
