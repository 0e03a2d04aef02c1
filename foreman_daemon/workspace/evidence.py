"""Runs one evidence command."""

import asyncio
import contextlib
import os
import secrets
import signal
import subprocess
import sys
from collections.abc import Iterator, Mapping

from foreman_daemon.core.controls import colourless
from foreman_daemon.core.redaction import redact, redact_words
from foreman_daemon.core.settings import EvidenceCommand
from foreman_daemon.core.text import CUT
from foreman_daemon.core.trials import CommandRun
from foreman_daemon.workspace.git import without_repository
from foreman_daemon.workspace.processes import family_of, kill_marked

OUTPUT_LIMIT = 12_000  # Characters, from the end of each stream.
_KEPT_BYTES = OUTPUT_LIMIT + 4096  # Redaction sees more than is kept, so that a cut leaves no half of a secret.
READ_LIMIT = 4 * 2**20  # Bytes, from the end of both streams together, in which failures are looked for.
GRACE_SECONDS = 1  # From SIGTERM to SIGKILL; and for the last output, once the command has ended.
STDOUT, STDERR = 1, 2
MARK_VARIABLE = "FOREMAN_TRIAL"  # By which all that a command has started is found.


class _Watcher(asyncio.SubprocessProtocol):
    """It tells the end of the process from the end of its output, which a child of it can hold open for ever."""

    def __init__(self) -> None:
        self.exited, self.drained = asyncio.Event(), asyncio.Event()
        self._tails, self._open = {STDOUT: b"", STDERR: b""}, {STDOUT, STDERR}
        self.both = bytearray()
        self._unfinished = {STDOUT: b"", STDERR: b""}

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        lines, newline, rest = (self._unfinished[fd] + data).rpartition(b"\n")
        self._unfinished[fd] = rest[-_KEPT_BYTES:]
        self.both += lines + newline
        del self.both[:-READ_LIMIT]
        self._tails[fd] = (self._tails[fd] + data[-_KEPT_BYTES:])[-_KEPT_BYTES:]

    def pipe_connection_lost(self, fd: int, exc: Exception | None) -> None:
        self._open.discard(fd)
        if not self._open:
            self.drained.set()

    def process_exited(self) -> None:
        self.exited.set()

    def whole_output(self) -> str:
        """Line by line as it came. Not redacted."""
        return (self.both + b"\n".join(self._unfinished.values())).decode(errors="replace")

    def output(self, fd: int) -> str:
        tail = self._tails[fd]
        text = redact(colourless(tail.decode(errors="replace")))
        if len(tail) < _KEPT_BYTES and len(text) <= OUTPUT_LIMIT:
            return text
        return CUT + text[max(len(text) - OUTPUT_LIMIT + len(CUT), len(text) // 4) :]


async def run_evidence(
    command: EvidenceCommand, folder: str, variables: Mapping[str, str], stdin: int = subprocess.DEVNULL
) -> tuple[CommandRun, str]:
    """The record, and the output to read. Nothing that it started is left running, even when this is cancelled."""
    run = CommandRun(
        id=command.id, argv=redact_words(command.command), required=command.required, status="launch_failed"
    )
    mark = secrets.token_hex(8)
    starting = asyncio.create_task(
        asyncio.get_running_loop().subprocess_exec(
            _Watcher,
            *command.command,
            cwd=folder,
            env={**_environment(variables, folder), MARK_VARIABLE: mark},
            stdin=stdin,
            start_new_session=True,
        )
    )
    try:
        # If the start itself is cancelled, asyncio waits for the command's children and kills none of them.
        transport, watcher = await asyncio.shield(starting)
    except asyncio.CancelledError:
        with contextlib.suppress(OSError, ValueError):
            await _end(*await starting, mark)
        raise
    except (OSError, ValueError) as error:
        run.stderr = redact(f"could not start {command.command[0]} in {folder}: {getattr(error, 'strerror', error)}")
        return run, ""
    group = transport.get_pid()
    with _tied_to_this_process(group, mark):
        try:
            run.status = "completed" if await _wait(watcher.exited, command.timeout_seconds) else "timed_out"
        finally:
            await asyncio.shield(_end(transport, watcher, mark))
    run.exit_code = transport.get_returncode() if run.status == "completed" else None
    run.stdout, run.stderr = watcher.output(STDOUT), watcher.output(STDERR)
    return run, watcher.whole_output()


@contextlib.contextmanager
def _tied_to_this_process(group: int, mark: str) -> Iterator[None]:
    """A daemon that is killed cleans nothing up, but its pipes close. A shell waits for that, and kills the rest."""
    killer = [sys.executable, "-P", "-m", kill_marked.__module__, MARK_VARIABLE, mark]
    argv = ["/bin/sh", "-c", f'read -r _; kill -s KILL -- -{group}; exec "$@"', "sh", *killer]
    with subprocess.Popen(
        argv, stdin=subprocess.PIPE, stderr=subprocess.DEVNULL, cwd="/", env={}, start_new_session=True
    ) as shell:
        yield
        shell.kill()


async def _end(transport: asyncio.SubprocessTransport, watcher: _Watcher, mark: str) -> None:
    """A command that still runs is asked to end first. Its descendants are noted before that makes orphans of them."""
    group, family = transport.get_pid(), []
    if not watcher.exited.is_set():
        family = await asyncio.to_thread(family_of, group)
        _signal(group, signal.SIGTERM)
    await asyncio.gather(_wait(watcher.drained, GRACE_SECONDS), _wait(watcher.exited, GRACE_SECONDS))
    await asyncio.to_thread(kill_marked, MARK_VARIABLE, mark, family)
    _signal(group, signal.SIGKILL)
    await _wait(watcher.exited, GRACE_SECONDS)
    transport.close()


async def _wait(event: asyncio.Event, seconds: float) -> bool:
    with contextlib.suppress(TimeoutError):
        await asyncio.wait_for(event.wait(), seconds)
    return event.is_set()


def _signal(group: int, number: signal.Signals) -> None:
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(group, number)


def _environment(variables: Mapping[str, str], folder: str) -> dict[str, str]:
    """A relative entry of PATH would let a file in the repository stand in for the command."""
    entries = [entry for entry in variables.get("PATH", "").split(":") if os.path.isabs(entry)]
    return {**without_repository(variables), "PATH": ":".join(entries) or os.defpath, "PWD": folder}
