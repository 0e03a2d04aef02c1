"""Where the work stands at a finish: the results that bear on its code, and the questions asked of them."""

import posixpath
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from foreman_daemon.core.case import Fact, View
from foreman_daemon.core.changes import Changes
from foreman_daemon.core.checks import CheckKind
from foreman_daemon.core.evidence import EVERY_FILE, NO_SESSION, Placed, Result, TreeEvidence
from foreman_daemon.core.script import within
from foreman_daemon.core.text import listing
from foreman_daemon.judge.facts import CHANGES, own_changes
from foreman_daemon.judge.finish.facts import COMMANDS, EVIDENCE
from foreman_daemon.judge.finish.failures import CheckState, Failure, check_states, clears, test_failures
from foreman_daemon.judge.finish.results import of_trial
from foreman_daemon.judge.readers import paths
from foreman_daemon.judge.readers.checks.coverage import is_narrowed, is_same
from foreman_daemon.judge.readers.checks.report import Named
from foreman_daemon.judge.readers.code.moves import renamed
from foreman_daemon.judge.readers.disposable import is_built


@dataclass(frozen=True, slots=True)
class Edited:
    step: int  # 0 when only the working tree shows the change.
    at: float


@dataclass(frozen=True, slots=True)
class Standing:
    """Paths are from `top`."""

    top: str
    began: float  # The job.
    trees: Sequence[TreeEvidence]
    edits: Mapping[str, Edited]  # The files of code that the session has changed, in any job. The latest last.
    has_edited: bool  # This job changed something other than tests and throwaway scripts.
    runs: Sequence[Placed]  # Of tests. The oldest first.
    failures: Sequence[Failure]  # On this code, or in the session's last run of that test.
    cleared: Sequence[Failure]  # Tests that failed in this job and no longer do.
    checks: Sequence[CheckState]  # Other than tests.

    @property
    def current(self) -> list[Placed]:
        """The project's own tests, on this code."""
        return [run for run in self.runs if run.is_current and not run.result.scratch]

    @property
    def changed(self) -> list[str]:
        """The files of code that this job has changed."""
        return [path for path, edit in self.edits.items() if edit.at >= self.began]

    def edited_since(self, run: Placed | None) -> list[str]:
        """What the agent has changed that the run did not meet. With no run, all that it has changed."""
        if run and EVERY_FILE in run.differs:
            return [path for path, edit in self.edits.items() if edit.at > run.result.at]
        return [path for path in self.edits if run is None or path in run.differs]

    def name_edits(self, files: Sequence[str]) -> str:
        """`src/calc.py (step 4) and src/util.py`, the latest first."""
        steps = {path: self.edits[path].step if path in self.edits else 0 for path in reversed(files)}
        return listing([f"{path} (step {step})" if step else path for path, step in steps.items()], 3)

    def is_old(self, failure: Failure) -> bool:
        """It was seen to fail without the job's changes, and is not in a test that the job has changed."""
        trial = failure.run.result.trial
        if trial and failure.run.result.at >= self.began:
            return trial.excuse == "older" or any(is_same(Named(*test[:2]), failure.test) for test in trial.older)
        before = [run.result for run in self.runs if run.result.at < self.began]
        before += [run.result for run in self.runs if run.met_old_code and not self.is_in_changed_test(failure)]
        if not failure.label:
            return any(each.status == "failed" and each.scope == failure.run.result.scope for each in before)
        failed_before = any(is_same(Named(*test[:2]), failure.test) for each in before for test in each.faults)
        return failed_before and not (failure.was_green and failure.test.first_at >= self.began)

    def is_in_changed_test(self, failure: Failure) -> bool:
        words = {paths.subject(failure.test.file), *map(paths.subject, failure.test.name.split(".")[:-1])}
        return any(paths.is_test(path) and paths.subject(path) in words for path in self.changed)

    def reaches(self, result: Result, path: str) -> bool:
        """Whether a run that nothing narrowed is of the tree, the folder and the language that hold this file."""
        file, folder = posixpath.normpath(f"{self.top}/{path}"), result.scope.folder or result.root
        below = f"{folder[len(result.root) + 1 :]}/" if within(folder, result.root) else ""
        serves_the_tree = paths.is_test(below) or is_built(below)
        home = max(
            (tree for tree in self.trees if within(file, tree.root)), key=lambda tree: len(tree.root), default=None
        )
        is_its_tree = len(self.trees) == 1 or home is None or not home.is_apart or result.root == home.root
        is_its_language = result.scope.language in ("", paths.language_of(path))
        return is_its_tree and is_its_language and within(file, result.root if serves_the_tree else folder)


def is_whole(result: Result) -> bool:
    """Tests that the project's own settings leave out do not count. A job that changes those is marked."""
    return not (result.mistyped or is_narrowed(result.scope))


