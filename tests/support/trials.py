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


RIGHT, HARMLESS, WRONG = (f"def total(net, tax):\n    return {sum}\n" for sum in ("net + tax", "tax + net", "net"))
SHOP = {"shop/price.py": RIGHT, "tests/test_price.py": unit_test("total", "assert total(10, 2) == 12")}
OLD = {"tests/test_old.py": unit_test("long_ago", "assert total(1, 1) == 3")}
COUNTED = ["sh", "-c", "echo >> ../runs; ! grep -q 'return net$' shop/price.py"]


def job(office, settings, code, files=None, **variables):
    adopt(office.machine, office.repo, settings, SHOP | (files or {}))
    agent = office.agent("Tidy up the prices.", **variables)
    agent.write("shop/price.py", code)
    return agent


def runs(office):
    counted = office.repo.parent / "runs"
    return len(counted.read_text()) if counted.exists() else 0
