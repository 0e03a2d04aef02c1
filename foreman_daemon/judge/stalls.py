"""Whether a turn stands still, because its host asks the user something or because it died, and when that ends."""

from foreman_daemon.core.case import Case
from foreman_daemon.core.events import Answered, Author, Died, End, Finish, Prompt, ToolCall, ToolResult, Waiting
from foreman_daemon.core.session import Stall
from foreman_daemon.core.text import excerpt
from foreman_daemon.judge.readers.calls import describe, fingerprint

TEXT_LIMIT = 300
MOST_BUSY = 32


def follow(case: Case) -> None:
    work, event = case.session.work, case.event
    if isinstance(event, Waiting | Died):
        new = _begun(case, event)
        if work.stall is None or (work.stall.kind, work.stall.call) != (new.kind, new.call):
            work.stall = new
    elif work.stall and _ends(case, work.stall):
        work.stall = None
    elif work.stall and isinstance(event, ToolCall) and case.subagent not in work.stall.busy:
        work.stall.busy = (*work.stall.busy[1 - MOST_BUSY :], case.subagent)


def _begun(case: Case, event: Waiting | Died) -> Stall:
    text = excerpt(event.text.strip(), TEXT_LIMIT)
    if isinstance(event, Died):
        return Stall(kind="error", text=text, since=case.now)
    stall = Stall(text=text, since=case.now, subagent=case.subagent, reports_answer=event.reports_answer)
    if event.call:
        stall.text, stall.call = f"{text}: {describe(event.call)}", fingerprint(event.call, "")
    return stall


def _ends(case: Case, stall: Stall) -> bool:
    """Most hosts do not say that the user has answered, so it shows in what the agent that asked does next."""
    is_asker = case.subagent == stall.subagent
    match event := case.event:
        case ToolCall():
            return is_asker and not stall.reports_answer
        case ToolResult() if stall.call:
            return fingerprint(event.call, "") == stall.call
        case ToolResult():
            # Claude Code does not say which agent asks. It is none that has begun a call since.
            may_be_asker = stall.kind == "waiting" and not stall.subagent and case.subagent not in stall.busy
            return (is_asker or may_be_asker) and not stall.reports_answer
        case Prompt():
            return event.author is Author.USER or (stall.kind == "error" and is_asker)
        case Finish():
            return is_asker or not event.waiting
        case Answered() | End():
            return stall.kind == "waiting"
    return True
