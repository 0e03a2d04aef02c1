"""Finds the checks in a call, and reads a result for each. The supervisor stores them with the version of the code."""

from collections.abc import Iterator, Sequence

from foreman_daemon.core.case import Case
from foreman_daemon.core.checks import NOT_OF_CODE, CheckKind
from foreman_daemon.core.events import Call, Ending, LateResult, Other, ToolResult
from foreman_daemon.core.evidence import UNSURE, NewResult, Result, RunScope
from foreman_daemon.core.ledger import LastRun, UnfinishedRun
from foreman_daemon.core.record import RunSummary
from foreman_daemon.core.script import Command, Script, within
from foreman_daemon.core.state import with_entry, without_entry
from foreman_daemon.core.text import digest, excerpt
from foreman_daemon.judge.finish import results
from foreman_daemon.judge.finish.memory import actions, edits
from foreman_daemon.judge.readers import paths
from foreman_daemon.judge.readers.calls import call_key, described, own_status, owns_status, status_of
from foreman_daemon.judge.readers.checks import signs
from foreman_daemon.judge.readers.checks.commands import Check, checks_of
from foreman_daemon.judge.readers.checks.complaints import read_check, shows_trouble
from foreman_daemon.judge.readers.checks.filters import hides_failures, without_echoes
from foreman_daemon.judge.readers.checks.general import settled
from foreman_daemon.judge.readers.checks.hooks import may_hold_a_hook, named_by_hooks
from foreman_daemon.judge.readers.checks.invocation import PACKAGE_MANAGERS, program_of, runs_a_task, selection_of
from foreman_daemon.judge.readers.checks.output import read_each, read_output
from foreman_daemon.judge.readers.checks.report import KILLED, CheckReport, Named, Report
from foreman_daemon.judge.readers.code.edits import edited_by, only_formats
from foreman_daemon.judge.readers.git.calls import read_git
from foreman_daemon.judge.readers.shell.programs import only_reads, passive
from foreman_daemon.judge.readers.tools import ToolSense, senses_of

MOST_COMMANDS = 200
MOST_UNFINISHED = 3
IN_AN_UNKNOWN_FOLDER = "--folder ?"  # Such a run may be of any part of the tests, or of another copy.


def note_shell(case: Case, call: ToolResult, script: Script) -> None:
    if script.problem:
        _may_have_tested(case, "The command could not be read whole, so it may have run tests.")
    commands = script.commands[:MOST_COMMANDS]
    scopes = {index: scope for index, command in enumerate(commands) if (scope := selection_of(command))}
    if script.read_only and not scopes:
        _read_log(case, call, commands)
        return
    reports, found = _reports(call.output, commands, scopes), []
    for index, command in enumerate(commands):
        read: list[Result] = []
        if report := reports.get(index):
            report = Report() if report.outcome == "passed" and hides_failures(command, commands) else report
            read += _of_runner(case, call, command, scopes[index], report, owns_status(command, commands))
        elif index not in scopes and not only_reads(command):
            read += _of_other(case, call, command, own_status(call, command, commands), may_hide_runner=not scopes)
        if not passive(command):
            read += _of_checks(case, call, command, commands)
        if case.settings.evidence.commands and not read and own_status(call, command, commands) == 0:
            read += results.of_evidence_command(case, _blank(case, command))
        found += [(result, index, edits.tokens_of(case)) for result in read]
    for result, index, tokens in found:
        _report(
            case, result, tokens, _may_write(commands[: index + 1]) and not _may_write_unseen(commands[index + 1 :])
        )


def note_tool(case: Case, call: ToolResult) -> None:
    """A tool that we do not know may run tests, or hand the work to an agent that does."""
    senses = senses_of(call.call.tool)
    if ToolSense.EDITS in senses:
        case.session.ledger.edited = True
    elif ToolSense.RUNS in senses and not call.failed:
        report = read_output(call.output) if ToolSense.SHOWS_TESTS in senses else Report()
        if report.outcome == "unknown":
            _may_have_tested(case, f"{excerpt(call.call.tool, 60)} may have run tests.")
        else:
            _report(case, results.of_tests(case, _blank(case), report, call.output), edits.tokens_of(case))