def when(view: View, result: Result) -> str:
    if result.source == "trial":
        return "in a trial"
    if view.session.row == NO_SESSION:
        return "in an agent's session"
    return f"at step {result.step}" if result.session == view.session.row else "in another session"


def _standing(view: View) -> Standing:
    changes, began = view.known(CHANGES) or Changes(), view.session.job.started_at
    top = changes.root or view.place.root or view.place.cwd
    trees = _with_trials(view, view.known(EVIDENCE) or (TreeEvidence(top),))
    runs: list[Placed] = []
    failures: list[Failure] = []
    cleared: list[Failure] = []
    checks: list[CheckState] = []
    for tree in trees:
        # What holds of this code has the last word, whenever it ran.
        bearing = sorted((each for each in tree.results if _bears(view, each)), key=lambda each: each.is_current)
        bearing = [replace(each, met_old_code=True) if _is_past(each, began) else each for each in bearing]
        tests = [each for each in bearing if each.result.kind is CheckKind.TESTS]
        standing, gone = test_failures(tests, view.session.row)
        for failure in standing:
            present = _as_it_is_now(failure, tests, changes)
            failures += filter(None, [present])
            gone += [] if present else [failure]
        runs += tests
        cleared += (each for each in gone if each.run.result.at >= began and not each.run.result.scratch)
        checks += check_states(each for each in bearing if each.result.kind is not CheckKind.TESTS)
    own = own_changes(view, changes)
    has_edited = view.session.ledger.edited or any(
        not paths.is_test(c.path) and not paths.is_scratch(c.path) for c in own
    )
    runs.sort(key=lambda each: each.result.at)
    return Standing(top, began, trees, dict(_edits(view, top, changes)), has_edited, runs, failures, cleared, checks)


def _with_trials(view: View, trees: Sequence[TreeEvidence]) -> list[TreeEvidence]:
    fresh = [Placed(result) for run in view.known(COMMANDS) or () if not run.reused for result in of_trial(view, run)]
    roots = {tree.root for tree in trees}
    trees = [*trees, *(TreeEvidence(root) for root in {each.result.root for each in fresh} - roots)]
    return [replace(t, results=(*t.results, *(each for each in fresh if each.result.root == t.root))) for t in trees]


def _bears(view: View, run: Placed) -> bool:
    """On other code, only the session's own runs do. After a pause, any of those may have been run again unseen."""
    is_own = run.result.session == view.session.row and run.result.at > view.session.ledger.blind_at
    is_stale_script = run.result.scratch and run.result.at < max(
        view.session.job.started_at, view.session.ledger.maybe_tested_at
    )
    is_told_apart = run.result.source == "ci" or run.result.proof  # See late.py and proof.py.
    return (not run.differs or is_own) and not (is_stale_script or is_told_apart)


def _is_past(run: Placed, began: float) -> bool:
    return run.result.at < began and not run.is_current


def _as_it_is_now(failure: Failure, runs: Sequence[Placed], changes: Changes) -> Failure | None:
    """A test that was renamed or moved is the same test. None if it has passed under its new name, or is gone."""
    if failure.run.is_current or not any(map(paths.is_test, failure.run.differs)):
        return failure
    if failure.label and (test := renamed(failure.test, changes.files)):
        moved = replace(failure, test=test)
        return None if any(clears(run, moved) for run in runs if run.result.at > failure.run.result.at) else moved
    homes = [failure.test.file] if failure.test.file else failure.run.result.scope.targets
    gone = failure.run.gone
    is_gone = any(paths.is_named_by(path, home) for path in gone for home in homes)
    return None if is_gone or any(f"{paths.stem(path)}." in failure.test.name for path in gone) else failure


def _edits(view: View, top: str, changes: Changes) -> Iterator[tuple[str, Edited]]:
    """By the calls, and by the tree, which also shows what scripts have changed and what has been taken back."""
    began, seen = view.session.job.started_at, view.session.ledger.edits
    found = {posixpath.relpath(p, top): Edited(e.step, e.at) for p, e in seen.items() if p != EVERY_FILE}
    for change in own_changes(view, changes):
        known = found.get(change.path, Edited(0, began))
        # A deleted file has only its folder's time, which any later file in that folder renews.
        is_later = change.status != "deleted" and change.changed_at > known.at
        if paths.is_code(change.path):
            found[change.path] = Edited(0, change.changed_at) if is_later else known
    return iter(sorted(found.items(), key=lambda item: item[1].at))


STANDING = Fact[Standing]("where the work stands", _standing, (CHANGES, EVIDENCE, COMMANDS))


def standing_of(view: View) -> Standing:
    """If it could not be worked out, nothing is known to have run or changed."""
    return view.known(STANDING) or Standing(view.job_root, view.session.job.started_at, (), {}, False, (), (), (), ())
