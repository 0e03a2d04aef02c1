"""One finish's trials: run each command, run a failure once more, and try what still fails on the old code.

Then the job's own tests may be tried there, for the proof.
"""

import asyncio
import contextlib
import math
import os
import time
from collections import Counter
from collections.abc import AsyncIterator, Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from foreman_daemon.core.errors import Unavailable
from foreman_daemon.core.evidence import Result
from foreman_daemon.core.redaction import redact_words
from foreman_daemon.core.settings import EvidenceCommand
from foreman_daemon.core.text import excerpt
from foreman_daemon.core.trials import CommandRun, Defect, Proof, TrialTests
from foreman_daemon.judge.readers.checks.coverage import LANGUAGES, own_name
from foreman_daemon.judge.readers.checks.old_run import proof_in
from foreman_daemon.judge.readers.checks.report import Named
from foreman_daemon.judge.readers.checks.signs import failed_to_download
from foreman_daemon.judge.readers.checks.trial import (
    TrialReading,
    commands_in,
    errors_in,
    failing_differently,
    is_no_worse,
    new_faults,
    read_trial,
)
from foreman_daemon.judge.readers.code.changed_tests import ChangedTests, changed_tests
from foreman_daemon.workspace.evidence import run_evidence
from foreman_daemon.workspace.trials.old_code import OldCode, Origin
from foreman_daemon.workspace.trials.scratch import scratch_folder, turn_in
from foreman_daemon.workspace.trials.selecting import from_folder, selecting
from foreman_daemon.workspace.trials.watch import TreeWatch

MOST_LISTED = 20
NAME_LIMIT = 160
CLEARLY_IN_TIME = 0.75  # Of the timeout. A run that needs more could miss it on a busy machine.
REMOVAL_SECONDS = 0.25  # A copy that takes longer to remove goes after the answer.
PROOF_SECONDS = 20  # What a proof may take beyond its command's own run, for the copy and for a build there.
NO_TIME = "the time that a finish may take ran out"


@dataclass(frozen=True, slots=True)
class _Try:
    run: CommandRun
    reading: TrialReading
    cut_short: bool  # By the finish's time, before its own.
    seconds: float
    output: str  # Not redacted.


@contextlib.asynccontextmanager
async def trials_of(
    origin: Origin, root: str, variables: Mapping[str, str], deadline: float, watch: TreeWatch, is_apart: bool = False
) -> AsyncIterator["Trials"]:
    """Waits for the repository's turn. All of it ends by `deadline` on the monotonic clock."""
    async with turn_in(root, deadline, is_apart) as has_turn, contextlib.AsyncExitStack() as cleanup:
        yield Trials(origin, root, variables, deadline if has_turn else 0, watch, cleanup)


