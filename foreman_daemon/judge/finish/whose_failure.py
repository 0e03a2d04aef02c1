"""Whether a failing test is the job's doing. Any other is only told to the user, unless a claim covers it."""

import re

from foreman_daemon.core.case import View
from foreman_daemon.core.ledger import FailedTest
from foreman_daemon.judge.facts import CHANGES
from foreman_daemon.judge.finish.facts import TEST_TEXTS
from foreman_daemon.judge.finish.memory.failures import is_in_changed_test
from foreman_daemon.judge.finish.state_of_work import prompt_of
from foreman_daemon.judge.readers import paths
from foreman_daemon.judge.readers.checks.coverage import own_name

_IMPORT = r"(?m)^(?:from (?=\S+ import)|import |use |#include |\} from |.*\brequire\b).{0,200}"
_EVERYONES = {"import", "from", "__init__", "index", "main", "lib", "mod", "src"}


def is_the_jobs(view: View, failure: FailedTest) -> bool:
    seen_to_pass = any(each.key == failure.key for each in view.session.ledger.cleared)
    if failure.own or seen_to_pass or prompt_of(view).is_about(failure):
        return True
    return _was_written_here(view, failure) or exercises_the_change(view, failure)


def exercises_the_change(view: View, failure: FailedTest) -> bool:
    """Its file or its class is called after a file that the job changed, or its file imports one."""
    results = view.session.ledger.results
    changed = {
        paths.subject(path) for path in results.changed_after(view.session.job.started_at) if not paths.is_test(path)
    }
    places = (
        [failure.file, *failure.name.split(".")[-3:-1]] if failure.label else results.run_of(failure).selection.targets
    )
    text = (view.known(TEST_TEXTS) or {}).get(failure.file, "")
    imported = {word.lower() for line in re.findall(_IMPORT, text) for word in re.findall(r"[\w-]+", line)}
    return not changed.isdisjoint({*map(paths.subject, places), *(imported - _EVERYONES)})


def _was_written_here(view: View, failure: FailedTest) -> bool:
    ledger, changes, name = view.session.ledger, view.known(CHANGES), own_name(failure.name)
    if not is_in_changed_test(ledger, failure):
        return False
    if name and changes and changes.files:
        return any(name in (each.after or "") and name not in (each.before or "") for each in changes.files)
    return not name or any(paths.subject(path) == paths.subject(failure.file) for path in ledger.written)
