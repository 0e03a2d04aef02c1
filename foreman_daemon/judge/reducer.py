"""The one way in which a session's state changes: as an event begins, with its facts, and with its verdict."""

from dataclasses import replace

from foreman_daemon.core.advice import AdviceMemory, Pace
from foreman_daemon.core.case import Case
from foreman_daemon.core.events import Finish
from foreman_daemon.core.ownership import BusySpan
from foreman_daemon.core.verdict import Verdict
from foreman_daemon.judge import stalls, turns
from foreman_daemon.judge.containment import contained
from foreman_daemon.judge.facts import CHANGES
from foreman_daemon.judge.finish.facts import CHILDREN, NEW_TREES
from foreman_daemon.judge.finish.memory import ledger
from foreman_daemon.judge.guard.facts import INSTRUCTIONS, SNAPSHOT, WRITTEN
from foreman_daemon.judge.guard.memory import activity, dialogs, history, instructions
from foreman_daemon.judge.loops.memory import repeats

# Gathered whichever rules are asked about the event: ownership, bans and receipts rest on them.
NEEDS = (SNAPSHOT, INSTRUCTIONS, WRITTEN, CHILDREN, CHANGES, NEW_TREES)


def begin(case: Case, work_id: str | None) -> Case:
    session = case.session
    job, piece = session.job.number, session.work.number
    case = turns.as_meant(case)
    turns.begin(case, work_id)
    stalls.follow(case)
    new_job, new_work = session.job.number != job, session.work.number != piece
    if new_job:
        session.advice = AdviceMemory(era=session.advice.era, told=session.advice.told)
    if new_work:
        session.advice.pace = Pace()
    if new_work or isinstance(case.event, Finish):
        session.advice.era += 1
    return replace(case, new_job=new_job, new_work=new_work) if new_work else case


def remember(case: Case) -> None:
    """Before the rules are asked."""
    for part in (ledger, history, dialogs, instructions, repeats):
        with contained(case, f"{part.__name__}.remember"):
            part.remember(case)


def settle(case: Case, verdict: Verdict, clock: float) -> list[BusySpan]:
    """With the verdict that the host will get, and the time by which files are dated. The spans are to be stored."""
    turns.conclude(case, verdict.action)
    case.session.advice = case.drafts.advice or case.session.advice
    if case.drafts.told is not None:
        case.session.told.problems = tuple(case.drafts.told)
    for part in (ledger, instructions, repeats):
        with contained(case, f"{part.__name__}.settle"):
            part.settle(case, verdict)
    return list(activity.settle(case, verdict, clock))