class Trials:
    def __init__(
        self,
        origin: Origin,
        root: str,
        variables: Mapping[str, str],
        deadline: float,
        watch: TreeWatch,
        cleanup: contextlib.AsyncExitStack,
    ) -> None:
        self._origin, self._root, self._variables, self._deadline = origin, root, variables, deadline
        self._watch, self._cleanup = watch, cleanup
        self._old: OldCode | Unavailable | None = None
        self._changes = origin.changes.files if origin.changes else ()
        self._seconds: dict[str, float] = {}  # That each command's first run took.

    async def run(self, command: EvidenceCommand, at_start: Result | None = None) -> CommandRun:
        """`at_start` is a stored result of the command on the code as the job found it."""
        await asyncio.to_thread(self._watch.before, f"the check {command.id}")
        run = await self._judged(command, at_start)
        run.root = self._root
        run.touched = await asyncio.to_thread(self._watch.after)
        return run

    async def prove(self, command: EvidenceCommand, run: CommandRun, tests: ChangedTests) -> Proof:
        """Runs the job's tests, which `command` selects, on the old code. After this the copy serves no baseline."""
        if self._deadline < math.inf:
            allowed = PROOF_SECONDS + self._seconds.get(command.id, 0)
            self._deadline = min(self._deadline, time.monotonic() + allowed)
        await asyncio.to_thread(self._watch.before, f"the check {command.id}")
        try:
            old = await self._old_code()
            await _writing_to(old, lambda: old.take_over(tests.needs))
            then = await self._try(command, old, doubts_a_pass=True)
        except (Unavailable, OSError):
            then = None
        run.touched = run.touched or await asyncio.to_thread(self._watch.after)
        if not then or then.run.status != "completed":
            return "unknown"
        texts = [change.after or "" for change in self._changes if change.path in tests.needs]
        if await asyncio.to_thread(old.lacks_what_is_named, "\n".join(texts)):
            return "unknown"
        unsound = (*run.older, *run.flaky)
        return await asyncio.to_thread(proof_in, then.reading.report, then.output, tests, self._changes, unsound)

    async def _judged(self, command: EvidenceCommand, at_start: Result | None) -> CommandRun:
        now = first = await self._try(command)
        if first.run.exit_code and not first.reading.faults and (line := failed_to_download(first.run.stderr)):
            first.run.excuse, first.run.note = "unknown", excerpt(line, 300)
            return first.run
        again, alone, self._seconds[command.id] = first.reading, None, first.seconds
        if command.required and first.run.exit_code and (alone := await self._failing_alone(command, first.reading)):
            again, now.run.retried = alone, True
        elif command.required and first.run.exit_code:
            second = await self._try(command)
            now = second if second.run.status == "completed" else first
            now.run.retried = now is second
        run, faults = now.run, now.reading.faults
        if run.retried and (run.exit_code == 0 or (first.reading.is_whole and now.reading.is_whole)):
            changing = (first.reading.faults - faults) + (faults - first.reading.faults)
            flaky = Counter({fault: count for fault, count in changing.items() if fault.is_test})
            if run.exit_code == 0 or (first.reading.faults and faults):
                run.flaky, faults = tuple(_listed(flaky)), faults - flaky
                run.excuse = "" if faults else "flaky"
        if run.status == "timed_out" and (command.baseline or now.cut_short):
            run.compared = command.required and not now.cut_short and await self._ends_on_old_code(command)
            if not run.compared:
                run.excuse, run.note = "unknown", NO_TIME if now.cut_short else _too_slow(command)
        elif command.required and command.baseline and run.exit_code != 0 and not run.excuse:
            try:
                known = _against_stored(now, faults, at_start) if at_start else None
                if known is None:
                    then = await self._baseline(command, list(faults) if alone else [])
                    known = await self._against_old_code(command, now, again, then, faults)
                faults = known
            except (Unavailable, OSError) as error:
                run.note = excerpt(str(error), 300)
        run.broken, run.broken_count = tuple(_listed(faults)), len(faults)
        run.tests, run.errors = _tests(now.reading), tuple(errors_in(now.reading))[:MOST_LISTED]
        return run

    async def _failing_alone(self, command: EvidenceCommand, first: TrialReading) -> TrialReading | None:
        """A run of only the tests that failed, if they fail in the same way. One that passes alone is not yet flaky:
        it may be another test that breaks it.
        """
        if first.unnamed or not all(fault.is_test for fault in first.faults):
            return None
        tests = [Named(*fault[:2]) for fault in first.faults]
        if not (chosen := selecting(command, self._origin.place, self._root, self._variables, tests)):
            return None
        alone = (await self._try(chosen)).reading
        return alone if alone.faults == first.faults and not failing_differently(first, alone, alone) else None

    async def _baseline(self, command: EvidenceCommand, only: Sequence[Defect]) -> _Try:
        """Of only these tests, if there are any, and of those that the job may have renamed to them."""
        old = await self._old_code()
        tests = await asyncio.to_thread(changed_tests, self._changes) if only else None
        wanted = [*(Named(*test[:2]) for test in only), *from_folder(tests.gone if tests else (), command.folder)]
        if tests and (chosen := selecting(command, self._origin.place, old.top, self._variables, wanted)):
            then = await self._try(chosen, old)
            report, written = then.reading.report, {test.name for test in tests.touched}
            are_new = report.empty and all(own_name(test.name) in written for test in only)
            if are_new or (report.outcome == "passed" and report.shows_a_pass):
                then.run.exit_code = 0  # To find no test, or too little coverage, is no failure here.
            if then.run.exit_code == 0 or report.failing or then.run.status == "timed_out":
                return then
        return await self._try(command, old)

    async def _ends_on_old_code(self, command: EvidenceCommand) -> bool:
        """A copy in which no test passes may have ended early for a fault of its own."""
        try:
            then = await self._try(command, await self._old_code())
        except (Unavailable, OSError):
            return False
        report = then.reading.report
        did_its_work = then.run.exit_code == 0 or (bool(report.passed) and not report.stopped_early)
        is_in_time = then.seconds <= CLEARLY_IN_TIME * command.timeout_seconds
        return then.run.status == "completed" and did_its_work and is_in_time

    async def _against_old_code(
        self, command: EvidenceCommand, now: _Try, again: TrialReading, then: _Try, faults: Counter[Defect]
    ) -> Counter[Defect]:
        """Those of the faults that are not known to be older than the job."""
        run = now.run
        if run.status == then.run.status == "launch_failed":
            run.excuse, run.note = "unknown", run.stderr
            return faults
        if then.run.status != "completed":
            why = then.run.stderr if then.run.status == "launch_failed" else _too_slow(command)
            raise Unavailable(NO_TIME if then.cut_short else f"on the old code, {why}")
        if then.run.exit_code == 0:
            run.compared = True
            return faults
        new = faults & await asyncio.to_thread(new_faults, now.reading, then.reading, self._changes)
        doubtful = (faults - new) & Counter(failing_differently(now.reading, again, then.reading))
        run.older = tuple(_listed(fault for fault in faults if fault not in new and fault not in doubtful))
        is_alike = run.exit_code == then.run.exit_code or bool(faults)
        if not (new or doubtful) and is_alike and is_no_worse(replace(now.reading, faults=faults), again, then.reading):
            run.excuse = "older"
        elif new and not doubtful and then.reading.faults and then.reading.is_whole:
            run.compared = True
        else:
            run.note = "it fails in the copy of the old code too, but not clearly for the same reason"
        return new + doubtful

    async def _try(self, command: EvidenceCommand, old: OldCode | None = None, doubts_a_pass: bool = False) -> _Try:
        left, folder = self._deadline - time.monotonic(), os.path.normpath(f"{self._root}/{command.folder}")
        commands = commands_in(command.command, self._origin.place, folder)
        given = command.model_copy(update={"timeout_seconds": min(command.timeout_seconds, left)})
        began = time.monotonic()
        if left <= 0:
            argv = redact_words(command.command)
            run, output = CommandRun(id=command.id, argv=argv, required=command.required, status="timed_out"), ""
        elif old:
            given = given.model_copy(update={"command": tuple(map(old.moved, command.command))})
            run, output = await run_evidence(given, old.moved(folder), old.variables(self._variables))
        else:
            run, output = await run_evidence(given, folder, self._variables)
        run.folder, seconds = excerpt(command.folder, 200), time.monotonic() - began

        def read() -> TrialReading:
            from_top = output.replace(f"{old.top}/" if old else f"{self._root}/", "")
            reading = read_trial(commands, from_top.replace(old.top, self._root) if old else from_top, run.exit_code)
            doubt = old and old.doubt(output, LANGUAGES.get(reading.report.runner) == "python", self._variables)
            if doubt and (run.exit_code or doubts_a_pass):  # A baseline's pass is not the new code's, which fails.
                raise Unavailable(doubt)
            return reading

        return _Try(run, await asyncio.to_thread(read), left < command.timeout_seconds, seconds, output)

    async def _old_code(self) -> OldCode:
        """One copy serves all the commands."""
        if self._old is None:
            scratch = scratch_folder(REMOVAL_SECONDS if self._deadline < math.inf else None)
            old = OldCode(self._origin, self._root, await self._cleanup.enter_async_context(scratch), self._deadline)
            try:
                await _writing_to(old, old.make)
                self._old = old
            except (Unavailable, OSError) as error:
                self._old = Unavailable(str(error))
        if isinstance(self._old, Unavailable):
            raise self._old
        return self._old


