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
    is_far_worse,
    is_no_worse,
    new_faults,
    read_trial,
)
from foreman_daemon.workspace.evidence import run_evidence
from foreman_daemon.workspace.trials.old_code import OldCode, Origin
from foreman_daemon.workspace.trials.scratch import scratch_folder, turn_in

MOST_LISTED = 20
NAME_LIMIT = 160
NO_TIME = "the time that a finish may take ran out"


class _Try(NamedTuple):
    run: CommandRun
    reading: TrialReading
    cut_short: bool  # By the finish's time, before its own.


@contextlib.asynccontextmanager
async def trials_of(origin: Origin, root: str, variables: Mapping[str, str], seconds: float) -> AsyncIterator["Trials"]:
    """Waits for the repository's turn. All of it ends within `seconds`."""
    deadline = time.monotonic() + seconds
    async with turn_in(root, deadline) as has_turn, contextlib.AsyncExitStack() as cleanup:
        yield Trials(origin, root, variables, deadline if has_turn else 0, cleanup)


class Trials:
    def __init__(
        self,
        origin: Origin,
        root: str,
        variables: Mapping[str, str],
        deadline: float,
        cleanup: contextlib.AsyncExitStack,
    ) -> None:
        self._origin, self._root, self._variables, self._deadline = origin, root, variables, deadline
        self._cleanup = cleanup
        self._old: OldCode | Unavailable | None = None

    async def run(self, command: EvidenceCommand) -> CommandRun:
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
                run.flaky, faults = _listed(flaky), faults - flaky
                run.excuse = "" if faults else "flaky"
        if run.status == "timed_out" and (command.baseline or now.cut_short):
            run.excuse, run.note = "unknown", NO_TIME if now.cut_short else _too_slow(command)
        elif command.required and command.baseline and run.exit_code != 0 and not run.excuse:
            try:
                faults = await self._against_old_code(command, now, faults)
            except (Unavailable, OSError) as error:
                run.note = excerpt(str(error), 300)
        run.broken, run.broken_count = _listed(faults), len(faults)
        run.tests = _tests(now.reading)
        return run

    async def _against_old_code(self, command: EvidenceCommand, now: _Try, faults: Counter[Defect]) -> Counter[Defect]:
        """Those of the faults that are new."""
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
        if is_far_worse(then.reading, now.reading):
            raise Unavailable("most tests fail in the copy of the old code, so the copy may be at fault")
        changes = self._origin.changes.files if self._origin.changes else ()
        new = faults & await asyncio.to_thread(new_faults, now.reading, then.reading, changes)
        run.older = _listed(fault for fault in faults if fault not in new)
        steady = replace(now.reading, faults=faults)
        if not new and run.status == "completed" and is_no_worse(steady, then.reading):
            run.excuse = "older"
        elif new and then.reading.faults and then.reading.is_whole:
            run.compared = True
        else:
            run.note = "it fails on the old code too, but in another way"
        return new

    async def _try(self, command: EvidenceCommand, old: OldCode | None = None) -> _Try:
        left, folder = self._deadline - time.monotonic(), os.path.normpath(f"{self._root}/{command.folder}")
        commands = commands_in(command.command, self._origin.place, folder)
        given = command.model_copy(update={"timeout_seconds": min(command.timeout_seconds, left)})
        if left <= 0:
            argv = redact_words(command.command)
            run, output = CommandRun(id=command.id, argv=argv, required=command.required, status="timed_out"), ""
        elif old:
            given = given.model_copy(update={"command": tuple(map(old.moved, command.command))})
            run, output = await run_evidence(given, old.moved(folder), old.variables(self._variables))
        else:
            run, output = await run_evidence(given, folder, self._variables)
        run.folder = excerpt(command.folder, 200)

        def read() -> TrialReading:
            from_top = output.replace(f"{old.top}/" if old else f"{self._root}/", "")
            reading = read_trial(commands, from_top.replace(old.top, self._root) if old else from_top, run.exit_code)
            doubt = old and old.doubt(output, LANGUAGES.get(reading.report.runner) == "python", self._variables)
            if doubt and run.exit_code:  # A pass cannot be the new code's, which has just failed twice.
                raise Unavailable(doubt)
            return reading

        return _Try(run, await asyncio.to_thread(read), left < command.timeout_seconds)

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
    all_named = report.names_all and reading.is_whole and len(reading.faults) <= MOST_LISTED
    passed = 0 if report.empty else report.passed
    return TrialTests(
        language=LANGUAGES.get(report.runner, ""), passed=passed, deselected=report.deselected, all_named=all_named
    )
