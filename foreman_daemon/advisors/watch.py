"""Health checks. They run beside the agent, and their verdict goes out with whichever answer comes next."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass

from foreman_daemon.advisors.catalogue import Duty, Responsibility
from foreman_daemon.advisors.evidence import Evidence
from foreman_daemon.advisors.hearing import take_in
from foreman_daemon.advisors.inquiry import HEALTH, Inquiry
from foreman_daemon.advisors.model import Model
from foreman_daemon.advisors.objections import failures, objection
from foreman_daemon.advisors.questioner import Opinion, Questioner
from foreman_daemon.core import responsibilities
from foreman_daemon.core.case import Case
from foreman_daemon.core.events import ToolCall, ToolResult
from foreman_daemon.core.responsibilities import Steering
from foreman_daemon.core.verdict import Action, Finding

# The pace is set by calls and bytes, never by the clock, so a slow job costs no more than a fast one.
CALLS_PER_REQUEST = 4
BURST = 4  # Requests that may be made before calls have earned them.
USUAL_BYTES = 8500  # A larger request counts as more than one.
STALE_AFTER_CALLS = 10
FRESH_SECONDS = 3  # However many calls came meanwhile: or a burst of them would make every verdict stale.
MOST_PENDING = 128
_WATCHED = (Duty.SUMMON, Duty.WARN, Duty.STEER)


@dataclass(frozen=True, slots=True)
class _Pending:
    task: asyncio.Task[Opinion]
    opinion: Opinion  # As far as it has come.
    era: int
    step: int
    subject: str
    at: float


class WorkWatch:
    def __init__(self, questioner: Questioner) -> None:
        self._questioner = questioner
        self._pending: dict[int, _Pending] = {}  # By session row: one check at a time.

    def collect(self, case: Case, model: Model, active: Sequence[Responsibility]) -> list[Finding]:
        """The objections of a check that has come back, unless things have moved on since it was asked."""
        session, pending = case.session, self._pending.get(case.session.row)
        if pending is None or not pending.task.done():
            return []
        opinion, memory = self._pending.pop(session.row).task.result(), case.advice
        take_in(case, opinion)
        cost = sum(max(1, asked.request_bytes / USUAL_BYTES) for asked in opinion.consultations)
        memory.pace.earned_at = max(memory.pace.earned_at, pending.step) + cost * CALLS_PER_REQUEST
        failed = list(failures([one for one in active if one.duty in _WATCHED], opinion.scores))
        left_behind = session.step - pending.step > STALE_AFTER_CALLS and case.now - pending.at > FRESH_SECONDS
        moved_on = pending.era != memory.era or left_behind
        if failed and (moved_on or not isinstance(case.event, ToolCall | ToolResult)):
            case.detail.notes.append(f"The objection to {pending.subject} came too late, and was dropped.")
            memory.pace.news = True
            return []
        warning = _warning(case, model) if any(one.duty is Duty.WARN for one, _ in failed) else None
        actions = {Duty.SUMMON: Action.HALT, Duty.STEER: Action.STEER, Duty.WARN: warning}
        return [objection(one, low, action, pending.subject) for one, low in failed if (action := actions[one.duty])]

    def call_off(self, case: Case) -> None:
        """At a prompt or a finish, whose request would queue behind a check that can only come too late."""
        if pending := self._pending.pop(case.session.row, None):
            pending.task.cancel()
            for asked in pending.opinion.consultations:
                if not asked.error and all(question.score is None for question in asked.questions):
                    asked.error = "called off, since the turn was over before the model answered"
            case.detail.consultations += pending.opinion.consultations
            case.advice.pace.news = True

    def start_if_due(self, case: Case, model: Model, active: Sequence[Responsibility]) -> None:
        session, pace = case.session, case.advice.pace
        affordable = pace.earned_at - session.step <= (BURST - 1) * CALLS_PER_REQUEST
        promised = isinstance(case.event, ToolCall) and pace.look_at is not None and case.now >= pace.look_at
        watched = [one for one in active if one.duty in _WATCHED]
        if not watched or session.row in self._pending or not (promised or (pace.news and affordable)):
            return
        pace.news, pace.look_at = False, None if promised else pace.look_at
        trail = case.advice.trail
        subject = f"the work up to step {session.step}" + (f" (`{trail[-1].call}`)" if trail else "")
        evidence, opinion = Evidence(case, model, binding=False), Opinion()
        task = asyncio.create_task(self._questioner.assess(Inquiry.of(HEALTH, case, model), evidence, watched, opinion))
        self._pending[session.row] = _Pending(task, opinion, case.advice.era, session.step, subject, case.now)
        if len(self._pending) > MOST_PENDING:  # Sessions that never came back for theirs.
            self._pending.pop(next(iter(self._pending))).task.cancel()

    async def close(self) -> None:
        tasks = [pending.task for pending in self._pending.values()]
        self._pending.clear()
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


def _warning(case: Case, model: Model) -> Action | None:
    """Steer while the work has steers left, then stop. After a steer the agent gets some time to mend its ways."""
    pace, table = case.advice.pace, case.settings.hooks.responsibilities.get(responsibilities.HEALTH)
    from_variables = model.limits.model_dump(include=set(Steering.model_fields))
    steering = Steering.model_validate(from_variables | (table.settings if table else {}))
    if case.now < pace.grace_until <= case.now + steering.steering_grace_seconds:  # The clock may have gone back.
        case.detail.notes.append("A health check failed in the grace period after a steer.")
        pace.look_at = pace.grace_until
        return None
    if steering.steering_enabled and pace.steers < steering.max_steers_per_worker:
        pace.steers += 1
        pace.look_at = pace.grace_until = case.now + steering.steering_grace_seconds
        return Action.STEER
    pace.look_at = case.now
    return Action.BLOCK