def note_late(case: Case, late: LateResult) -> None:
    """A run in the background has ended."""
    ledger = case.session.ledger
    if run := ledger.unfinished.get(key := digest(late.call_id)):
        ledger.unfinished = without_entry(ledger.unfinished, key)
        ending = Ending.INTERRUPTED if late.exit_code is None else Ending.RAN
        call = ToolResult(Call("", Other()), late.output, late.exit_code, ending=ending, cut=not late.output.strip())
        status = late.exit_code if run.owns_status else None
        for result in _concluded(case, run.result, call, read_output(late.output), status):
            _hand_over(case, result, result.at)


def _reports(output: str, commands: Sequence[Command], scopes: dict[int, RunScope]) -> dict[int, Report]:
    """A report for each run. Where their output cannot be told apart, the last run stands for all of them."""
    if not scopes:
        return {}
    output = without_echoes(output, commands)
    if len(scopes) > 1 and (each := read_each(output, len(scopes))):
        return dict(zip(scopes, each, strict=True))
    *earlier, last = scopes.values()
    for other in earlier:
        last.targets = (*last.targets, *other.targets)[:20] if last.targets and other.targets else ()
        last.filters = (*last.filters, *other.filters)[:20] if last.filters and other.filters else ()
        last.language = last.language if last.language == other.language else ""
    return {max(scopes): read_output(output)}


def _of_runner(
    case: Case, call: ToolResult, command: Command, scope: RunScope, report: Report, is_last: bool
) -> Iterator[Result]:
    if not (command.cwd or command.remote):
        scope = scope.model_copy(update={"filters": (*scope.filters, IN_AN_UNKNOWN_FOLDER)})
    ledger, blank = case.session.ledger, _blank(case, command, scope)
    goes_on = call.ending is Ending.BACKGROUND and (call.task or call.call.id)
    if goes_on or (report.outcome == "unknown" and command.writes):
        blank.edits = edits.tokens_of(case)
        run = UnfinishedRun(result=blank, owns_status=is_last, log=excerpt("".join(command.writes[:1]), 300))
        ledger.unfinished = with_entry(ledger.unfinished, digest(goes_on or run.log), run, MOST_UNFINISHED)
    if not goes_on:
        yield from _concluded(case, blank, call, report, status_of(call) if is_last else None)


def _concluded(case: Case, blank: Result, call: ToolResult, report: Report, status: int | None) -> Iterator[Result]:
    """What a runner's output and its own status show, if it ran at all."""
    skipped_all = report.outcome == "passed" and report.passed == 0 and report.skipped
    if skipped_all or (report.outcome == "unknown" and (report.empty or signs.never_started(call.output))):
        case.detail.notes.append("No test ran.")
        if report.empty and blank.scope.targets:
            yield blank.model_copy(update={"found_none": True, "mistyped": True})
        return
    is_cut_off = call.ending is Ending.INTERRUPTED
    report = (
        Report()
        if is_cut_off and not report.failing and report.failed is None
        else settled(report, call.output, status)
    )
    if report.outcome == "unknown" and status and 0 < status < KILLED and call.cut:
        report = Report(outcome="failed")  # The host dropped the summary, so the runner's status is all there is.
    if report.outcome == "unknown" and (status or is_cut_off):
        case.detail.run = RunSummary(command=blank.command, outcome="unknown")
        case.detail.notes.append("The run broke off with no result that could be read, so it shows nothing.")
        return
    if report.outcome == "unknown":
        case.detail.notes.append("The output of this run could not be read, so its result is unknown.")
    yield results.of_tests(case, blank, report, call.output)


