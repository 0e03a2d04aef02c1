"""Whether a job's tests tell its code from the old. It only informs."""

from collections.abc import Iterator, Sequence

from foreman_daemon.core.case import View
from foreman_daemon.core.changes import Change, Changes
from foreman_daemon.core.checks import CheckKind
from foreman_daemon.core.evidence import Placed
from foreman_daemon.core.receipt import PROOFS
from foreman_daemon.core.text import digest
from foreman_daemon.core.trials import Proof, ProofRun
from foreman_daemon.judge.facts import CHANGES, own_changes
from foreman_daemon.judge.finish.facts import COMMANDS, EVIDENCE, SUITE
from foreman_daemon.judge.finish.failures import Failure, clears, test_failures
from foreman_daemon.judge.finish.standing import standing_of
from foreman_daemon.judge.readers import paths
from foreman_daemon.judge.readers.checks.coverage import is_same, own_name
from foreman_daemon.judge.readers.checks.report import Named
from foreman_daemon.judge.readers.code.changed_tests import changed_tests, changes_code, changes_tests, is_for_tests


def proof_of(view: View) -> Proof | None:
    """None if the job changed no code but tests."""
    if (changes := view.known(CHANGES)) is None:
        has_code = any(paths.is_source(path) and not is_for_tests(path) for path in standing_of(view).changed)
        return "unknown" if has_code else None
    own = own_changes(view, changes)
    if not changes_code(own):
        return None if changes.complete else "unknown"
    if went_from_red_to_green(view, own, standing_of(view).current):
        return "fails-before"
    if not changes_tests(own):
        return "no-test" if changes.complete and changes.exact else "unknown"
    found = {each for tree in changes.trees for each in _by_file(view, changes.of(tree))}
    return "fails-before" if "fails-before" in found else "passes-before" if found == {"passes-before"} else "unknown"


def proof_remarks(view: View, proof: Proof | None) -> list[str]:
    """Nothing is said of missing tests in a project that has none."""
    suite = view.known(SUITE)
    has_tests = suite.exists if suite else bool(standing_of(view).runs)
    return [PROOFS[proof]] if proof and (proof == "passes-before" or (proof == "no-test" and has_tests)) else []


def basis_of(own: Sequence[Change]) -> str:
    """Stands for the old code, given the new."""
    return digest(*sorted(f"{each.path} {each.before_id}" for each in own if paths.is_versioned(each.path)))


def stored_proofs(view: View, root: str, basis: str) -> list[ProofRun]:
    """Those of this code against the same old code, from any session."""
    runs = (run for tree in view.known(EVIDENCE) or () if tree.root == root for run in tree.results)
    proofs = (run.result.proof for run in runs if run.is_current and run.is_certain)
    return [proof for proof in proofs if proof and proof.basis == basis]


def _by_file(view: View, changes: Changes) -> Iterator[Proof]:
    """What is known of each file of tests that the job changed in one tree."""
    own = tuple(own_changes(view, changes))
    fresh = [run.proof for run in view.known(COMMANDS) or () if run.proof and run.root == changes.root]
    proofs = [*stored_proofs(view, changes.root, basis_of(own)), *fresh]
    known = {file: proof.found for proof in proofs for file in proof.files}
    return (known.get(digest(file), "unknown") for file in changed_tests(own).files)


def went_from_red_to_green(view: View, own: Sequence[Change], now: Sequence[Placed], prefix: str = "") -> bool:
    """A test failed when it last ran on the old code, and passes in one of `now`. It has not changed meanwhile."""
    changed = {prefix + each.path: each for each in own}
    for tree in view.known(EVIDENCE) or ():
        runs = (run for run in tree.results if run.result.kind is CheckKind.TESTS and not run.result.scratch)
        old = [run for run in runs if run.met_old_code and run.differs and changed.keys() >= set(run.differs)]
        for failure in test_failures(run for run in old if run.is_certain)[0]:
            since = tuple(changed[path] for path in failure.run.differs)
            if any(_passes(failure, run) for run in now) and _is_unchanged(failure, since, own):
                return True
    return False


def _passes(failure: Failure, run: Placed) -> bool:
    result = run.result
    fails = any(is_same(Named(*fault[:2]), failure.test) for fault in result.faults)
    has_ended = result.status == "passed" or (result.status == "failed" and bool(failure.label) and not fails)
    return has_ended and run.is_certain and result.shows_tests and clears(run, failure)


def _is_unchanged(failure: Failure, since: tuple[Change, ...], own: Sequence[Change]) -> bool:
    """Nor have its fixtures. A failure with no name, as of a build, counts only if the job has written tests."""
    name = own_name(failure.test.name)
    if not changes_tests(since):
        return bool(failure.label) or changes_tests(own)
    tests = changed_tests(since)
    has_fixtures = any(is_for_tests(path) and path not in tests.files for path in tests.needs)
    is_elsewhere = not any(
        name in f"{each.path}{each.before}{each.after}" for each in since if each.path in tests.needs
    )
    is_untouched = bool(tests.touched) and name in {test.name for test in {*tests.every} - {*tests.touched}}
    return not has_fixtures and (is_elsewhere or is_untouched)
