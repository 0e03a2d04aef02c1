"""One `pi --mode rpc` process: commands in, events out."""

import asyncio
import json
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, Self

from foreman_daemon.core.errors import Invalid
from foreman_daemon.core.events import Json
from foreman_daemon.hosts.lineage import MARK_VARIABLE
from foreman_daemon.hosts.wire import read_document
from foreman_daemon.workspace.processes import family_of, kill_marked

LINE_LIMIT = 16 * 2**20
STDERR_KEPT = 8192
EXIT_SECONDS = 5
# These come once a token, or repeat the whole transcript, and hooks would wait while they were parsed.
_UNREAD = tuple(
    b'{"type":"%b"' % kind
    for kind in (b"message_start", b"message_update", b"tool_execution_update", b"turn_end", b"agent_end")
)


class Child:
    def __init__(self, process: asyncio.subprocess.Process, mark: str) -> None:
        assert process.stdin and process.stdout and process.stderr
        self._process, self._mark = process, mark
        self._stdin, self._stdout = process.stdin, process.stdout
        self._stderr = b""
        self._draining = asyncio.create_task(self._drain(process.stderr))

    @classmethod
    async def start(cls, command: Sequence[str], cwd: str, environment: Mapping[str, str]) -> Self:
        pipe = asyncio.subprocess.PIPE
        process = await asyncio.create_subprocess_exec(
            *command,
            cwd=cwd,
            env=environment,
            stdin=pipe,
            stdout=pipe,
            stderr=pipe,
            start_new_session=True,
            limit=LINE_LIMIT,
        )
        return cls(process, environment[MARK_VARIABLE])

    def send(self, type: str, **fields: Any) -> None:
        if not self._stdin.is_closing():
            self._stdin.write(json.dumps({"type": type, **fields}).encode() + b"\n")

    async def events(self) -> AsyncIterator[Json]:
        """Until its output ends."""
        while not self._stdout.at_eof():
            try:
                line = await self._stdout.readline()
                event = None if line.startswith(_UNREAD) else read_document(line)
            except (ValueError, Invalid):  # A line over the limit, or one that an extension printed.
                continue
            if event:
                yield event

    async def leave(self) -> None:
        """Ask it to end, and give its extensions a little time to."""
        self._stdin.close()
        with suppress(TimeoutError):
            await asyncio.wait_for(self._process.wait(), EXIT_SECONDS)

    async def last_words(self) -> str:
        """Why it has gone before its run was over."""
        await self.leave()
        await asyncio.wait([self._draining], timeout=1)
        code = self._process.returncode or 0
        ending = f"was killed by signal {-code}" if code < 0 else f"exited with status {code}"
        return f"Pi {ending} before it had finished. {self._stderr.decode(errors='replace')}".strip()

    async def kill(self) -> None:
        """End it and all that it started."""
        running = self._process.returncode is None  # Else its pid may be another's by now.
        known = await asyncio.to_thread(family_of, self._process.pid) if running else []
        await asyncio.to_thread(kill_marked, MARK_VARIABLE, self._mark, known)
        with suppress(ProcessLookupError):
            self._process.kill()
        self._stdin.close()
        self._draining.cancel()

    async def _drain(self, stderr: asyncio.StreamReader) -> None:
        while chunk := await stderr.read(65536):
            self._stderr = (self._stderr + chunk)[-STDERR_KEPT:]