def _of_other(
    case: Case, call: ToolResult, command: Command, status: int | None, may_hide_runner: bool
) -> Iterator[Result]:
    """A script, a task or a git hook may run tests under any name."""
    ledger, program, git = case.session.ledger, program_of(command), read_git(command)
    path = paths.shown(program.path, case.place) if program and program.path else ""
    if program and (rewritten := ledger.written.get(path) or edited_by(program.code)):
        edits.note_rewrites(case, command, rewritten)
        return
    edits.note_command(case, command, call.output)
    has_hooks = git is not None and (git.commits or git.pushes) and may_hold_a_hook(git, call.output)
    if not (program or has_hooks or runs_a_task(command)):
        return
    report = read_output(call.output) if may_hide_runner else Report()
    blank = _blank(case, git.command if git else command)
    blank.source = "hook" if has_hooks else "agent"
    blank.scratch |= paths.is_scratch(path) or bool(program and (program.code or _is_own_script(case, path)))
    if report.outcome != "unknown" and (program or report.failed is not None):
        blank.scope.targets = (excerpt(path, 200),) if path.endswith(".py") else ()
        yield results.of_tests(case, blank, report, call.output)
    elif not status and not (status is None and signs.has_crashed(call.output)):
        checks = checks_of(command)
        is_like_a_suite = not blank.scratch and (not program or signs.is_named_like_a_check(path))
        if has_hooks or (all(check.maybe for check in checks) and not only_formats(command)):
            _may_have_tested(case, may_be_the_suite=is_like_a_suite)
    elif path and (blank.scratch or signs.is_named_like_a_check(path)) and signs.has_failed_assertion(call.output):
        blank.scratch, blank.scope = True, RunScope(task=excerpt(path, 200), targets=(excerpt(path, 200),))
        yield results.of_tests(case, blank, Report("script", "failed", failing=(Named(path, ""),)), call.output)
    for check, outcome in named_by_hooks(call.output) if has_hooks else ():
        yield results.of_check(case, blank, check, CheckReport(outcome))


def _of_checks(case: Case, call: ToolResult, command: Command, commands: Sequence[Command]) -> Iterator[Result]:
    """Those other than tests."""
    status, checks = own_status(call, command, commands), () if read_git(command) else checks_of(command)
    is_test_script = command.program in PACKAGE_MANAGERS and command.argv[1:] in (("test",), ("run", "test"))
    if status is not None and is_test_script and not (call.cut or signs.shows_more_than_tests(call.output)):
        return
    is_filtered = any(other.feed is command and other.program not in ("tail", "head", "tee") for other in commands)
    for check in checks:
        report = read_check(check, call.output, status) if call.ending is Ending.RAN else CheckReport()
        if report.ran and is_filtered and not call.output.strip():
            report = CheckReport()  # Silence behind a `grep` is no pass.
        elif report.ran and report.outcome == "unknown" and _said_nothing(check, command, call):
            report = CheckReport("passed", count=0)
        if report.ran and check.maybe and report.outcome == "unknown":
            actions.may_have_checked(case, check.kind)
        elif report.ran:
            result = results.of_check(case, _blank(case, command), check, report)
            result.in_build = any(each.kind is CheckKind.BUILD for each in checks)
            yield result


def _said_nothing(check: Check, command: Command, call: ToolResult) -> bool:
    """As in `flake8; pytest`: its status is hidden, but it is quiet when it passes, and the whole output is there."""
    is_whole = status_of(call) == 0 and not (call.cut or command.piped or command.background)
    return is_whole and check.quiet and not check.maybe and not shows_trouble(call.output)


def _read_log(case: Case, call: ToolResult, commands: Sequence[Command]) -> None:
    """Reading a log is no run, unless the log is that of a run whose result we have not seen."""
    ledger = case.session.ledger
    for key, run in ledger.unfinished.items():
        is_read = run.log and any(
            each.path(word) == run.log for each in commands for word in each.argv[1:MOST_COMMANDS]
        )
        if is_read and (report := read_output(call.output)).outcome != "unknown":
            ledger.unfinished = without_entry(ledger.unfinished, key)
            _hand_over(case, results.of_tests(case, run.result, report, call.output), run.result.at)


