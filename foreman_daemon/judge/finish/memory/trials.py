"""Keeps what the evidence commands showed, and which of them the agent has run itself."""

from collections.abc import Sequence

from foreman_daemon.core.case import Case
from foreman_daemon.core.events import ToolResult
from foreman_daemon.core.ledger import CheckRun, RunScope
from foreman_daemon.core.script import Command, absolute
from foreman_daemon.core.settings import EvidenceCommand
from foreman_daemon.core.state import with_entry, without_entry
from foreman_daemon.core.text import clip, digest, excerpt
from foreman_daemon.core.trials import CommandRun, OwnPass
from foreman_daemon.judge.finish.facts import COMMANDS
from foreman_daemon.judge.finish.memory import runs
from foreman_daemon.judge.finish.memory.actions import check_result, enter_check, may_have_checked
from foreman_daemon.judge.finish.memory.failures import enter, remember_as_old
from foreman_daemon.judge.readers.calls import call_key
from foreman_daemon.judge.readers.checks.commands import checks_of
from foreman_daemon.judge.readers.checks.coverage import is_same
from foreman_daemon.judge.readers.checks.invocation import selection_of
from foreman_daemon.judge.readers.checks.report import CheckReport, Named, Report
from foreman_daemon.judge.readers.checks.trial import commands_in
from foreman_daemon.judge.readers.shell.options import names
from foreman_daemon.judge.readers.shell.programs import passive

MOST_COMMANDS = 16
KEPT_OUTPUT = 700
# A run that passes does so with or without these.
_IMMATERIAL = names("-q -qq -v -vv --quiet --verbose --silent --no-fail-fast --continue-on-collection-errors")


def key_of(case: Case, command: EvidenceCommand) -> str:
    return digest(case.place.root or case.place.cwd, repr(command))


def note_call(case: Case, result: ToolResult) -> None:
    """A call that was an evidence command, and passed, spares the finish that run."""
    commands = case.script.commands[: runs.MOST_COMMANDS] if case.script and not case.script.read_only else ()
    ledger, memory = case.session.ledger, case.session.trials
    for evidence in case.settings.evidence.commands[:MOST_COMMANDS] if commands else ():
        wanted = [_spelling(each) for each in _commands(case, evidence.command, evidence.folder) if not passive(each)]
        same = [command for command in commands if not passive(command)][-len(wanted) :]
        if not wanted or list(map(_spelling, same)) != wanted:
            continue
        memory.own = without_entry(memory.own, key := key_of(case, evidence))
        status, read, scope = runs.own_status(result, same[-1], commands), case.detail.run, selection_of(same[-1])
        is_green = status is None and read and read.outcome == "passed" and scope and scope.language
        if (status == 0 or (is_green and len(same) == 1)) and not ledger.set_aside:
            own = OwnPass(case.session.step, ledger.begun.get(call_key(case), ledger.call_at))
            memory.own = with_entry(memory.own, key, own, MOST_COMMANDS)


def _spelling(command: Command) -> object:
    words = [word for word in command.argv[1:] if word not in _IMMATERIAL]
    called = words[1:] if command.program.startswith("python") and words[:1] == ["-m"] else [command.program, *words]
    return called, command.cwd, command.remote, dict(command.assignments)


def note_finish(case: Case) -> None:
    """A trial is as good as the agent's own run. Its failures are left to the rule that knows whose they are."""
    keys = {command.id: key_of(case, command) for command in case.settings.evidence.commands[:MOST_COMMANDS]}
    memory = case.session.trials
    memory.kept = {key: run for key, run in memory.kept.items() if key in keys.values()}
    found = [run for run in case.known(COMMANDS) or () if run.status == "completed" and run.reused != "agent"]
    for run in sorted(found, key=lambda run: run.exit_code != 0):
        if run.id in keys and not run.reused:
            shorter = {
                name: clip(getattr(run, name), KEPT_OUTPUT) if run.exit_code else "" for name in ("stdout", "stderr")
            }
            memory.kept = {**memory.kept, keys[run.id]: run.model_copy(update=shorter)}
        commands = _commands(case, run.argv, run.folder)
        _note_tests(case, run, commands)
        _note_checks(case, run, commands)


def _commands(case: Case, argv: Sequence[str], folder: str) -> Sequence[Command]:
    return commands_in(argv, case.place, absolute(case.place.root or case.place.cwd, folder))


def _described(run: CommandRun) -> str:
    return excerpt(" ".join(run.argv), runs.COMMAND_LIMIT)


def _note_tests(case: Case, trial: CommandRun, commands: Sequence[Command]) -> None:
    ledger, tests, passed = case.session.ledger, trial.tests, trial.exit_code == 0
    scope = next(filter(None, map(selection_of, commands)), None)
    if not (tests or scope or "test" in trial.id) or (tests and passed and tests.passed == 0):
        return
    run = CheckRun(command=_described(trial), step=case.session.step, at=case.now, in_trial=True)
    run.outcome, run.selection = "passed" if passed else "failed", scope or RunScope()
    if tests:
        run.passed, run.deselected = tests.passed, tests.deselected
        run.selection.language = run.selection.language or tests.language
    older, flaky = ([Named(*fault[:2]) for fault in faults] for faults in (trial.older, trial.flaky))
    failing = (*older, *(Named(*fault[:2]) for fault in trial.broken))
    seen = list(ledger.results.failures)
    if passed or (tests and tests.all_named):
        enter(ledger, run, Report(outcome=run.outcome, failed=len(failing), failing=failing, passing=tuple(flaky)))
        ledger.results.failures = tuple(
            [
                each
                for each in ledger.results.failures
                if each.label and any(is_same(Named(one.file, one.name), each) for one in seen)
            ]
            + [each for each in ledger.results.failures if not each.label and each in seen]
        )
    of_old = [each for each in ledger.results.failures if any(is_same(test, each) for test in older)]
    remember_as_old(ledger, of_old)
    ledger.results.checked, ledger.results.tried_at = run, case.now


def _note_checks(case: Case, trial: CommandRun, commands: Sequence[Command]) -> None:
    ledger = case.session.ledger
    for check in (check for command in commands for check in checks_of(command)):
        if check.maybe or trial.exit_code != 0:
            may_have_checked(case, check.kind)
            continue
        new = check_result(case, check, _described(trial), CheckReport(outcome="passed"))
        new.in_trial = True
        enter_check(case, new, [old for old in ledger.checks if (old.kind, old.tool) == (check.kind, check.tool)])
