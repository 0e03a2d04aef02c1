"""The real Pi coding agent, for a `Machine` and a `ScriptedModel`. Node 22.19+ must be on PATH, as under `make`."""

import json
import os
import queue
import subprocess
import tempfile
import threading
from pathlib import Path

import psutil

from foreman_daemon.hosts.bridges import Bridge, bridge_path
from tests.support.machine import put
from tests.support.model import PATIENCE

NODE_MODULES = Path(__file__).parents[2] / "bridges" / "node_modules"
PI = NODE_MODULES / ".bin" / "pi"
BRIDGE = bridge_path(Bridge.PI)


def processes_in(folder):
    """The names of those that work there. It does not rely on the mark that the product uses."""
    return [each.info["name"] for each in psutil.process_iter(["cwd", "name"]) if each.info["cwd"] == str(folder)]


class Pi:
    """Makes `model` the default of every Pi on `machine`, children included."""

    def __init__(self, machine, model, extensions=(BRIDGE,)):
        self.machine, self.model, self.extensions = machine, model, list(extensions)
        self.agent_dir = machine.home / ".pi" / "agent"
        provider = {"baseUrl": model.url, "api": "openai-completions", "apiKey": "none", "models": [{"id": "model"}]}
        settings = {"defaultProvider": "scripted", "defaultModel": "model", "retry": {"enabled": False}}
        files = {"models.json": {"providers": {"scripted": provider}}, "settings.json": settings}
        put(self.agent_dir, {name: json.dumps(value) for name, value in files.items()})
        machine.env["PI_OFFLINE"] = "1"
        if str(PI.parent) not in machine.env["PATH"]:
            machine.env["PATH"] += f":{PI.parent}"

    def command(self, *args):
        return [str(word) for word in (PI, *(word for file in self.extensions for word in ("-e", file)), *args)]

    def print(self, cwd, *args, **options):
        """`pi -p ARGS`, finished."""
        return self.machine.run(*self.command("-p", *args), cwd=cwd, **options)

    def json(self, cwd, *args, **options):
        """`pi --mode json ARGS`, finished, with its output also as `.events`."""
        done = self.machine.run(*self.command("--mode", "json", *args), cwd=cwd, **options)
        done.events = [json.loads(line) for line in done.stdout.split("\n") if line]
        return done

    def rpc(self, cwd, *args, env=None):
        """`pi --mode rpc ARGS`, running. Use it in a `with`."""
        return Rpc(self.command("--mode", "rpc", *args), cwd, self.machine.env | (env or {}))


class Rpc:
    """A process that reads and writes one JSON object a line."""

    def __init__(self, command, cwd, env):
        self.events = []  # All that `wait` has read.
        self._stderr = tempfile.TemporaryFile()  # noqa: SIM115 (closed in __exit__)
        self._lines = queue.Queue()
        self.process = subprocess.Popen(
            command, cwd=cwd, env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=self._stderr
        )
        threading.Thread(target=self._read, daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        try:
            self.process.stdin.close()
            self.process.wait(30)
        finally:
            self.process.kill()
            self._stderr.close()

    def _read(self):
        with self.process.stdout as lines:
            for line in lines:
                self._lines.put(line)
        self._lines.put(None)

    def send(self, type, **fields):
        self.process.stdin.write(json.dumps({"type": type, **fields}).encode() + b"\n")
        self.process.stdin.flush()

    def wait(self, type, where=lambda event: True, **fields):
        """The next event of this type that has these fields."""
        while line := self._lines.get(timeout=PATIENCE):
            self.events.append(event := json.loads(line))
            if ({"type": type} | fields).items() <= event.items() and where(event):
                return event
        raise AssertionError(f"it ended before {type} {fields}: {self.stderr}")

    @property
    def stderr(self):
        return os.pread(self._stderr.fileno(), 2**20, 0).decode()

    def ask(self, type, **fields):
        """The response to a command."""
        self.send(type, **fields)
        return self.wait("response", command=type)

    def prompt(self, message, **fields):
        """Run a prompt to its end."""
        self.send("prompt", message=message, **fields)
        return self.wait("agent_settled")

    def shown(self, method):
        """The requests to the UI so far, of one kind: `notify`, `setStatus` or `confirm`."""
        return [each for each in self.events if each["type"] == "extension_ui_request" and each["method"] == method]
