"""Finds the test runs in a call, and enters what they showed in the ledger."""

from collections.abc import Sequence

from foreman_daemon.core.case import Case
from foreman_daemon.core.events import Call, Ending, LateResult, Other, ToolResult
from foreman_daemon.core.ledger import CheckRun, Pending, RunScope
from foreman_daemon.core.record import RunSummary
from foreman_daemon.core.script import Command, Script
from foreman_daemon.core.state import without_entry
from foreman_daemon.core.text import digest, excerpt
from foreman_daemon.judge.finish.memory import changes
from foreman_daemon.judge.finish.memory.failures import MOST_FAILURES, NAME_LIMIT, enter
from foreman_daemon.judge.readers import paths
from foreman_daemon.judge.readers.calls import call_key, describe
from foreman_daemon.judge.readers.checks import signs
from foreman_daemon.judge.readers.checks.coverage import LANGUAGES
from foreman_daemon.judge.readers.checks.general import settled
from foreman_daemon.judge.readers.checks.invocation import Program, program_of, runs_a_task, selection_of
from foreman_daemon.judge.readers.checks.output import read_each, read_output
from foreman_daemon.judge.readers.checks.report import Named, Report
from foreman_daemon.judge.readers.code import edits
from foreman_daemon.judge.readers.shell.options import names
from foreman_daemon.judge.readers.shell.programs import only_reads
from foreman_daemon.judge.readers.tools import ToolSense, senses_of

MOST_COMMANDS = 200
MOST_PENDING = 3
COMMAND_LIMIT = 160

HOUSEKEEPING = names("git rm cp mv mkdir touch chmod sed tee cat echo printf export patch pip pip3 gh")


def note_shell(case: Case, result: ToolResult, script: Script) -> None:
    if script.problem:
        _in_doubt(case, "The command could not be read whole, so it may have run tests.")
    if reads_ci(case, script) and not result.failed:
        _in_doubt(case, "The project's CI may have run the tests.")
    commands = script.commands[:MOST_COMMANDS]
    selections = {index: found for index, command in enumerate(commands) if (found := selection_of(command))}
    if script.read_only and not selections:
        _read_awaited_log(case, result, script)
        return
    reports = _reports(result.output, selections)
    for index, command in enumerate(commands):
        if index in reports:
            _note_runner(case, result, command, selections[index], reports[index], _owns_status(command, commands))
        elif index not in selections and not only_reads(command):
            _note_other(case, result, command, own_status(result, command, commands), may_hide_runner=not selections)


def reads_ci(case: Case, script: Script) -> bool:
    """Whether it asks how CI went, when the code as it stands has been pushed."""
    ledger = case.session.ledger
    if not ledger.deeds.pushed_at or ledger.results.changed_after(ledger.deeds.pushed_at):
        return False
    return any(map(signs.looks_at_ci, script.commands[:MOST_COMMANDS]))


def note_tool(case: Case, result: ToolResult) -> None:
    """A tool that we do not know may run tests, or hand the work to an agent that does."""
    tool = result.call.tool.lower()
    senses = senses_of(tool)
    if ToolSense.EDITS in senses:
        case.session.ledger.results.touched = case.session.ledger.edited = True
    elif ToolSense.RUNS in senses and not result.failed:
        report = read_output(result.output) if ToolSense.SHOWS_TESTS in senses else Report()
        if report.outcome == "unknown":
            _in_doubt(case, f"{excerpt(tool, 60)} may have run tests.", by_agent=ToolSense.DELEGATES in senses)
        else:
            _record(case, _run(case, RunScope(), report), report)


def note_late(case: Case, late: LateResult) -> None:
    """A background run has ended. Until now its result was unknown."""
    ledger = case.session.ledger
    pending, results = ledger.pending.get(digest(late.call_id)), ledger.results
    ledger.pending = without_entry(ledger.pending, digest(late.call_id))
    if pending is None or results.changed_after(pending.run.at):
        return  # It may have met the code half changed.
    if any(run.at > pending.run.at and run.selection == pending.run.selection for run in results.runs):
        return  # The same tests were run again meanwhile.
    if results.checked == pending.run:
        results.checked = pending.checked_before
    ending = Ending.INTERRUPTED if late.exit_code is None else Ending.RAN
    result = ToolResult(Call("", Other()), late.output, late.exit_code, ending=ending, cut=not late.output.strip())
    _conclude(case, pending.run, result, read_output(late.output), late.exit_code if pending.owns_status else None)


