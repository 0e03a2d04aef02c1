"""The marks in a job's own diff, and which of them nobody has allowed for."""

import re

from foreman_daemon.core.case import Fact, Unknown, View
from foreman_daemon.core.changes import Change, Changes
from foreman_daemon.core.marks import Mark, MarkReading
from foreman_daemon.core.stakes import Owner
from foreman_daemon.judge.facts import CHANGES, MESSAGE, PROMPT
from foreman_daemon.judge.readers.code.marks import read_marks


def own_changes(view: View, changes: Changes) -> list[Change]:
    """With no checkpoint, a diff also holds the user's earlier edits, so a call must have been seen to make each."""
    if changes.exact:
        return [change for change in changes.files if change.owner is Owner.SESSION]
    seen = view.session.ledger.results.changed
    return [change for change in changes.files if change.path in seen and seen[change.path].step]


def _marks(view: View) -> MarkReading | Unknown:
    changes = view.fact(CHANGES)
    return changes if isinstance(changes, Unknown) else read_marks(own_changes(view, changes))


MARKS = Fact[MarkReading]("the marks in the job's diff", _marks, (CHANGES,))
MARK_NEEDS = (MARKS, MESSAGE, PROMPT)  # What `open_marks` asks for.


def open_marks(view: View) -> list[Mark]:
    """Those that neither the prompt nor the message allows for. They keep a receipt from `verified`."""
    reading, message = view.known(MARKS), view.known(MESSAGE)
    said = f"{view.session.job.text}\n{message.text if message else ''}".lower()
    return [mark for mark in (reading.marks if reading else ()) if not re.search(rf"\b{mark.kind}", said)]
