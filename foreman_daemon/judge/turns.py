"""The life of a job and of a piece of work: how they begin, and what a verdict does to them."""

from dataclasses import replace

from foreman_daemon.core.case import Case
from foreman_daemon.core.events import Author, End, Ending, Finish, Interrupt, Prompt, Start, ToolCall, ToolResult
from foreman_daemon.core.session import JOB_LIMIT, Phase, Session, Turn, UserJob
from foreman_daemon.core.text import clip, excerpt
from foreman_daemon.core.verdict import Action
from foreman_daemon.judge import speakers
from foreman_daemon.judge.finish.background import awaits_a_result
from foreman_daemon.judge.finish.send_back import names_of
from foreman_daemon.judge.guard.memory import activity
from foreman_daemon.judge.readers.calls import fingerprint
from foreman_daemon.judge.readers.language.followup import is_follow_up

MOST_OVERRULED = 50
OPENING = 60
_AFTER_FINISH = {
    Action.ALLOW: Phase.DONE,
    Action.STEER: Phase.DONE,
    Action.BLOCK: Phase.SENT_BACK,
    Action.HALT: Phase.HALTED,
}


def as_meant(case: Case) -> Case:
    """The event as it is meant, where that takes more than its host can tell."""
    match event := case.event:
        case Prompt():
            return replace(case, event=speakers.as_spoken(case, event))
        case Finish(waiting=False) if awaits_a_result(case, event):
            return replace(case, event=replace(event, waiting=True))
    return case


def begin(case: Case, work_id: str | None) -> None:
    """Bring the session up to this event."""
    session, event = case.session, case.event
    session.cwd, session.root, session.seen_at = case.place.cwd, case.place.root, case.now
    session.ended = isinstance(event, End)
    session.step += isinstance(event, ToolCall)
    activity.drop_abandoned(case)
    speakers.note_scheduled(case)
    if isinstance(event, Prompt):
        _hear(case, event, work_id)
    elif (session.job.superseded or not session.job.number) and not isinstance(event, Start | Interrupt | End):
        _new_job(case, _unseen_job(session))
        _new_work(case, work_id)
    elif isinstance(event, ToolCall) and session.work.phase is Phase.DONE:
        session.work.phase = Phase.WORKING


def _hear(case: Case, prompt: Prompt, work_id: str | None) -> None:
    job, text = case.session.job, excerpt(prompt.text.strip(), JOB_LIMIT)
    amends = prompt.amends or (prompt.turn != "" and prompt.turn == case.session.work.turn)
    if job.superseded:
        _new_job(case, UserJob(text=text) if prompt.author is Author.USER else _unseen_job(case.session))
    elif job.number and (amends or is_follow_up(prompt.text)):
        if prompt.author in (Author.USER, job.author):
            job.text = clip(f"{job.text}\n\n{text}".lstrip(), JOB_LIMIT)
            job.last_began = _latest_work(case.session)
    else:
        _new_job(case, UserJob(text=text, author=prompt.author))
    # A notification earns no new send-back and lifts no halt. A scheduled turn after work that was done is new work.
    scheduled_turn = prompt.turn != "" and case.session.work.phase is Phase.DONE
    if case.session.job is not job or prompt.author is Author.USER or not amends or scheduled_turn:
        _new_work(case, work_id)
        case.session.work.turn = prompt.turn


def _unseen_job(session: Session) -> UserJob:
    """A prompt that was missed may be one that the agent has scheduled."""
    return UserJob(author=Author.AGENT if session.job.superseded and session.work.scheduled else Author.USER)


def _new_job(case: Case, job: UserJob) -> None:
    """A prompt that interrupts a turn keeps its starting point, so what that turn broke stays the job's."""
    last, session = case.session.job, case.session
    job.number, job.started_at, job.root = last.number + 1, case.now, case.place.root or case.place.cwd
    has_acted = session.ledger.edited or session.ledger.begun or session.ledger.deeds.ran_at >= last.started_at > 0
    if has_acted and session.work.phase in (Phase.WORKING, Phase.SENT_BACK):
        job.started_at, job.root, job.head, job.baseline = last.started_at, last.root, last.head, last.baseline
        job.log_size = last.log_size
    job.last_began = _latest_work(session)
    case.session.job = job


def _latest_work(session: Session) -> float:
    """When the job began that a request to revert would mean."""
    job, ledger = session.job, session.ledger
    has_edited = ledger.edited or any(edit.at >= job.started_at for edit in ledger.edits.values())
    return job.started_at if has_edited else job.last_began


def _new_work(case: Case, work_id: str | None) -> None:
    last = case.session.work
    case.session.work = Turn(
        number=last.number + 1, id=work_id, started_at=case.now, overruled=last.overruled, scheduled=last.scheduled
    )


def conclude(case: Case, action: Action) -> None:
    work, event = case.session.work, case.event
    if work.overruled and isinstance(event, ToolResult) and event.ending is not Ending.NEVER_RAN and not event.failed:
        work.overruled = tuple(call for call in work.overruled if call != fingerprint(event.call, case.place.cwd))
    if action is Action.HALT and work.phase is not Phase.HALTED:
        work.halted_at = case.now
    if isinstance(event, Finish):
        work.phase, work.receipt = _AFTER_FINISH[action], case.detail.receipt
        work.continued |= action.refuses
        work.sent_back_for = case.detail.findings[0].seen[:OPENING] if action is Action.BLOCK else ""
        if action is Action.BLOCK:
            work.offered, work.offered_at = tuple(names_of(case.detail.findings)), case.session.step
    elif action is Action.HALT:
        work.phase, work.stopped_by = Phase.HALTED, case.detail.findings[0]


def supersede(session: Session) -> None:
    """A prompt of the user's was missed. The next event begins a job of which nothing is known."""
    session.job.superseded = session.job.number > 0
    session.guard.agreement, session.guard.answers, session.guard.message = None, (), ""


def overrule(work: Turn, call: str) -> None:
    """The user allows the call with this fingerprint, which also lifts a halt."""
    work.overruled = (*(other for other in work.overruled[-MOST_OVERRULED:] if other != call), call)
    if work.stopped_by:
        work.stopped_by, work.phase = None, Phase.WORKING
