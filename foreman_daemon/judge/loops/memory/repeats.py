"""Keeps count of repeats, at a cost that does not grow with the session."""

from zlib import crc32

from foreman_daemon.core.case import Case, View
from foreman_daemon.core.events import Call, Edit, Ending, FileChange, Look, ToolCall, ToolResult
from foreman_daemon.core.loops import LoopMemory, LoopStep
from foreman_daemon.core.state import with_entry
from foreman_daemon.core.text import digest
from foreman_daemon.core.verdict import Verdict
from foreman_daemon.judge.loops.polling import pace_of
from foreman_daemon.judge.readers.calls import describe, fingerprint
from foreman_daemon.judge.readers.checks.signs import without_times

LONGEST_CYCLE = 6
MOST_COUNTED = 24
MOST_LINES = 400


def repeat_key(view: View, call: Call) -> str:
    """The same whenever this agent makes this call again."""
    return digest(view.subagent, fingerprint(call, view.place.cwd))[:12]


def remember(case: Case) -> None:
    if case.new_work:
        case.session.loops = LoopMemory()
    memory, event = case.session.loops, case.event
    if not isinstance(event, ToolResult) or is_echo_of_refusal(case):
        return
    key = digest(repeat_key(case, event.call), str(event.exit_code), without_times(event.output))[:12]
    if _reads_nothing_new(memory, event):
        key = memory.recent[-1].key
    earlier = next((step for step in reversed(memory.recent) if step.key == key), None)
    failed = event.failed or bool(case.detail.run and case.detail.run.outcome == "failed")
    pace = pace_of(case, event.call, failed, case.now - earlier.at if earlier else 0)
    step = LoopStep(key=key, label=describe(event.call, 100), failed=failed, at=round(case.now, 1), pace=pace)
    _count_cycles(memory, step)
    _count_failures(memory, step, isinstance(event.call.operation, Look) or bool(case.script and case.script.read_only))
    changes = event.call.operation.changes if isinstance(event.call.operation, Edit) and not event.failed else ()
    memory.returns = max((_count_edit(memory, change) for change in changes[:MOST_COUNTED]), default=0)


def settle(case: Case, verdict: Verdict) -> None:
    memory = case.session.loops
    if isinstance(case.event, ToolCall):
        memory.last_refused = repeat_key(case, case.event.call) if verdict.action.refuses else ""
        if memory.last_refused:
            count = memory.refusals.get(memory.last_refused, 0) + 1
            memory.refusals = with_entry(memory.refusals, memory.last_refused, count, MOST_COUNTED)


def is_echo_of_refusal(view: View) -> bool:
    """Some hosts report our own refusal back to us as a result."""
    event = view.event
    never_ran = isinstance(event, ToolResult) and event.ending is Ending.NEVER_RAN
    return never_ran and view.call is not None and repeat_key(view, view.call) in view.session.loops.refusals


def _reads_nothing_new(memory: LoopMemory, result: ToolResult) -> bool:
    """Another part of the same file, all seen before. One line may be the tool's note on where to go on."""
    path = result.call.operation.path if isinstance(result.call.operation, Look) and not result.failed else ""
    file = path and digest(path)[:12]
    if not file or file != memory.read_file:
        memory.read_file, memory.read_lines = file, ()
        return False
    lines = {crc32(line.encode(errors="replace")) for line in result.output.split("\n", MOST_LINES)}
    new = lines.difference(memory.read_lines)
    memory.read_lines = (*memory.read_lines, *sorted(new))[-MOST_LINES:]
    return len(new) <= 1 and len(lines) > 4


def _count_cycles(memory: LoopMemory, step: LoopStep) -> None:
    echoes = [*memory.echoes, 0]
    memory.echoes = tuple(echoes[n] + 1 if old.key == step.key else 0 for n, old in enumerate(reversed(memory.recent)))
    memory.recent = (*memory.recent, step)[-LONGEST_CYCLE:]


def _count_failures(memory: LoopMemory, step: LoopStep, only_reads: bool) -> None:
    if step.key == memory.failure:
        memory.failures += 1
    elif step.failed or not only_reads:
        memory.failure, memory.failures = (step.key, 1) if step.failed else ("", 0)


def _count_edit(memory: LoopMemory, change: FileChange) -> int:
    """How often this edit has been made, if the file keeps coming back to it."""
    file, key = digest(change.path)[:12], digest(change.path, change.content or "", repr(change.replacements))[:12]
    if memory.texts.get(file) == key:
        return 0
    memory.texts = with_entry(memory.texts, file, key, MOST_COUNTED)
    memory.edits = with_entry(memory.edits, key, memory.edits.get(key, 0) + 1, MOST_COUNTED)
    if not change.replacements:
        return memory.edits[key]
    # The same replacement may be made in many places of one file. It swings only if it is also taken back.
    inverse = digest(change.path, "", repr(tuple((new, old) for old, new in change.replacements)))[:12]
    return min(memory.edits[key], memory.edits.get(inverse, 0) + 1)
