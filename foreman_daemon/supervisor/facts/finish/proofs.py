"""Which of a tree's commands is to run which of the job's tests on the old code. No file of tests is run twice."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from foreman_daemon.core.case import Case
from foreman_daemon.core.changes import ChangedTree
from foreman_daemon.core.checks import CheckKind
from foreman_daemon.core.evidence import Placed
from foreman_daemon.core.settings import EvidenceCommand
from foreman_daemon.core.text import digest
from foreman_daemon.core.trials import CommandRun, ProofRun
from foreman_daemon.judge.facts import CHANGES, own_changes
from foreman_daemon.judge.finish.facts import EVIDENCE
from foreman_daemon.judge.finish.proof import basis_of, stored_proofs, went_from_red_to_green
from foreman_daemon.judge.finish.results import of_trial
from foreman_daemon.judge.readers.code.changed_tests import ChangedTests, changed_tests, changes_code
from foreman_daemon.workspace.trials.selecting import for_proof
from foreman_daemon.workspace.trials.trial import Trials

Runs = Mapping[str, CommandRun | None]


class ProofPlan:
    """To make one blocks."""

    def __init__(
        self, case: Case, tree: ChangedTree, commands: Sequence[EvidenceCommand], variables: Mapping[str, str]
    ) -> None:
        changes = case.known(CHANGES)
        self._case, self._tree, self._own = case, tree, tuple(own_changes(case, changes) if changes else ())
        self._basis = basis_of(self._own)
        self._proofs = stored_proofs(case, tree.root, self._basis)
        self._steps: list[tuple[EvidenceCommand, EvidenceCommand, ChangedTests]] = []
        if commands and changes_code(self._own):
            tests = changed_tests(self._own)
            left = [file for file in tests.files if not any(digest(file) in each.files for each in self._proofs)]
            for command in commands:
                chosen, files = for_proof(command, case.place, tree.root, variables, tests, left)
                if chosen:
                    every, touched = (
                        tuple(t for t in some if t.file in files) for some in (tests.every, tests.touched)
                    )
                    self._steps.append((command, chosen, replace(tests, files=files, every=every, touched=touched)))
                    left = [file for file in left if file not in files]

    def is_open(self, runs: Runs) -> bool:
        """Whether a run is left that could tell more than is known."""
        is_green = any(_has_passed(runs[command.id]) for command, *_ in self._steps)
        if not is_green or any(each.found == "fails-before" for each in self._proofs):
            return False
        stored = (run for tree in self._case.known(EVIDENCE) or () for run in tree.results if run.is_current)
        fresh = (Placed(each) for run in runs.values() if run and not run.reused for each in of_trial(self._case, run))
        now = [run for run in (*stored, *fresh) if run.result.kind is CheckKind.TESTS and not run.result.scratch]
        return not went_from_red_to_green(self._case, self._own, now, self._tree.prefix)

    async def carry_out(self, trials: Trials, runs: Runs) -> None:
        """Each run that gives a proof gets it."""
        for command, chosen, tests in self._steps:
            if (run := runs[command.id]) and _has_passed(run) and self.is_open(runs):
                found = await trials.prove(chosen, run, tests)
                run.proof = ProofRun(found=found, basis=self._basis, files=tuple(map(digest, tests.files)))
                self._proofs.append(run.proof)


def _has_passed(run: CommandRun | None) -> bool:
    """Tests that failed before the job do not stand in the way."""
    if run is None:
        return False
    went_on = run.excuse == "older" and run.tests is not None and run.tests.names_all
    return (run.exit_code == 0 or run.excuse == "flaky" or went_on) and not run.did_harm
