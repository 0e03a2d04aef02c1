"""Whether a failing test is the job's doing. Any other is only told to the user, unless a claim covers it."""

from foreman_daemon.core.case import View
from foreman_daemon.judge.facts import CHANGES
from foreman_daemon.judge.finish.facts import TEST_TEXTS
from foreman_daemon.judge.finish.failures import Failure
from foreman_daemon.judge.finish.standing import standing_of
from foreman_daemon.judge.finish.state_of_work import prompt_of
from foreman_daemon.judge.readers import paths
from foreman_daemon.judge.readers.checks.coverage import own_name
from foreman_daemon.judge.readers.code.edits import imported_by


def is_the_jobs(view: View, failure: Failure) -> bool:
    if failure.was_green or failure.run.result.points_at_edits or prompt_of(view).is_about(failure.test):
        return True
    return _was_written_here(view, failure) or exercises_the_change(view, failure)


def exercises_the_change(view: View, failure: Failure) -> bool:
    """Its file or its class is called after a file that the job changed, or its file imports one."""
    test = failure.test
    changed = {paths.subject(path) for path in standing_of(view).changed if not paths.is_test(path)}
    places = [test.file, *test.name.split(".")[-3:-1]] if test.label else failure.run.result.scope.targets
    imported = imported_by((view.known(TEST_TEXTS) or {}).get(test.file, ""))
    return not changed.isdisjoint({*map(paths.subject, places), *imported})


def _was_written_here(view: View, failure: Failure) -> bool:
    changes, name = view.known(CHANGES), own_name(failure.test.name)
    if not standing_of(view).is_in_changed_test(failure):
        return False
    if name and changes and changes.files:
        return any(name in (each.after or "") and name not in (each.before or "") for each in changes.files)
    written = view.session.ledger.written
    return not name or any(paths.subject(path) == paths.subject(failure.test.file) for path in written)
