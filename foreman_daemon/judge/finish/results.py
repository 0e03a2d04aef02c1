"""Turns what a reader or a trial has found into a result."""

from collections.abc import Iterator, Sequence

from foreman_daemon.core.case import View
from foreman_daemon.core.checks import CheckKind
from foreman_daemon.core.evidence import NewResult, Result, RunScope
from foreman_daemon.core.ledger import FailedTest
from foreman_daemon.core.record import RunSummary
from foreman_daemon.core.redaction import redact_words
from foreman_daemon.core.script import Command, absolute
from foreman_daemon.core.text import clip, excerpt
from foreman_daemon.core.trials import CommandRun, Defect
from foreman_daemon.judge.readers import paths
from foreman_daemon.judge.readers.checks import signs
from foreman_daemon.judge.readers.checks.commands import Check, checks_of
from foreman_daemon.judge.readers.checks.coverage import LANGUAGES, is_same
from foreman_daemon.judge.readers.checks.invocation import selection_of
from foreman_daemon.judge.readers.checks.report import CheckReport, Named, Report
from foreman_daemon.judge.readers.checks.tools import language_of_tool
from foreman_daemon.judge.readers.checks.trial import commands_in
from foreman_daemon.judge.readers.shell.programs import passive

MOST_FAILURES = 20
MOST_COMPLAINTS = 5
MOST_WORDS = 24
NAME_LIMIT = 160
KEPT_OUTPUT = 700
VOLUME = ("-q", "--quiet", "--silent", "-v", "--verbose")  # They change only what is printed.


def words_of(command: Command) -> tuple[str, ...]:
    """Empty if no other run could be taken for the same: it is long, remote, or sets variables."""
    if len(command.argv) > MOST_WORDS or command.remote:
        return ()
    words = [
        *(f"{name}={value}" for name, value in command.assignments.items() if name not in ("CI", "NO_COLOR")),
        *(word for word in command.argv if word not in VOLUME or (word, command.program) == ("-q", "make")),
    ]
    return tuple(clip(word, NAME_LIMIT) for word in redact_words(words))


def active_in(view: View, argv: Sequence[str], folder: str) -> list[Command]:
    """The simple commands of an evidence command that do something."""
    return [each for each in commands_in(argv, view.place, folder) if not passive(each)]


def of_tests(view: View, blank: Result, report: Report, output: str) -> Result:
    ledger = view.session.ledger
    edited = (paths.shown(path, view.place) for path, edit in ledger.edits.items() if edit.token != edit.at_start)
    suspects = [path for path in edited if paths.is_source(path) and not paths.is_test(path)]
    last = ledger.last_run.failing if ledger.last_run and report.passing else ()
    scope = blank.scope.model_copy(update={"language": blank.scope.language or LANGUAGES.get(report.runner, "")})
    found = {
        "status": report.outcome,
        "tool": report.runner,
        "is_task": not blank.scope.language,
        "scope": scope,
        "passed": report.passed,
        "failed": report.failed,
        "skipped": report.skipped if report.passed is not None else None,
        "deselected": report.deselected,
        "mistyped": bool(report.mistyped),
        "shows_tests": report.shows_a_pass,
        "faults": tuple(map(_defect, report.failing[:MOST_FAILURES])),
        "names_all": report.names_all and not report.stopped_early and len(report.failing) <= MOST_FAILURES,
        "passing": tuple(test for test in last if _is_among(test, report.passing)),
        "points_at_edits": report.outcome == "failed" and any(signs.points_into(output, path) for path in suspects),
    }
    return blank.model_copy(update=found)


def _is_among(test: Defect, passing: Sequence[Named]) -> bool:
    failure = FailedTest(file=test.file, name=test.name)
    return any(is_same(each, failure) for each in passing)


def _defect(test: Named) -> Defect:
    return Defect(excerpt(test.file, NAME_LIMIT), excerpt(test.name, NAME_LIMIT))


