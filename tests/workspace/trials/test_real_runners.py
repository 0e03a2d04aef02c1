"""From `foremand init` to a finish, with real runners. Each project has an older failure beside the job's own."""

import json
import os
import pwd
import re
import shutil
import sys

import pytest

from foreman_daemon.config.trust import Trust
from tests.hosts.provision import COMPILERS, VITEST, WHEELS
from tests.support.agent import Agent, refused
from tests.support.machine import put
from tests.support.trials import offered

pytestmark = pytest.mark.hosts


def python(machine, layout='package-dir = {"" = "src"}'):
    files = {
        ".gitignore": ".venv/\n*.egg-info/\n__pycache__/\n",
        "pyproject.toml": '[build-system]\nrequires = ["setuptools"]\nbuild-backend = "setuptools.build_meta"\n'
        '[project]\nname = "shop"\nversion = "1"\n'
        f'[tool.setuptools]\npackages = ["shop"]\n{layout}\n',
        "src/shop/__init__.py": "def total(a, b):\n    return a + b\n",
        "tests/test_shop.py": "import shop\ndef test_total(): assert shop.total(1, 2) == 3\ndef test_old(): assert 0\n",
    }
    repo = machine.repo(files)
    machine.out(sys.executable, "-m", "venv", "--without-pip", repo / ".venv")
    pip = (sys.executable, "-m", "pip", "--python", repo / ".venv/bin/python")
    machine.out(*pip, "install", "--no-index", "--find-links", WHEELS, "pytest", "--editable", repo)
    return repo, "src/shop/__init__.py"


def python_with_a_finder(machine):
    """For a package that is mapped to its folder, setuptools installs an import hook and not a path."""
    repo, file = python(machine, 'package-dir = {"shop" = "src/shop", "other" = "tests"}')
    assert list(repo.glob(".venv/lib/*/site-packages/__editable__*finder.py"))
    return repo, file


def vitest(machine):
    module = {"type": "module", "version": "1.0.0"}
    files = {
        ".gitignore": "node_modules/\n",
        "package.json": json.dumps({"workspaces": ["lib", "app"]}),
        "lib/package.json": json.dumps({"name": "@shop/lib", "main": "index.js", **module}),
        "lib/index.js": "export const total = (a, b) => a + b;\n",
        "app/package.json": json.dumps(
            {"name": "app", "scripts": {"test": "vitest"}, "dependencies": {"@shop/lib": "*"}, **module}
        ),
        "app/shop.test.js": "import { expect, test } from 'vitest';\nimport { total } from '@shop/lib';\n"
        "test('total', () => expect(total(1, 2)).toBe(3));\ntest('old', () => expect(0).toBe(1));\n",
    }
    repo = machine.repo(files)
    shutil.copytree(VITEST / "node_modules", repo / "node_modules", symlinks=True)
    (repo / "node_modules/@shop").mkdir()
    (repo / "node_modules/@shop/lib").symlink_to("../../lib")
    return repo, "lib/index.js"


def go(machine):
    machine.env["GOCACHE"] = str(COMPILERS.with_name("go-cache"))
    files = {
        "go.mod": "module example.invalid/shop\n\ngo 1.20\n",
        "shop.go": "package shop\n\nfunc Total(a, b int) int { return a + b }\n",
        "shop_test.go": 'package shop\n\nimport "testing"\n\n'
        "func TestTotal(t *testing.T) { if Total(1, 2) != 3 { t.Fail() } }\nfunc TestOld(t *testing.T) { t.Fail() }\n",
    }
    return machine.repo(files), "shop.go"


def cargo(machine):
    machine.env["RUSTUP_HOME"] = os.environ.get("RUSTUP_HOME", f"{pwd.getpwuid(os.getuid()).pw_dir}/.rustup")
    machine.env["CARGO_TARGET_DIR"] = str(machine.root / "target")
    files = {
        ".gitignore": "Cargo.lock\n",
        "Cargo.toml": '[package]\nname = "shop"\nversion = "1.0.0"\nedition = "2021"\n',
        "src/lib.rs": "pub fn total(a: i32, b: i32) -> i32 { a + b }\n#[test]\nfn old() { panic!() }\n",
        "tests/shop.rs": "#[test]\nfn total() { assert_eq!(shop::total(1, 2), 3) }\n",
    }
    return machine.repo(files), "src/lib.rs"


