import json

import pytest

from foreman_daemon.core.case import Place
from foreman_daemon.workspace.projects.finder import project_checks
from foreman_daemon.workspace.projects.offers import Offers
from tests.support.machine import put

PYTEST = "pytest -q --continue-on-collection-errors"
TEST = {"tests/test_a.py": ""}


def package(name="shop", needs=(), **more):
    return json.dumps({"name": name, "dependencies": dict.fromkeys(needs, "*"), "scripts": {"test": "vitest"}, **more})


def offers(folder, files):
    put(folder / "repo", files)
    return Offers(project_checks(Place(f"{folder}/repo", None, "/home/ann", "/home/ann/.foreman")))


def found(folder, files):
    return [offer.command for offer in offers(folder, files).preferred]


def ci(*commands):
    steps = [{"run": command} for command in commands]
    return {".github/workflows/ci.yml": json.dumps({"on": "push", "jobs": {"ci": {"steps": steps}}})}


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
        ({"Makefile": "test := 1\ncheck lint: all\n\t./mine $@\n"}, ["make lint", "make check"]),
        ({"Makefile": "test:\n\t@echo none yet\n"}, []),
        (TEST | {"Makefile": "test:\n\tpytest\n"}, ["make test"]),
        (
            TEST | {"tox.ini": "[testenv]\ncommands = pytest\n[testenv:lint]\ncommands = flake8\n"},
            ["tox -e py", "tox -e lint"],
        ),
        ({"justfile": "test:\n  bats t\n\nlint:\n  shellcheck a\n"}, ["just test", "just lint"]),
        ({"mise.toml": "[tasks]\ntest = 'bats t'"}, ["mise run test"]),
        ({"Taskfile.yml": "tasks:\n  test: bats t\n"}, ["task test"]),
        ({"pyproject.toml": "[tool.ty.rules]\n"}, ["ty check"]),
        ({"pom.xml": "<modules>", "mvnw": "", "a/pom.xml": ""}, ["./mvnw -B test"]),
        ({"settings.gradle": "", "app/build.gradle.kts": ""}, ["gradle test --continue"]),
        ({"A.sln": "A.Tests", "A/A.csproj": "", "A.Tests/A.Tests.csproj": "xunit"}, ["dotnet test"]),
        ({"deno.jsonc": '{// Ours\n"tasks": {"test": "deno test -A",}}'}, ["deno task test", "deno lint"]),
        ({"pubspec.yaml": "", "test/a_test.dart": ""}, ["dart test", "dart analyze"]),
        ({"pubspec.yaml": "sdk: flutter", "test/a_test.dart": ""}, ["flutter test", "flutter analyze"]),
        ({"Gemfile": "", "spec/a_spec.rb": "", ".rubocop.yml": ""}, ["bundle exec rspec", "bundle exec rubocop"]),
        ({"Gemfile": "", "bin/rails": "", "test/a_test.rb": ""}, ["bin/rails test"]),
        (
            {"composer.json": "", "phpunit.xml": "", "phpstan.neon": ""},
            ["vendor/bin/phpunit", "vendor/bin/phpstan analyse"],
        ),
        ({"Package.swift": ".testTarget("}, ["swift test"]),
        ({"package.json": package(scripts={"lint": "eslint --fix", "lint:check": "eslint"})}, ["npm run lint:check"]),
        ({"package.json": package(scripts={"check": "biome ci && tsc"})}, ["npm run check"]),
        ({"package.json": package(scripts={"test": "react-scripts test"})}, ["npm test -- --watchAll=false"]),
        (TEST | {"mypy.ini": ""} | ci("mypy shop"), ["mypy shop", f"python -m {PYTEST}"]),
        (TEST | {".venv/pyvenv.cfg": ""} | ci("pytest -x"), [".venv/bin/python -m pytest -x"]),
        (TEST | {"uv.lock": ""} | ci("uv sync --frozen"), [f"uv run --frozen {PYTEST}"]),
        (ci("shellcheck bin/*.sh", "pre-commit run -a"), ["sh -c shellcheck bin/*.sh"]),
        (TEST | {"AGENTS.md": "Never run `pytest`.\n"}, []),
        (TEST | {"AGENTS.md": "Never run `pytest`.\n", "uv.lock": ""}, [f"uv run {PYTEST}"]),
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
        ("web-app-tests", "web/app", "pnpm", ("web/app/**", "web/lib/**")),
        ("web-lib-tests", "web/lib", "pnpm", ("web/lib/**",)),
        ("api-tests", "api", "../.venv/bin/python", ("api/**",)),
    ]


@pytest.mark.parametrize(("pushed", "paths"), [({"paths": ["b/**"]}, ("a/**", "b/**")), ({}, ())])
def test_a_command_runs_for_the_paths_for_which_ci_runs_it(tmp_path, pushed, paths):
    on, jobs = {"pull_request": {"paths": ["a/**"]}, "push": pushed}, {"ci": {"steps": [{"run": "pytest"}]}}
    (command,) = found(tmp_path, {".github/workflows/ci.yml": json.dumps({"on": on, "jobs": jobs})})
    assert command.paths == paths


def test_what_is_not_offered_is_named_with_the_reason(tmp_path):
    files = {
        "Makefile": "lint:\n\truff check\n\tblack .\n",
        "package.json": package(),
        "AGENTS.md": "# Rules\n\nNever run `npm test`.\n",
        "Gemfile": "",
        "shop.rb": "",
        ".github/workflows/ci.yml": "on: push\njobs: [",
    }
    offered = offers(tmp_path, files)
    assert not offered.preferred
    broken, banned, rewrites, untested = offered.remarks()
    assert broken.startswith(".github/workflows/ci.yml was skipped: line 2")
    assert "`npm test`" in banned and "AGENTS.md:3 forbids it" in banned
    assert "`make lint`" in rewrites and "`black .`, so it changes files" in rewrites
    assert untested == "No tests to run were found for Ruby."


def test_the_next_command_is_tried_where_that_of_ci_cannot_run(shared):
    repo = shared.repo({"Makefile": "test:\n\t./mine\n", "mine": "#!/bin/sh\nuname\n", **ci("no-such-tool test")})
    (repo / "mine").chmod(0o755)
    tried = json.loads(shared.out("foremand", "init", "--yes", "--json", cwd=repo))["commands"]
    assert [(each["command"][0], each["kept"]) for each in tried] == [("no-such-tool", False), ("make", True)]


def test_two_languages_in_one_folder_answer_for_their_own_files(tmp_path):
    node, python = found(tmp_path, TEST | {"package.json": package()})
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