def of_check(view: View, blank: Result, check: Check, report: CheckReport) -> Result:
    """Complaints of the files that the agent has edited come first."""
    edited = {path.rpartition("/")[2] for path in view.session.ledger.edits}
    first = sorted(report.complaints, key=lambda complaint: complaint.file.rpartition("/")[2] not in edited)
    faults = (
        Defect(
            excerpt(file and paths.shown(file, view.place), NAME_LIMIT),
            excerpt(": ".join(filter(None, said)), NAME_LIMIT),
            False,
        )
        for file, *said in first[:MOST_COMPLAINTS]
    )
    language = language_of_tool(check.prints or check.tool)
    found = {
        "kind": check.kind,
        "tool": check.tool,
        "is_task": check.is_task,
        "status": report.outcome,
        "scope": RunScope(language=language, folder=blank.scope.cwd, targets=check.targets[:8]),
        "failed": report.count if report.outcome == "failed" else None,
        "faults": tuple(faults),
        "names_all": (report.count or 0) <= MOST_COMPLAINTS,
        "missing": tuple(excerpt(name, 100) for name in report.unknown_packages[:MOST_COMPLAINTS]),
    }
    return blank.model_copy(update=found)


def of_trial(view: View, run: CommandRun) -> Iterator[Result]:
    """One for each kind of check that the command is known to be."""
    folder = absolute(run.root or view.job_root, run.folder)
    commands = active_in(view, run.argv, folder)
    kept = {name: clip(getattr(run, name), KEPT_OUTPUT) if run.exit_code else "" for name in ("stdout", "stderr")}
    has_passed = run.exit_code == 0 or run.excuse == "flaky"
    faults = (*run.broken, *run.older)
    blank = Result(
        status="passed" if has_passed else "unknown" if run.excuse == "unknown" else "failed",
        command=excerpt(" ".join(run.argv), NAME_LIMIT),
        argv=words_of(commands[0]) if len(commands) == 1 else tuple(run.argv[:MOST_WORDS]),
        scope=RunScope(folder=folder),
        source="trial",
        trial=run.model_copy(update={**kept, "touched": None, "proof": None}),
        session=view.session.row,
        step=view.session.step,
        at=view.now,
        root=run.root or view.job_root,
    )
    scope = next(filter(None, map(selection_of, commands)), None)
    checks = [check for command in commands for check in checks_of(command) if not check.maybe]
    if is_tests := bool(run.tests or (scope and (scope.language or "test" in " ".join(run.argv))) or "test" in run.id):
        tests, scope = run.tests, scope or blank.scope
        counts = tests.model_dump(exclude={"language"}) if tests else {}
        scope = scope.model_copy(update={"language": scope.language or (tests.language if tests else "")})
        yield blank.model_copy(update={**counts, "scope": scope, "faults": tuple(f for f in faults if f.is_test)})
    elif not checks:
        checks = [Check(CheckKind(run.id) if run.id in tuple(CheckKind) else CheckKind.OTHER, run.id)]
    complaints = tuple(fault for fault in faults if not fault.is_test)[:MOST_COMPLAINTS]
    for check in checks if has_passed or not is_tests else ():
        yield of_check(view, blank, check, CheckReport(blank.status)).model_copy(update={"faults": complaints})


def of_evidence_command(view: View, blank: Result) -> Iterator[Result]:
    """The agent has run one of the user's own checks, which we would not know for one, and it has passed."""
    for command in view.settings.evidence.commands:
        folder = absolute(view.job_root, command.folder)
        words = [words_of(each) for each in active_in(view, command.command, folder)]
        if blank.argv and (words, folder) == ([blank.argv], blank.scope.cwd):
            yield blank.model_copy(update={"kind": CheckKind.OTHER, "tool": command.id, "status": "passed"})


def new_results_of(view: View, runs: Sequence[CommandRun]) -> Iterator[NewResult]:
    """A trial that changed the tree ran on no one version of it."""
    for run in runs:
        if run.status == "completed" and not run.did_harm:
            found = [*(() if run.reused else of_trial(view, run)), *of_proof(view, run)]
            yield from (NewResult(result, view.now) for result in found)


def of_proof(view: View, run: CommandRun) -> list[Result]:
    blank = Result(kind=CheckKind.OTHER, scratch=True, source="trial", session=view.session.row, at=view.now)
    found = {"tool": f"proof by {run.id}", "proof": run.proof, "root": run.root}
    return [blank.model_copy(update=found)] if run.proof else []


def summary_of(result: Result) -> RunSummary:
    failing = [excerpt(fault.label, NAME_LIMIT) for fault in result.faults]
    counts = {"passed": result.passed, "failed": result.failed}
    return RunSummary(command=result.command, runner=result.tool, outcome=result.status, failing=failing, **counts)
