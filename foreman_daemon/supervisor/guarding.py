"""Gathers what a call would destroy, checkpoints before it is allowed, and records whose each change is."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import replace

from foreman_daemon.core.case import Case
from foreman_daemon.core.events import End, Finish, Prompt, ToolCall, ToolResult
from foreman_daemon.core.ownership import EarlierVersion, OwnerQuestion, Stamp, VersionState
from foreman_daemon.core.script import within
from foreman_daemon.core.stakes import Loss, LossKind, Owner, Stakes, Stash
from foreman_daemon.core.text import excerpt
from foreman_daemon.core.verdict import Verdict
from foreman_daemon.judge.readers.calls import describe
from foreman_daemon.judge.readers.effects.reader import effects_of
from foreman_daemon.store import ownership
from foreman_daemon.store.database import Database, Query, Transaction
from foreman_daemon.supervisor import tracking
from foreman_daemon.supervisor.attribution import Attribution, OwnerAnswer
from foreman_daemon.workspace.checkpoints import Checkpoints
from foreman_daemon.workspace.checkpoints.worth import is_too_wide
from foreman_daemon.workspace.stakes.assessment import Assessment, is_light
from foreman_daemon.workspace.stakes.disposable import is_scratch
from foreman_daemon.workspace.stakes.exposure import Exposure
from foreman_daemon.workspace.stakes.repository import Uncommitted, committed_since, uncommitted_work
from foreman_daemon.workspace.stamps import file_clock, stamp_of

MOST_HELD = 10
MOST_CHECKPOINTED = 2000


class Guarding:
    def __init__(self, database: Database, checkpoints: Checkpoints) -> None:
        self._database, self._checkpoints = database, checkpoints
        self._surveys: dict[int, asyncio.Future[Uncommitted]] = {}  # By session, while its prompt is being judged.

    async def gather(self, case: Case) -> None:
        """Runs on every event, before the rules. Sets `case.facts.stakes`."""
        if case.new_job or isinstance(case.event, Prompt):
            case.session.guard.prompt_at = file_clock()
            # It runs beside the prompt's checkpoint, and `settle` waits for it.
            if case.place.root and not is_too_wide(case.place.root, case.place):
                survey = asyncio.to_thread(uncommitted_work, case.place.root)
                self._surveys[case.session.row] = asyncio.ensure_future(survey)
        if isinstance(case.event, ToolCall) and (scripts := tracking.own_scripts(case)):
            case.effects = effects_of(case, scripts)
        if case.effects:
            case.facts.stakes = await self._stakes(case)

    async def settle(self, case: Case, verdict: Verdict) -> list[Query]:
        """Runs on every event, after the verdict. The statements join the event's commit."""
        statements: list[Query] = []
        if survey := self._surveys.pop(case.session.row, None):
            statements += _found_at_prompt(case, await survey)
        match case.event:
            case ToolCall() if not verdict.action.refuses:
                statements += await self._let_through(case)
            case ToolResult() as result:
                statements += tracking.call_ended(case, result)
            case Prompt(amends=False) | Finish(waiting=False) | End() if not case.subagent:
                statements += tracking.turn_ended(case)
        return statements

    async def owners(self, case: Case, changed_at: Mapping[str, float]) -> dict[str, Owner]:
        """Whose latest change each absolute path holds, given each one's time."""

        def questions() -> list[OwnerQuestion]:
            stamps = (stamp_of(path) or Stamp(time) for path, time in changed_at.items())
            return [OwnerQuestion(stamp, least=VersionState.STAGED) for stamp in stamps]

        answers = await self._ask(case, await asyncio.to_thread(questions))
        return {path: answer.owner for path, answer in zip(changed_at, answers, strict=True)}

    async def _ask(self, case: Case, questions: Sequence[OwnerQuestion]) -> list[OwnerAnswer]:
        def answer(transaction: Transaction) -> list[OwnerAnswer]:
            return list(map(Attribution(transaction, case.session).answer, questions))

        return await self._database.transact(answer) if questions else []

    async def _stakes(self, case: Case) -> Stakes:
        assessment = Assessment(case)
        if is_light(case.effects):
            assessment.run()
        else:
            await asyncio.to_thread(assessment.run)
        case.detail.notes += [excerpt(note, 400) for note in assessment.notes[:3]]
        stashes = None
        if assessment.saved.changed:
            stashes = list(assessment.saved.known.values())
            for depth, work in assessment.saved.made.items():
                held = [loss.name for loss in await self._owned(case, work) if loss.owner is not Owner.SESSION]
                stashes.append(Stash(depth, tuple(excerpt(name, 120) for name in held[:MOST_HELD])))
        losses = await self._owned(case, assessment.exposures)
        return Stakes(tuple(losses), tuple(assessment.reached), assessment.wiring(), stashes)

    async def _owned(self, case: Case, exposures: Sequence[Exposure]) -> list[Loss]:
        """Each loss, with its owner."""
        asked = list(dict.fromkeys(q for each in exposures for q in (each.question, each.replaced_by) if q))
        answers = dict(zip(asked, await self._ask(case, asked), strict=True))
        built_on = [answer.because for answer in answers.values() if answer.because and answer.because.head]
        safe = await asyncio.to_thread(committed_since, built_on) if built_on else set()
        losses = []
        for loss, question, replaced_by in exposures:
            owner, because = answers[question] if question else OwnerAnswer(loss.owner)
            edited = replaced_by and answers[replaced_by].owner is Owner.SESSION
            losses.append(replace(loss, owner=Owner.SESSION if edited or (loss.tracked and because in safe) else owner))
        return losses

    async def _let_through(self, case: Case) -> list[Query]:
        row, stakes = case.session.row, case.facts.stakes or Stakes()
        earlier = tracking.earlier_versions(case)
        lost = [loss for loss in stakes.losses if loss.kind is not LossKind.OUTSIDE or loss.owner is not Owner.SESSION]
        files = [*(loss.path for loss in lost if loss.path), *await self._in_no_checkpoint(case, earlier)]
        if case.call and (files or lost):
            await self._checkpoints.take_for(case, describe(case.call), files[:MOST_CHECKPOINTED])
        if stakes.stashes is not None:
            case.session.guard.stashes = list(stakes.stashes)[-MOST_HELD:]
        case.session.guard.call_at = file_clock()
        given_up = [loss.path for loss in lost if loss.path and loss.owner is not Owner.SESSION]
        return [
            *(ownership.put_version(row, version) for version in earlier),
            *(ownership.forget_versions(row, path) for path in given_up[:MOST_CHECKPOINTED]),
            *tracking.call_began(case),
        ]

    async def _in_no_checkpoint(self, case: Case, earlier: Sequence[EarlierVersion]) -> list[str]:
        """Files about to be edited whose text is someone else's, and newer than the prompt or outside the tree."""
        top = case.place.root or case.place.cwd
        unsaved = [
            version
            for version in earlier
            if version.standing is not VersionState.RETOUCHED
            and (version.standing is VersionState.UNSTAGED or not within(version.path, top) or top == case.place.home)
            and not is_scratch(version.path, case.place, case.variables)
        ]
        answers = await self._ask(case, [OwnerQuestion(version.stamp) for version in unsaved])
        return [each.path for each, answer in zip(unsaved, answers, strict=True) if answer.owner is not Owner.SESSION]


def _found_at_prompt(case: Case, found: Uncommitted) -> list[Query]:
    if found.problem:
        case.detail.notes.append(excerpt(f"The uncommitted work at this prompt is unknown: {found.problem}", 400))
        return []
    row, case.session.guard.head = case.session.row, found.head
    still_dirty = ownership.forget_clean(row, (version.path for version in found.versions))
    return [still_dirty, *(ownership.put_version(row, version) for version in found.versions)]
