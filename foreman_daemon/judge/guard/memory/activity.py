"""When the session's calls ran and what they wrote: the evidence from which we tell whose a change is."""

from collections.abc import Iterator

from foreman_daemon.core.case import Case, View
from foreman_daemon.core.events import Died, End, Ending, Finish, Interrupt, Prompt, ToolCall, ToolResult
from foreman_daemon.core.guard import Busy, WriteScope
from foreman_daemon.core.ownership import BusySpan
from foreman_daemon.core.stakes import Copy, Owner
from foreman_daemon.core.state import without_entry
from foreman_daemon.core.text import digest
from foreman_daemon.core.verdict import Verdict
from foreman_daemon.judge.guard.effects.activity import write_scope_of
from foreman_daemon.judge.guard.facts import STAKES, SURVEY, WRITTEN
from foreman_daemon.judge.readers.calls import call_key

LONGEST_CALL = 3600  # Seconds. A session that died in mid-call owns nothing after this.
UNATTENDED = 120  # The user may have been at work beside a background command long before their next prompt.
MOST_CALLS = 32
MOST_WRITTEN = 24
MOST_STASHES = 10
_BACKGROUND = "background"


def drop_abandoned(case: Case) -> None:
    """A call that is over and has not reported back may have been denied, so nothing since it began is its doing."""
    match case.event:
        case Prompt(turn=turn) if turn and turn == case.session.work.turn:
            return
        case Prompt(amends=False) | Interrupt(denied=True) | End() if not case.subagent:
            ending = ""
        case Prompt() | ToolCall() | Finish():
            ending = _alone_mark(case)
        case _:
            return
    for busy in case.session.guard.busy.values():
        busy.calls = tuple(key for key in busy.calls if key == _BACKGROUND or not key.endswith(ending))


def settle(case: Case, verdict: Verdict, clock: float) -> Iterator[BusySpan]:
    memory = case.session.guard
    yield from [_close(case, scope, busy.latest) for scope, busy in list(memory.busy.items()) if not busy.calls]
    match case.event:
        case ToolCall() if not verdict.action.refuses:
            memory.call_at = clock
            if (stakes := case.known(STAKES)) and stakes.stashes is not None:
                memory.stashes = tuple(stakes.stashes)[-MOST_STASHES:]
            _note_moves(case)
            if (scope := write_scope_of(case)) is not None:
                yield _open(case, scope, _call_key(case), clock)
        case ToolResult() as result:
            yield from _call_ended(case, result, clock)
        case Prompt(amends=False) | Finish(waiting=False) | Interrupt() | Died() | End() if not case.subagent:
            # What still runs, or has just been stopped, has been the session's until now.
            longest = UNATTENDED if isinstance(case.event, Prompt) else LONGEST_CALL
            for scope, busy in list(memory.busy.items()):
                yield _close(case, scope, min(case.now, busy.latest + longest))


def _note_moves(case: Case) -> None:
    memory = case.session.guard
    for impact in survey.impacts if (survey := case.known(SURVEY)) else ():
        if isinstance(impact.effect, Copy) and impact.effect.moves and impact.reached:
            path = digest(impact.reached[0].path)
            is_theirs = impact.source_owner is not Owner.SESSION
            memory.moved = (*(each for each in memory.moved if each != path), *[path] * is_theirs)[-MOST_WRITTEN:]


def call_began_at(view: View) -> float:
    """For a result: no later than when its call began."""
    memory, key = view.session.guard, _call_key(view)
    return min([memory.call_at, *(busy.since for busy in memory.busy.values() if key in busy.calls)])


def _call_ended(case: Case, result: ToolResult, clock: float) -> Iterator[BusySpan]:
    memory, key = case.session.guard, _call_key(case)
    for scope, busy in list(memory.busy.items()):
        if key in busy.calls:
            at = busy.calls.index(key)
            busy.calls = busy.calls[:at] + busy.calls[at + 1 :]
            busy.latest = busy.latest if result.ending is Ending.NEVER_RAN else case.now
            if not busy.calls:
                yield _close(case, scope, busy.latest)
    if result.ending is Ending.NEVER_RAN:
        return
    if result.ending is Ending.BACKGROUND or (case.script and any(each.background for each in case.script.commands)):
        yield _open(case, WriteScope.NEW_FILES, _BACKGROUND, clock)
    for path, stamp in (case.known(WRITTEN) or {}).items():
        kept = [item for item in memory.written.items() if item[0] != digest(path)][1 - MOST_WRITTEN :]
        memory.written = dict([*kept, (digest(path), stamp.modified)])


def _call_key(view: View) -> str:
    assert view.call
    return call_key(view) + (_alone_mark(view) if view.call.alone else "")


def _alone_mark(view: View) -> str:
    """Suffix for calls that run alone: the agent's next event proves that they ended."""
    return f"@{digest(view.subagent)[:4]}"


def _open(case: Case, scope: WriteScope, key: str, now: float) -> BusySpan:
    memory = case.session.guard
    busy = memory.busy.get(scope) or Busy(since=now)
    memory.busy = {**memory.busy, scope: busy}
    busy.latest, busy.calls = now, (*busy.calls[1 - MOST_CALLS :], key)
    return BusySpan(scope, busy.since, now + LONGEST_CALL)


def _close(case: Case, scope: WriteScope, ended: float) -> BusySpan:
    memory = case.session.guard
    span = BusySpan(scope, memory.busy[scope].since, ended)
    memory.busy = without_entry(memory.busy, scope)
    return span
