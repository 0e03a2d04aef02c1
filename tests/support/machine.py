"""A throwaway user with the installed product: a temporary HOME, a data directory and no API key."""

import contextlib
import http.client
import itertools
import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import psutil

from foreman_daemon.cli.lifecycle import stop_daemon
from foreman_daemon.client.layout import Layout

BIN = Path(sys.executable).parent
PROJECT = {
    "README.md": "# shop\n",
    ".gitignore": "build/\n.env\n__pycache__/\n",
    "shop/price.py": "def total(net, tax):\n    return net - tax\n",
    "shop/stock.py": "def left(have, sold):\n    return have - sold\n",
    "tests/test_price.py": "from shop.price import total\n\n\ndef test_total():\n    assert total(10, 2) == 12\n",
}


def put(root, files):
    """Write each `path: text` below `root`. None removes the file."""
    for name, text in files.items():
        path = Path(root, name)
        if text is None:
            path.unlink()
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text if isinstance(text, bytes) else text.encode())


class Api(http.client.HTTPConnection):
    """A kept-alive connection to the daemon's socket."""

    def __init__(self, path):
        super().__init__("foreman", timeout=60)
        self.path = path

    def connect(self):
        self.sock = socket.socket(socket.AF_UNIX)
        self.sock.settimeout(self.timeout)
        self.sock.connect(self.path)

    def ask(self, method, route, body=None, headers=None):
        """(status, JSON)."""
        data = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        self.request(method, route, data, {"content-type": "application/json", **(headers or {})})
        reply = self.getresponse()
        return reply.status, json.loads(reply.read())

    def get(self, route):
        status, answer = self.ask("GET", route)
        assert status == 200, answer
        return answer

    def hook(self, envelope, client="pi"):
        status, answer = self.ask("POST", f"/v1/hooks/{client}", envelope)
        assert status == 200, answer
        return answer


class Machine:
    def __init__(self, env=None, bin=BIN, forks=None):
        self.forks = forks
        self.root = Path(tempfile.mkdtemp(prefix="fm-")).resolve()
        self.home = self.root / "home"
        self.data = self.home / ".foreman"
        self.env = {"PATH": f"{bin}:{os.environ['PATH']}", "HOME": str(self.home), "LANG": "C.UTF-8", **(env or {})}
        self._numbers = itertools.count(1)
        self._connections = []
        put(
            self.home,
            {".gitconfig": "[user]\nname = User\nemail = user@example.invalid\n[init]\ndefaultBranch = main\n"},
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for connection in self._connections:
            connection.close()
        if os.path.isfile(self.layout.lock):
            stop_daemon(self.layout)
        while late := self._processes():  # A hook that a host did not wait for would start another daemon.
            for process in late:
                with contextlib.suppress(psutil.NoSuchProcess):
                    process.kill()
        shutil.rmtree(self.root, ignore_errors=True)

    def _processes(self):
        others = (each for each in psutil.process_iter(["environ"]) if each.pid != os.getpid())
        return [each for each in others if (each.info["environ"] or {}).get("HOME") == str(self.home)]

    @property
    def layout(self):
        return Layout(self.env.get("FOREMAN_DATA_DIR") or str(self.data))

    def configure(self, text):
        put(self.layout.data_dir, {"config.toml": text})

    def run(self, *argv, stdin="", cwd=None, env=None, timeout=120):
        """A finished process, with its output as text."""
        done = subprocess.run(
            [str(word) for word in argv],
            input=stdin if isinstance(stdin, bytes) else stdin.encode(),
            capture_output=True,
            env=self.env | (env or {}),
            cwd=cwd or self.home,
            timeout=timeout,
        )
        done.stdout, done.stderr = done.stdout.decode(errors="replace"), done.stderr.decode(errors="replace")
        return done

    def out(self, *argv, **options):
        """The output of a command that must succeed."""
        done = self.run(*argv, **options)
        assert done.returncode == 0, f"{argv}: exit {done.returncode}\n{done.stdout}\n{done.stderr}"
        return done.stdout

    def git(self, repo, *args):
        return self.out("git", *args, cwd=repo)

    def repo(self, files=PROJECT, name=None):
        """A clean repository on main, with one commit."""
        repo = self.home / "code" / (name or f"shop-{next(self._numbers)}")
        put(repo, files)
        for step in ("init -q", "add -A", "commit -qm Start"):
            self.git(repo, *step.split())
        return repo

    def shim(self, body, client="pi", env=None):
        text = body if isinstance(body, str | bytes) else json.dumps(body)
        return self.run("foreman", "hook", "--client", client, "--details", stdin=text, env=env)

    def hook(self, envelope, client="pi", env=None):
        done = self.shim(envelope, client, env)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    def status(self):
        return json.loads(self.out("foremand", "status", "--json"))

    def warm(self):
        """Starts the daemon the quick way, if this machine has one. Otherwise the next caller starts it."""
        if self.forks:
            self.forks.launch(self)
        return self

    def api(self):
        """Starts the daemon if need be."""
        self.warm()
        self._connections.append(Api(json.loads(self.out("foreman", "connect"))["socket"]))
        return self._connections[-1]
