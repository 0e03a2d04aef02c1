"""Follows an agent that goes back to old code for a while, to see what fails there.

Runs on old code are entered like any other, since the agent may stay there. When its own code comes back, so do the
results that it had, and what failed meanwhile is known to fail without the changes.
"""

from foreman_daemon.core.case import Case
from foreman_daemon.core.ledger import Changed, LastEdit, Ledger
from foreman_daemon.core.script import within
from foreman_daemon.core.text import digest
from foreman_daemon.judge.finish.memory.failures import remember_as_old
from foreman_daemon.judge.readers import paths
from foreman_daemon.judge.readers.code import edits
from foreman_daemon.judge.readers.code.edits import Replacements


def set_aside(case: Case, place: str) -> None:
    """Git puts old code in place of the agent's: in one file or folder, or everywhere for `.`."""
    ledger = case.session.ledger
    results = ledger.results
    ledger.set_aside, ledger.undo = ledger.set_aside or results.snapshot(), None
    own = [path for path in results.changed_after(case.session.job.started_at) if not paths.is_test(path)]
    for path in own:
        if place == "." or within(path, place):
            results.changed = {**results.changed, path: Changed(case.session.step, case.now)}
    results.touched = any(results.changed[path].at < case.now for path in own)


def bring_back(ledger: Ledger) -> bool:
    """False if nothing was set aside."""
    if ledger.set_aside is None:
        return False
    remember_as_old(ledger, [one for one in ledger.results.failures if one not in ledger.set_aside.failures])
    ledger.results, ledger.set_aside = ledger.set_aside, None
    return True


def undoes_last_edit(ledger: Ledger, path: str, replacements: Replacements) -> bool:
    """Note an edit. If it is the last one in reverse, go back to the results from before that."""
    last, results = ledger.undo, ledger.results
    is_undo = last is not None and last.edit == _hash(path, replacements)
    ledger.undo = LastEdit(edit=_hash(path, [(new, old) for old, new in replacements]), results=results)
    if not (last and is_undo):
        ledger.results = results.snapshot()
        return False
    if not edits.is_for_debugging(replacements):
        before = {failure.key: failure.step for failure in last.results.failures}
        remember_as_old(ledger, [one for one in results.failures if before.get(one.key, one.step) != one.step])
    ledger.results = last.results
    return True


def _hash(path: str, replacements: Replacements) -> str:
    return digest(path, *(text for pair in sorted(replacements) for text in pair))
