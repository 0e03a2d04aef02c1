"""A command that is left running, on a pipe or on a terminal."""

import contextlib
import os
import pty
import select
import signal
import subprocess
import termios
import time

PATIENCE = 90


class Running:
    def __init__(self, machine, *argv, terminal=False, env=None):
        self.output, theirs = pty.openpty() if terminal else os.pipe()
        if terminal:
            termios.tcsetwinsize(theirs, (24, 80))
        self.process = subprocess.Popen(
            [str(word) for word in argv],
            stdin=subprocess.DEVNULL,
            stdout=theirs,
            stderr=theirs if terminal else subprocess.PIPE,
            env=machine.env | {"TERM": "xterm-256color"} | (env or {}),
            cwd=machine.home,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # A background job inherits it ignored.
        )
        os.close(theirs)
        self._read = b""

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.communicate()
        self.hang_up()

    @property
    def text(self):
        return self._read.decode(errors="replace")

    def _more(self):
        assert select.select([self.output], [], [], PATIENCE)[0], f"nothing more came after:\n{self.text}"
        with contextlib.suppress(OSError):  # How a terminal says that it has ended.
            self._read += (chunk := os.read(self.output, 65536))
            return bool(chunk)
        return False

    def wait_for(self, text):
        deadline = time.monotonic() + PATIENCE
        while text not in self.text:
            assert self._more() and time.monotonic() < deadline, f"no {text!r} in:\n{self.text}"

    def rest(self):
        """All of its output, once it has ended."""
        while self._more():
            pass
        return self.text

    def hang_up(self):
        if self.output is not None:
            os.close(self.output)
            self.output = None

    def ending(self):
        """Its status and stderr."""
        errors = self.process.communicate(timeout=PATIENCE)[1]
        return self.process.returncode, (errors or b"").decode()


def on_terminal(machine, *argv, env=None):
    with Running(machine, *argv, terminal=True, env=env) as running:
        return running.rest().replace("\r\n", "\n")