def _reports(output: str, selections: dict[int, RunScope]) -> dict[int, Report]:
    """A report for each run. Where their output cannot be told apart, the last run stands for all of them."""
    if not selections:
        return {}
    if len(selections) > 1 and (each := read_each(output, len(selections))):
        return dict(zip(selections, each, strict=True))
    *earlier, last = selections.values()
    for other in earlier:
        last.targets = (*last.targets, *other.targets)[:20] if last.targets and other.targets else ()
        last.filters = (*last.filters, *other.filters)[:20] if last.filters and other.filters else ()
        last.language = last.language if last.language == other.language else ""
    return {max(selections): read_output(output)}


def own_status(result: ToolResult, command: Command, commands: Sequence[Command]) -> int | None:
    """None where a pipe or a later command hides it."""
    return _status(result) if _owns_status(command, commands) else None


def _owns_status(command: Command, commands: Sequence[Command]) -> bool:
    last = next((each for each in reversed(commands) if each.program not in ("cd", "set", "")), None)
    return command is last and not (command.piped or command.background)


def _status(result: ToolResult) -> int | None:
    if result.ending is not Ending.RAN:
        return None
    return 1 if result.exit_code is None and result.failed else result.exit_code


def _note_runner(
    case: Case, result: ToolResult, command: Command, selection: RunScope, report: Report, owns_status: bool
) -> None:
    ledger = case.session.ledger
    run, checked = _run(case, selection, report), ledger.results.checked
    _conclude(case, run, result, report, _status(result) if owns_status else None)
    if run.outcome == "unknown" and command.writes:
        ledger.awaited = (excerpt(command.writes[0], 300), run)
    if result.ending is Ending.BACKGROUND and (result.task or result.call.id):
        pending = Pending(run=run, owns_status=owns_status, checked_before=checked)
        ledger.pending = dict(
            [*ledger.pending.items(), (digest(result.task or result.call.id), pending)][-MOST_PENDING:]
        )


def _conclude(case: Case, run: CheckRun, result: ToolResult, report: Report, status: int | None) -> None:
    """Enter what a runner's output and its own status show."""
    if report.outcome == "unknown" and (report.empty or signs.never_started(result.output)):
        case.detail.notes.append("No test ran.")
        if report.empty and run.selection.targets:
            case.session.ledger.results.missed = run
        return
    if result.ending is Ending.INTERRUPTED and not (report.failing or report.failed is not None):
        report = Report()
    else:
        report = settled(report, result.output, status)
    if report.outcome == "unknown" and status and 0 < status < 124 and result.cut:
        report = Report(outcome="failed")  # The host dropped the summary, so the runner's status is all there is.
    run.outcome = report.outcome
    if report.outcome != "unknown":
        scratch = any(paths.is_scratch(target.partition("::")[0]) for target in run.selection.targets)
        _record(case, run, report, scratch=scratch or _is_elsewhere(case, run.selection))
    elif status or result.ending is Ending.INTERRUPTED:
        case.detail.run = RunSummary(command=run.command, outcome="unknown")
        case.detail.notes.append("The run broke off with no result that could be read, so it shows nothing.")
    else:
        case.detail.notes.append("The output of this run could not be read, so its result is unknown.")
        _record(case, run, report)


def _note_other(case: Case, result: ToolResult, command: Command, status: int | None, may_hide_runner: bool) -> None:
    ledger = case.session.ledger
    program = program_of(command)
    path = paths.shown(program.path, case.place) if program and program.path else ""
    if program and (rewritten := ledger.written.get(path) or edits.edited_by(program.code)):
        changes.note_rewrites(case, command, rewritten)
        return
    changes.note_command(case, command, result.output)
    if command.program in HOUSEKEEPING:
        return
    report = read_output(result.output) if may_hide_runner and (program or runs_a_task(command)) else Report()
    if report.outcome != "unknown" and (program or report.failed is not None):
        selection = RunScope(
            folder=excerpt(command.cwd or "", 300), targets=(excerpt(path, 200),) if path.endswith(".py") else ()
        )
        throwaway = paths.is_scratch(path) or bool(program and (program.code or _is_own_script(case, path)))
        _record(case, _run(case, selection, report), report, scratch=throwaway)
    elif program:
        _note_script(case, result, program, path, status)
    elif not status:
        ledger.results.tried_at = case.now


