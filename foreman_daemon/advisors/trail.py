"""Keeps the few facts about a job that a model will be shown later."""

from collections.abc import Sequence

from foreman_daemon.core.advice import AdviceMemory, TrailStep
from foreman_daemon.core.case import Case
from foreman_daemon.core.events import Call, Ending, Look, ToolCall, ToolResult
from foreman_daemon.core.record import RunSummary
from foreman_daemon.core.secret_files import WITHHELD, suggests_secrets
from foreman_daemon.core.text import excerpt, listing
from foreman_daemon.core.trials import CommandRun
from foreman_daemon.core.verdict import Finding
from foreman_daemon.judge.finish.facts import COMMANDS
from foreman_daemon.judge.readers.calls import describe
from foreman_daemon.judge.readers.shell.programs import only_reads

STEPS_KEPT = 12
RUNS_KEPT = 4
OBJECTIONS_KEPT = 3
LINE_LIMIT = 200
OUTPUT_LIMIT = 300


def reads_only(case: Case) -> bool:
    return bool(case.script.read_only if case.script else case.call and isinstance(case.call.operation, Look))


def remember(case: Case) -> None:
    memory, event = case.advice, case.event
    if isinstance(event, ToolResult) and event.ending is not Ending.NEVER_RAN:
        # What a successful read returned says little about the work, and is the bulk of all output.
        dull = isinstance(event.call.operation, Look) and not event.failed
        output = "" if dull else excerpt(output_of(case, event), OUTPUT_LIMIT).strip()
        _add_step(memory, event.call, f"{ending_of(event)} {output}".strip())
    if (run := case.detail.run) and isinstance(event, ToolResult):
        line = excerpt(f"step {case.session.step}: {_run_line(run)}", 2 * LINE_LIMIT)
        memory.runs = (*memory.runs, line)[-RUNS_KEPT:]
        if run.outcome != "unknown":
            memory.era += memory.failing and run.outcome == "passed"
            memory.failing = run.outcome == "failed"
    for command in case.known(COMMANDS) or ():
        memory.commands = {**memory.commands, command.id: excerpt(command_text(command), OUTPUT_LIMIT)}


def remember_objections(case: Case, findings: Sequence[Finding]) -> None:
    memory = case.advice
    lines = [excerpt(f"step {case.session.step}, {found.rule}: {found.seen}", LINE_LIMIT) for found in findings]
    memory.objections = (*memory.objections, *lines)[-OBJECTIONS_KEPT:]
    if isinstance(case.event, ToolCall) and any(finding.action.refuses for finding in findings):
        _add_step(memory, case.event.call, "[refused by the supervisor]")


def output_of(case: Case, result: ToolResult) -> str:
    """Withheld if the call, or any one of its commands, reads a file of secrets."""
    operation, commands = result.call.operation, case.script.commands if case.script else ()
    named: list[str] = [word for command in commands if only_reads(command) for word in command.argv[1:]]
    if isinstance(operation, Look):
        named.append(operation.path)
    return WITHHELD if any(map(suggests_secrets, named)) else result.output


def ending_of(result: ToolResult) -> str:
    if result.ending is not Ending.RAN:
        return f"[{result.ending}]"
    return f"[exit {result.exit_code}]" if result.exit_code else "[failed]" if result.failed else "[ok]"


def command_text(run: CommandRun) -> str:
    streams = [f"{name}: {text}" for name, text in (("stdout", run.stdout), ("stderr", run.stderr)) if text]
    return "\n".join([f"status: {run.status}, exit_code: {run.exit_code}, command: {' '.join(run.argv)}", *streams])


def _add_step(memory: AdviceMemory, call: Call, outcome: str) -> None:
    step = TrailStep(call=describe(call, LINE_LIMIT), outcome=outcome)
    memory.pace.news |= step not in memory.trail or not outcome.startswith("[ok]")
    memory.trail = (*memory.trail, step)[-STEPS_KEPT:]


def _run_line(run: RunSummary) -> str:
    counts = [f"{count} {name}" for name, count in (("passed", run.passed), ("failed", run.failed)) if count]
    return "; ".join(filter(None, [f"`{run.command}` {run.outcome}", ", ".join(counts), listing(run.failing)]))