def init(machine, repo):
    """A first build can be slow enough to be put in the background. These tests need the finish to wait."""
    said = machine.out("foremand", "init", "--yes", cwd=repo)
    settings = (repo / ".foreman.toml").read_text().replace("background = true\n", "")
    put(repo, {".foreman.toml": settings})
    Trust(machine.layout.data_dir, str(repo)).grant(settings.encode())
    return said


@pytest.mark.parametrize("project", [python, python_with_a_finder, vitest, go, cargo])
def test_a_new_failure_is_told_from_an_older_one(machine, project):
    machine.env["PATH"] += f":{COMPILERS}/bin"
    if project in (go, cargo) and not shutil.which(project.__name__, path=machine.env["PATH"]):
        pytest.skip(f"{project.__name__} is not installed")
    repo, file = project(machine)
    assert "fails, and is kept" in init(machine, repo)
    right, agent = (repo / file).read_text(), Agent(machine.hook, repo)
    agent.prompt("Tidy up.")
    agent.write(file, right.replace("a + b", "a - b"))
    before = machine.git(repo, "status", "--short")
    answer = agent.finish("Done.")
    assert "Broken by this job" in answer["reason"] and machine.git(repo, "status", "--short") == before
    assert [name[-5:].lower() for name in offered(answer)] == ["total"]
    agent.write(file, right.replace("a + b", "b + a"))
    assert not refused(agent.finish("Done."))


def node(machine):
    files = {
        "package.json": json.dumps({"type": "module", "scripts": {"test": "node --test test/*.js"}}),
        "shop.js": "export const total = (a, b) => a + b;\n",
        "test/shop.js": "import test from 'node:test';\ntest('old', () => { throw new Error('long ago') });\n",
    }
    return machine.repo(files), "shop.js"


def cargo_inline(machine):
    return cargo(machine)


# The file of a new test, and its text, in which `CALL` must be 0.
NEW_TESTS = {
    python: ("tests/test_floor.py", "from shop import NAME\ndef test_floor(): assert CALL == 0\n"),
    vitest: (
        "app/floor.test.js",
        "import { expect, test } from 'vitest';\nimport { NAME } from '@shop/lib';\n"
        "test('a floor (0)', () => expect(CALL).toBe(0));\n",
    ),
    node: (
        "test/floor.js",
        "import test from 'node:test';\nimport { equal } from 'node:assert';\nimport { NAME } from '../shop.js';\n"
        "test('a floor (0)', () => equal(CALL, 0));\n",
    ),
    go: (
        "floor_test.go",
        'package shop\n\nimport "testing"\n\nfunc TestFloor(t *testing.T) { if CALL != 0 { t.Fail() } }\n',
    ),
    cargo: ("tests/floor.rs", "use shop::NAME;\n#[test]\nfn a_floor() { assert_eq!(CALL, 0) }\n"),
    cargo_inline: (
        "src/lib.rs",
        "#[cfg(test)]\nmod tests {\n use super::*;\n #[test]\n fn a_floor() { assert_eq!(CALL, 0) }\n}\n",
    ),
}


@pytest.mark.parametrize("project", NEW_TESTS)
def test_a_test_is_tried_on_the_old_code(machine, project):
    machine.env["PATH"] += f":{COMPILERS}/bin"
    if (tool := project.__name__.partition("_")[0]) in ("go", "cargo") and not shutil.which(
        tool, path=machine.env["PATH"]
    ):
        pytest.skip(f"{tool} is not installed")
    repo, file = project(machine)
    init(machine, repo)
    old, (path, text), total = (repo / file).read_text(), NEW_TESTS[project], "Total" if project is go else "total"
    function = re.search(rf".*{total}.*\n(?:    .*\n)?", old)[0]
    fixed = old.replace("a + b", "a * a + b") + function.replace(total, "floor")
    for name, numbers, proof in (
        (total, "(0, 0)", "passes-before"),
        (total, "(2, -4)", "fails-before"),
        ("floor", "(0, 0)", "fails-before"),
    ):
        agent = Agent(machine.hook, repo)
        agent.prompt("Square the first.")
        agent.write(file, fixed)
        agent.write(path, fixed * (path == file) + text.replace("NAME", name).replace("CALL", name + numbers))
        assert not refused(agent.finish("Done."))
        [finish] = json.loads(machine.out("foremand", "log", "--json", "-n", "1"))
        assert finish["detail"]["receipt"]["proof"] == proof, (name, numbers)
        put(repo, {path: None} | {file: old})