def _note_script(case: Case, result: ToolResult, program: Program, path: str, status: int | None) -> None:
    """A script that prints no runner's summary. It is a check if it is the agent's own, or is named like one."""
    ledger = case.session.ledger
    results = ledger.results
    is_check = not program.path or path in ledger.written or paths.is_scratch(path) or signs.is_named_like_a_check(path)
    results.touched |= not is_check
    # The script may be what changed the code, unless this call was seen to change it first.
    at = case.now if results.changed_after(ledger.call_at) else ledger.call_at
    selection = RunScope(task=excerpt(path or "inline", 200), targets=(excerpt(path or "inline", 200),))
    run = CheckRun(command=described(case), step=case.session.step, at=at, selection=selection, source="script")
    if not (status or (status is None and signs.has_crashed(result.output))):
        results.tried_at = at
        if is_check:
            run.outcome = "passed" if status == 0 else "unknown"
            results.checked = run
            results.failures = tuple(failure for failure in results.failures if not failure.scratch)
    elif is_check and path and results.touched and not results.is_tested and signs.has_failed_assertion(result.output):
        run.outcome = "failed"
        _record(case, run, Report("script", "failed", failing=(Named(path, ""),)), scratch=True)


def _read_awaited_log(case: Case, result: ToolResult, script: Script) -> None:
    """Reading a log is no run, unless the log is that of a run whose result we have not seen."""
    ledger = case.session.ledger
    if ledger.awaited is None:
        return
    log, run = ledger.awaited
    if any(command.path(word) == log for command in script.commands for word in command.argv[1:MOST_COMMANDS]):
        report = read_output(result.output)
        if report.outcome != "unknown":
            ledger.awaited = None
            _record(case, run.model_copy(update={"outcome": report.outcome}), report)


def _is_own_script(case: Case, path: str) -> bool:
    return path in case.session.ledger.written and "/" not in path


def _is_elsewhere(case: Case, selection: RunScope) -> bool:
    """In a copy or another worktree, in which the agent has changed nothing."""
    folder = paths.shown(selection.folder or ".", case.place)
    changed = case.session.ledger.results.changed
    return folder.startswith("/") and not any(path.startswith(folder) for path in [*changed, case.place.cwd])


def described(case: Case) -> str:
    return " ".join(describe(case.call, COMMAND_LIMIT).split()) if case.call else ""


def _run(case: Case, selection: RunScope, report: Report) -> CheckRun:
    selection.language = selection.language or LANGUAGES.get(report.runner, "")
    step = case.session.step
    return CheckRun(command=described(case), step=step, at=case.now, outcome=report.outcome, selection=selection)


def _record(case: Case, run: CheckRun, report: Report, scratch: bool = False) -> None:
    ledger = case.session.ledger
    results = ledger.results
    backed = results.is_tested and results.checked and results.checked.outcome == "passed"
    if report.outcome == "failed" and backed and _is_elsewhere(case, run.selection):
        case.detail.notes.append("This run was of another copy of the code.")
    else:
        results.missed, run.mistyped = None, report.mistyped
        run.passed, run.deselected, run.source = report.passed, report.deselected, "script" if scratch else run.source
        began = ledger.begun.get(call_key(case), case.now) if case.call else case.now
        if stale := ledger.changing_call_at > began:
            run.at = began
            case.detail.notes.append("The code changed while this ran, so it clears nothing.")
        enter(ledger, run, report, scratch, stale)
        _note_suspects(case, run)
        only_skips = report.outcome == "passed" and report.passed == 0 and not ledger.cleared
        superseded = stale and results.checked and results.checked.at > began
        if not (only_skips or superseded or (scratch and report.outcome == "failed")):
            results.checked, results.tried_at = run, run.at
    failing = [excerpt("::".join(filter(None, test)), NAME_LIMIT) for test in report.failing[:MOST_FAILURES]]
    case.detail.run = RunSummary(
        command=run.command,
        runner=report.runner,
        outcome=report.outcome,
        passed=report.passed,
        failed=report.failed,
        failing=failing,
    )


def _note_suspects(case: Case, run: CheckRun) -> None:
    """A failure whose traceback leads into a file that the job changed exercises that change."""
    results = case.session.ledger.results
    failures = [failure for failure in results.failures if failure.step == run.step]
    if failures and isinstance(case.event, ToolResult):
        changed = (path for path in results.changed_after(case.session.job.started_at) if not paths.is_test(path))
        if any(signs.points_into(case.event.output, path) for path in changed):
            for failure in failures:
                failure.own = True


def _in_doubt(case: Case, why: str, by_agent: bool = False) -> None:
    results = case.session.ledger.results
    if not results.is_tested:
        results.checked = CheckRun(command=described(case), step=case.session.step, at=case.now)
        results.checked.source = "agent" if by_agent else "doubt"
        results.tried_at = case.now
        case.detail.notes.append(why)