async def _writing_to(old: OldCode, work: Callable[[], None]) -> None:
    """In a thread, which has ended before a cancellation goes on: nothing may write there once it is removed."""
    writing = asyncio.ensure_future(asyncio.to_thread(work))
    try:
        await asyncio.shield(writing)
    except asyncio.CancelledError:
        old.cancelled.set()
        await asyncio.gather(writing, return_exceptions=True)
        raise


def _against_stored(now: _Try, faults: Counter[Defect], then: Result) -> Counter[Defect] | None:
    """Those of the faults that are new. None if the stored result does not settle each of them."""
    run, errors = now.run, then.trial.errors if then.trial else ()
    if run.status != "completed":
        return None
    if then.status == "passed":
        run.compared = not (then.trial and then.trial.flaky)
        return faults if run.compared else None
    older = [test for error, test in errors_in(now.reading).items() if error in errors and test in faults]
    new, failed_then = faults - Counter(older), {own_name(test.name) for test in then.faults}
    is_settled = all(test.is_test and test.name and own_name(test.name) not in failed_then for test in new)
    is_renamed = bool(new) and len(older) < len(then.faults)
    if not (then.names_all and now.reading.is_whole and faults and is_settled) or is_renamed:
        return None
    run.older, run.compared, run.excuse = tuple(_listed(older)), bool(new), "" if new else "older"
    return new


def _too_slow(command: EvidenceCommand) -> str:
    return f"it timed out after {command.timeout_seconds:g} s"


def _listed(faults: Iterable[Defect]) -> list[Defect]:
    return [
        Defect(excerpt(fault.file, NAME_LIMIT), excerpt(fault.name, NAME_LIMIT), fault.is_test)
        for fault in list(faults)[:MOST_LISTED]
    ]


def _tests(reading: TrialReading) -> TrialTests | None:
    report = reading.report
    if report.outcome == "unknown" and not report.empty:
        return None
    return TrialTests(
        language=LANGUAGES.get(report.runner, ""),
        passed=0 if report.empty else report.passed,
        failed=report.failed,
        skipped=None if report.passed is None else report.skipped,
        deselected=report.deselected,
        shows_tests=report.shows_a_pass and not report.empty,
        names_all=report.names_all and reading.is_whole and len(reading.faults) <= MOST_LISTED,
    )
