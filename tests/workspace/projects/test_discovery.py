import json

import pytest

from foreman_daemon.core.case import Place
from foreman_daemon.workspace.projects.discovery import find_checks
from tests.support.machine import put

PYTEST = "pytest -q --continue-on-collection-errors"
TEST = {"tests/test_a.py": ""}


def package(name="shop", needs=(), **more):
    return json.dumps({"name": name, "dependencies": dict.fromkeys(needs, "*"), "scripts": {"test": "vitest"}, **more})


def found(folder, files):
    put(folder / "repo", files)
    return [check.command for check in find_checks(Place(f"{folder}/repo", None, "/home/ann", "/home/ann/.foreman"))]


@pytest.mark.parametrize(
    ("files", "commands"),
    [
        (TEST, [f"python -m {PYTEST}"]),
        (TEST | {".venv/pyvenv.cfg": ""}, [f".venv/bin/python -m {PYTEST}"]),
        (TEST | {"poetry.lock": ""}, [f"poetry run {PYTEST}"]),
        (
            TEST
            | {"uv.lock": "", "pyproject.toml": "\ufeff[tool.ruff]\r\nfix = true\r\n[tool.mypy]\r\nfiles = ['a']\r\n"},
            [f"uv run {PYTEST}", "uv run ruff check --no-fix", "uv run mypy"],
        ),
        ({"package.json": package(scripts={"test": "echo 'Error: no test specified' && exit 1"})}, []),
        ({"package.json": "{"}, []),
        ({"package.json": package(), "yarn.lock": ""}, ["yarn test"]),
        ({"package.json": package(), "bun.lock": ""}, ["bun run test"]),
        (
            {"package.json": package(packageManager="pnpm@9", scripts={"lint": "eslint .", "typecheck": "tsc"})},
            ["pnpm run lint", "pnpm run typecheck"],
        ),
        ({"package.json": package(workspaces=["a"]), "a/package.json": package("a")}, ["npm test"]),
        ({"go.mod": "module a", "testdata/b/go.mod": "module b"}, ["go test ./...", "go vet ./..."]),
        (
            {"Cargo.toml": "[workspace]", "a/Cargo.toml": ""},
            ["cargo test --workspace --no-fail-fast", "cargo clippy --workspace"],
        ),
        ({"Makefile": "test := 1\ncheck lint: all\n\techo\n"}, ["make lint", "make check"]),
        (TEST | {"Makefile": "test:\n\tpytest\n"}, [f"python -m {PYTEST}"]),
    ],
)
def test_the_usual_commands_are_found(tmp_path, files, commands):
    assert [" ".join(command.command) for command in found(tmp_path, files)] == commands


def test_each_project_of_a_monorepo_answers_for_itself_and_for_what_it_depends_on(tmp_path):
    files = {
        "package.json": package(workspaces=["web/*"], scripts={}),
        "pnpm-lock.yaml": "",
        "web/app/package.json": package("app", ["@shop/lib"]),
        "web/lib/package.json": package("@shop/lib"),
        "api/pyproject.toml": "",
        "api/tests/test_a.py": "",
        ".venv/pyvenv.cfg": "",
    }
    assert [(each.id, each.folder, each.command[0], each.paths) for each in found(tmp_path, files)] == [
        ("api-tests", "api", "../.venv/bin/python", ("api/**",)),
        ("web-app-tests", "web/app", "pnpm", ("web/app/**", "web/lib/**")),
        ("web-lib-tests", "web/lib", "pnpm", ("web/lib/**",)),
    ]


def test_a_task_that_rewrites_files_is_not_tried(tmp_path):
    put(tmp_path, {"Makefile": "lint:\n\truff check\n\tblack .\ntest:\n\tblack --check .\n"})
    checks = find_checks(Place(str(tmp_path), None, "/home/ann", "/home/ann/.foreman"))
    assert [bool(check.ways[0].unfit) for check in checks] == [False, True]


def test_two_languages_in_one_folder_answer_for_their_own_files(tmp_path):
    python, node = found(tmp_path, TEST | {"package.json": package()})
    assert (python.id, node.id) == ("python-tests", "node-tests")
    assert {"*.py", "tests/**"} <= set(python.paths) - set(node.paths)


def test_init_keeps_what_fails_leaves_out_what_cannot_run_and_overwrites_nothing(shared):
    repo = shared.repo({"Makefile": "test:\n\ttouch ran; false\nlint:\n\tno-such-linter\n"})
    asked = shared.run("foremand", "init", cwd=repo)
    assert asked.returncode == 1 and "your rights" in asked.stdout and not shared.git(repo, "status", "--short")
    said = shared.out("foremand", "init", "--yes", cwd=repo)
    assert "`make test` fails, and is kept" in said and "lint: left out" in said and "no-such-linter" in said
    listed = json.loads(shared.out("foremand", "config", "--json", cwd=repo))["settings"]
    kept = {"id": "tests", "command": ["make", "test"], "required": True, "baseline": True}
    assert [each["value"] for each in listed if each["key"] == "evidence.commands"] == [kept]
    put(repo, {".foreman.toml": "# Mine\n"})
    assert shared.run("foremand", "init", "--yes", cwd=repo).returncode == 1
    assert (repo / ".foreman.toml").read_text() == "# Mine\n"
