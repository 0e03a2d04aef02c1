"""One finish's trials: run each command, run a failure once more, and try what still fails on the old code."""

import asyncio
import contextlib
import os
import time
from collections import Counter
from collections.abc import AsyncIterator, Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

from foreman_daemon.core.errors import Unavailable
from foreman_daemon.core.redaction import redact_words
from foreman_daemon.core.settings import EvidenceCommand
from foreman_daemon.core.text import excerpt
from foreman_daemon.core.trials import CommandRun, Defect, TrialTests
from foreman_daemon.judge.readers.checks.coverage import LANGUAGES
from foreman_daemon.judge.readers.checks.trial import (
    TrialReading,
    commands_in,
    failing_differently,
    is_no_worse,
    new_faults,
    read_trial,
)
from foreman_daemon.workspace.evidence import run_evidence
from foreman_daemon.workspace.trials.old_code import OldCode, Origin
from foreman_daemon.workspace.trials.scratch import scratch_folder, turn_in
from foreman_daemon.workspace.trials.watch import TreeWatch

MOST_LISTED = 20
NAME_LIMIT = 160
CLEARLY_IN_TIME = 0.75  # Of the timeout. A run that needs more could miss it on a busy machine.
NO_TIME = "the time that a finish may take ran out"


class _Try(NamedTuple):
    run: CommandRun
    reading: TrialReading
    cut_short: bool  # By the finish's time, before its own.
    seconds: float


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

    async def run(self, command: EvidenceCommand) -> CommandRun:
        await asyncio.to_thread(self._watch.before, f"the check {command.id}")
        run = await self._judged(command)
        run.root = self._root
        run.touched = await asyncio.to_thread(self._watch.after)
        return run

    async def _judged(self, command: EvidenceCommand) -> CommandRun:
        now = first = await self._try(command)
        if command.required and first.run.exit_code:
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
                faults = await self._against_old_code(command, now, first.reading, faults)
            except (Unavailable, OSError) as error:
                run.note = excerpt(str(error), 300)
        run.broken, run.broken_count = tuple(_listed(faults)), len(faults)
        run.tests = _tests(now.reading)
        return run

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
        self, command: EvidenceCommand, now: _Try, again: TrialReading, faults: Counter[Defect]
    ) -> Counter[Defect]:
        """Those of the faults that are not known to be older than the job."""
        run, then = now.run, await self._try(command, await self._old_code())
        if run.status == then.run.status == "launch_failed":
            run.excuse, run.note = "unknown", run.stderr
            return faults
        if then.run.status != "completed":
            why = then.run.stderr if then.run.status == "launch_failed" else _too_slow(command)
            raise Unavailable(NO_TIME if then.cut_short else f"on the old code, {why}")
        if then.run.exit_code == 0:
            run.compared = True
            return faults
        changes = self._origin.changes.files if self._origin.changes else ()
        new = faults & await asyncio.to_thread(new_faults, now.reading, then.reading, changes)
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

    async def _try(self, command: EvidenceCommand, old: OldCode | None = None) -> _Try:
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
            if doubt and run.exit_code:  # A pass cannot be the new code's, which has just failed twice.
                raise Unavailable(doubt)
            return reading

        return _Try(run, await asyncio.to_thread(read), left < command.timeout_seconds, seconds)

    async def _old_code(self) -> OldCode:
        """One copy serves all the commands."""
        if self._old is None:
            old = OldCode(
                self._origin, self._root, await self._cleanup.enter_async_context(scratch_folder()), self._deadline
            )
            making = asyncio.ensure_future(asyncio.to_thread(old.make))
            try:
                await asyncio.shield(making)
                self._old = old
            except (Unavailable, OSError) as error:
                self._old = Unavailable(str(error))
            finally:
                old.cancelled.set()
                await asyncio.gather(making, return_exceptions=True)  # Nothing may write there once it is removed.
        if isinstance(self._old, Unavailable):
            raise self._old
        return self._old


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