def _blank(case: Case, command: Command | None = None, scope: RunScope | None = None) -> Result:
    """Who ran it, where and when. A folder outside the project, with no edit of the agent's, holds another copy."""
    folder = excerpt(command.cwd or "", 300) if command and not command.remote else ""
    scope = scope or RunScope(folder=folder)
    homes = (case.job_root, case.place.root or case.place.cwd, *(tree.root for tree in case.session.ledger.trees))
    is_a_copy = folder and not any(within(folder, home) for home in homes) and paths.is_scratch(f"{folder}/")
    return Result(
        command=described(case),
        argv=results.words_of(command) if command else (),
        scope=scope,
        scratch=bool(is_a_copy) or any(paths.is_scratch(target.partition("::")[0]) for target in scope.targets),
        session=case.session.row,
        step=case.session.step,
        at=case.now,
        root=homes[1],
    )


def _report(case: Case, result: Result, tokens: dict[str, str], call_wrote_first: bool = False) -> None:
    """`tokens` are those at its place in the call. Another call may have changed a file meanwhile."""
    ledger = case.session.ledger
    began = ledger.begun.get(call_key(case), ledger.call_at)
    others = {path: edit for path, edit in ledger.edits.items() if edit.at != case.now and edit.at > began}
    overtaken = {path: UNSURE for path, edit in others.items() if edit.began > began}
    landed = max([began, *(edit.at for path, edit in others.items() if path not in overtaken)])
    result.edits = tokens | overtaken
    _hand_over(case, result, case.now if call_wrote_first else landed)


def _hand_over(case: Case, result: Result, settled_at: float) -> None:
    ledger = case.session.ledger
    unsure = tuple(path for path, token in edits.tokens_of(case).items() if result.edits.get(path, "") != token)
    needs_tree = not result.scratch and result.kind not in NOT_OF_CODE
    case.drafts.results.append(NewResult(result, settled_at if needs_tree else None, unsure))
    if result.kind is not CheckKind.TESTS or result.found_none:
        return
    case.detail.run = results.summary_of(result)
    if result.scratch and result.status != "failed":
        _may_have_tested(case, may_be_the_suite=False)
    elif not result.scratch and not (ledger.last_run and ledger.last_run.at > result.at):
        ledger.last_run, ledger.small_edits = LastRun(result.status, result.faults, result.at), -1 if unsure else 0


def _may_write(commands: Sequence[Command]) -> bool:
    """Whether the call may have changed source files before its check, which comes last, began."""
    *earlier, own = commands
    is_plain_runner = (scope := selection_of(own)) is not None and bool(scope.language)
    return not is_plain_runner or not all(passive(each) and not each.writes for each in earlier)


def _may_write_unseen(commands: Sequence[Command]) -> bool:
    opaque = (each for each in commands if program_of(each) or runs_a_task(each))
    return not all(selection_of(each) or checks_of(each) or only_formats(each) for each in opaque)


def _is_own_script(case: Case, path: str) -> bool:
    return path in case.session.ledger.written and "/" not in path


def _may_have_tested(case: Case, note: str = "", may_be_the_suite: bool = True) -> None:
    """The call may also be what changed the code, unless it was seen to change it first."""
    ledger = case.session.ledger
    edited_first = any(edit.at == case.now for edit in ledger.edits.values())
    is_a_program = case.script is not None and not note and not any(map(read_git, case.script.commands))
    ledger.maybe_tested_at = ledger.call_at if is_a_program and not edited_first else case.now
    case.detail.notes += filter(None, [note])
    if may_be_the_suite:
        actions.may_have_checked(case, CheckKind.TESTS)
