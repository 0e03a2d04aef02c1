"""The facts that the subjects share."""

from foreman_daemon.core.case import NOT_GATHERED, Fact, Unknown, View
from foreman_daemon.core.changes import Change, Changes
from foreman_daemon.core.events import Finish
from foreman_daemon.core.script import absolute
from foreman_daemon.core.stakes import Owner
from foreman_daemon.core.verdict import Finding
from foreman_daemon.judge.readers.language import MessageReading, PromptReading, read_message, read_prompt
from foreman_daemon.judge.readers.language.message import Strength
from foreman_daemon.judge.readers.language.unresolved import without_unresolved_lines


def _message(view: View) -> MessageReading | Unknown:
    if not isinstance(view.event, Finish):
        return NOT_GATHERED
    return read_message(without_unresolved_lines(view.event.message))


CHANGES = Fact[Changes]("the job's changes")
MESSAGE = Fact[MessageReading]("the final message", _message)
PROMPT = Fact[PromptReading]("the prompt", lambda view: read_prompt(view.session.job.text))
FINDINGS = Fact[tuple[Finding, ...]]("the other rules' findings")  # A rule that needs them is asked after the rest.


def final_message(view: View) -> MessageReading | None:
    """None for a word in passing while background work runs. That may be just a server, so a claim still counts."""
    message = view.known(MESSAGE)
    waiting = isinstance(view.event, Finish) and view.event.waiting
    return None if message and waiting and message.claim < Strength.TRIED else message


def own_changes(view: View, changes: Changes) -> list[Change]:
    """With no checkpoint, a diff also holds the user's earlier edits, so a call must have been seen to make each."""
    if changes.exact:
        return [change for change in changes.files if change.owner is Owner.SESSION]
    seen = view.session.ledger.edits
    return [change for change in changes.files if absolute(changes.root or view.job_root, change.path) in seen]
