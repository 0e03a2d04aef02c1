"""One extension's process, as the daemon sees it."""

import asyncio
import contextlib
import json
import os
import signal
import subprocess
import sys
from collections.abc import Mapping
from typing import Any

from foreman_daemon.core.errors import Unavailable
from foreman_daemon.workspace.git import without_repository

LOAD_SECONDS = 10
LONGEST_ANSWER = 2**22


class ExtensionProcess:
    def __init__(self, name: str) -> None:
        self._name, self._turn = name, asyncio.Lock()
        self._process: asyncio.subprocess.Process | None = None

    async def start(self, table: Mapping[str, Any]) -> Any:
        """Its manifest."""
        self._process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", "foreman_daemon.extension_worker", self._name),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,  # It may print secrets, and the log holds none.
            env=without_repository(os.environ),
            start_new_session=True,
            limit=LONGEST_ANSWER,
        )
        return await self.ask({"table": table}, LOAD_SECONDS)

    async def ask(self, request: Mapping[str, Any], seconds: float) -> Any:
        """Raises `Unavailable`, and the process is then gone. A caller that is cancelled leaves it in step."""
        return await asyncio.shield(self._exchange(request, seconds))

    async def _exchange(self, request: Mapping[str, Any], seconds: float) -> Any:
        async with self._turn:
            if not (self._process and self._process.stdin and self._process.stdout):
                raise Unavailable("")  # Whoever came before has told why.
            try:
                async with asyncio.timeout(seconds):
                    self._process.stdin.write(json.dumps(request, default=str).encode() + b"\n")
                    answer = json.loads(await self._process.stdout.readline())
            except TimeoutError:
                answer = f"it gave no answer in {seconds:g} s"
            except (OSError, ValueError, RuntimeError):
                answer = "its process ended"
            if isinstance(answer, str):
                self.stop()
                raise Unavailable(answer)
            return answer

    def stop(self) -> None:
        if self._process:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
        self._process = None
