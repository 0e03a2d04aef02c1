"""A job in a repository with trusted settings, judged by the real supervisor."""

import json
import sys

from foreman_daemon.config.trust import Trust
from tests.support.machine import put

UNITTEST = [sys.executable, "-m", "unittest", "discover", "-s", "tests"]


def command(argv, id="tests", **more):
    table = {"id": id, "command": [str(word) for word in argv], "required": True, "baseline": True, **more}
    return "[[evidence.commands]]\n" + "".join(f"{key} = {json.dumps(value)}\n" for key, value in table.items())


def adopt(machine, repo, settings, files=None):
    put(repo, {".foreman.toml": settings, **(files or {})})
    machine.git(repo, "add", "-A")
    machine.git(repo, "commit", "-qm", "Add the checks")
    Trust(machine.layout.data_dir, str(repo)).grant(settings.encode())


def unit_test(name, body, imports="from shop.price import total"):
    return (
        f"import unittest\n{imports}\n\n\nclass Case(unittest.TestCase):\n    def test_{name}(self):\n        {body}\n"
    )


def offered(answer):
    return [
        line.removeprefix("Unresolved: ") for line in answer["reason"].splitlines() if line.startswith("Unresolved: ")
    ]
