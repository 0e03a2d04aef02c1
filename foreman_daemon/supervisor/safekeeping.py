"""Checkpoints what an allowed call is about to change, and records the evidence of whose each change is."""

import asyncio
from collections.abc import Iterator, Sequence

from foreman_daemon.core.case import Case
from foreman_daemon.core.ownership import BusySpan, EarlierVersion, OwnerQuestion, VersionState
from foreman_daemon.core.script import within
from foreman_daemon.core.stakes import Copy, Owner, Retouch, Stakes, Write
from foreman_daemon.core.text import digest
from foreman_daemon.judge.containment import contained
from foreman_daemon.judge.guard.facts import SNAPSHOT, STAKES, WRITTEN
from foreman_daemon.judge.guard.stakes.worth import worth_keeping
from foreman_daemon.judge.readers.calls import describe
from foreman_daemon.judge.readers.disposable import is_scratch
from foreman_daemon.store import ownership
from foreman_daemon.store.ownership import Span
from foreman_daemon.store.statements import Query
from foreman_daemon.supervisor.facts.attribution import owners_of
from foreman_daemon.supervisor.facts.provider import Sources
from foreman_daemon.workspace.stamps import landing, stamp_of

MOST_PATHS = 200
MOST_CHECKPOINTED = 2000


async def before_call(case: Case, sources: Sources) -> list[Query]:
    """For a call that is let through. The statements join the event's commit."""
    row, stakes = case.session.row, case.known(STAKES) or Stakes()
    earlier = await asyncio.to_thread(_earlier_versions, case)
    lost = [*stakes.doubtful, *(loss for loss in stakes.losses if worth_keeping(loss))]
    files = [loss.path for loss in lost if loss.path]
    with contained(case, "finding the files that no checkpoint holds"):
        files += await _in_no_checkpoint(case, sources, earlier)
    if case.call and (files or lost or stakes.unknown or STAKES.name in case.failed_facts()):
        await sources.checkpoints.take_for(case, describe(case.call), files[:MOST_CHECKPOINTED])
    given_up = [loss.path for loss in stakes.losses if loss.path and loss.owner is not Owner.SESSION]
    return [
        *(ownership.put_version(row, version) for version in earlier),
        *(ownership.forget_versions(row, path) for path in given_up[:MOST_CHECKPOINTED]),
    ]


def found_at_prompt(case: Case) -> Iterator[Query]:
    if (snapshot := case.known(SNAPSHOT)) and snapshot.versions is not None:
        yield ownership.forget_clean(case.session.row, (version.path for version in snapshot.versions))
        yield from (ownership.put_version(case.session.row, version) for version in snapshot.versions)


def activity_rows(case: Case, spans: Sequence[BusySpan]) -> Iterator[Query]:
    yield from (ownership.put_span(case.session.row, scope, Span(began, ended)) for scope, began, ended in spans)
    yield from (ownership.put_claim(case.session.row, stamp) for stamp in (case.known(WRITTEN) or {}).values())


def _earlier_versions(case: Case) -> list[EarlierVersion]:
    """The files that the call is about to write or move, as they are now, but for those that it last wrote itself."""
    memory, found = case.session.guard, []
    for effect in case.effects[:MOST_PATHS]:
        if isinstance(effect, Write | Copy):
            path = landing(effect)
            if (stamp := stamp_of(path, files_only=True)) and memory.written.get(digest(path)) != stamp.modified:
                unsaved = stamp.modified > memory.prompt_at > 0 or not memory.surveyed
                state = VersionState.UNSTAGED if unsaved else VersionState.EXISTED
                found.append(EarlierVersion(path, stamp, state, memory.head))
            if isinstance(effect, Copy) and effect.moves and (stamp := stamp_of(effect.source)):
                found.append(EarlierVersion(path, stamp, VersionState.RETOUCHED))
        elif isinstance(effect, Retouch) and (stamp := stamp_of(effect.path)):
            found.append(EarlierVersion(landing(effect), stamp, VersionState.RETOUCHED))
    return found


async def _in_no_checkpoint(case: Case, sources: Sources, earlier: Sequence[EarlierVersion]) -> list[str]:
    """Files about to be edited whose text is someone else's, and newer than the prompt or outside the tree."""
    top = case.place.root or case.place.cwd
    unsaved = [
        version
        for version in earlier
        if version.standing is not VersionState.RETOUCHED
        and (version.standing is VersionState.UNSTAGED or not within(version.path, top) or top == case.place.home)
        and not is_scratch(version.path, case.place, case.variables)
    ]
    answers = await owners_of(sources.database, case.session, [OwnerQuestion(version.stamp) for version in unsaved])
    return [each.path for each, answer in zip(unsaved, answers, strict=True) if answer.owner is not Owner.SESSION]
