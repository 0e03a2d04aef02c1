import json
import subprocess
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from foreman_daemon.core.case import Place
from foreman_daemon.core.project_checks import Part
from foreman_daemon.workspace.projects.ci.expressions import may_hold
from foreman_daemon.workspace.projects.ecosystems import ECOSYSTEMS
from foreman_daemon.workspace.projects.finder import project_checks
from foreman_daemon.workspace.projects.runs import runs_in
from foreman_daemon.workspace.projects.tree import Folder
from tests.support.machine import put

CI = ".github/workflows/ci.yml"
RUFF = {"run": "ruff check ."}


def find(folder, files):
    put(folder, files)
    root = str(folder) if (folder / ".git").exists() else None
    return project_checks(Place(str(folder), root, "/home/ann", "/home/ann/.foreman"))


def workflow(*steps, on="push", **job):
    steps = [{"run": step} if isinstance(step, str) else step for step in steps]
    return {CI: json.dumps({"on": on, "jobs": {"ci": {"runs-on": "ubuntu-latest", "steps": steps, **job}}})}


def scripts(name="shop", **named):
    return json.dumps({"name": name, "scripts": {key.replace("_", ":"): text for key, text in named.items()}})


def expected(folder, files, changed="a.py a.ts a.go a.rs src/a.py api/a.py web/a.ts"):
    return find(folder, files).expected([*changed.split()])


def from_ci(folder, files):
    return [" ".join(check.argv) for check in expected(folder, files) if check.origin == "ci"]


@pytest.mark.parametrize(
    ("files", "commands"),
    [
        (workflow("pip install -e .", "ruff check .", "pytest", "twine upload dist/*"), ["ruff check .", "pytest"]),
        (workflow("ruff format .", "eslint --fix .", "docker build .", "mypy || true"), []),
        (workflow("CI=1 uv run --frozen \\\n  pytest | tee log"), ["env CI=1 uv run --frozen pytest"]),
        (workflow("pytest", "python -m pytest ."), ["pytest"]),
        (workflow(RUFF, on=["pull_request"]), ["ruff check ."]),
        (workflow(RUFF, on={"push": {"tags": ["v*"]}}), []),
        (workflow(RUFF, on={"pull_request": {"types": ["closed"]}}), []),
        (workflow(RUFF, on="schedule"), []),
        (workflow(RUFF, **{"runs-on": "windows-latest"}), []),
        (workflow(RUFF, **{"continue-on-error": True}), []),
        (workflow(RUFF | {"continue-on-error": "True"}), []),
        (workflow(RUFF | {"if": "startsWith(github.ref, 'refs/tags/')"}), []),
        (workflow(RUFF | {"if": "contains(github.event.pull_request.labels.*.name, 'full')"}), []),
        (workflow(RUFF | {"if": "${{ !cancelled() && github.repository == 'a/b' }}"}), ["ruff check ."]),
        (workflow(RUFF | {"if": "needs.look.outputs.python == 'true'"}), []),
        (workflow(RUFF | {"if": "needs.look.outputs.skip != 'true'"}), ["ruff check ."]),
        (workflow(RUFF | {"shell": "python"}, RUFF | {"working-directory": "gone"}), []),
        (workflow("pytest ${{ steps.a.outputs.b }}", "pytest '${{ github.sha }}'", "pytest $ONLY"), []),
        (workflow({"run": "mypy $WHAT", "env": {"WHAT": "src"}}), ["mypy src"]),
        (
            workflow({"run": "make $GOAL", "env": {"GOAL": "${{ vars.A }}"}}, "black --check $GITHUB_WORKSPACE"),
            ["black --check ."],
        ),
        (workflow("pytest -n ${{ vars.N }} --junitxml=${{ runner.temp }}/a -x"), ["pytest -x"]),
        (workflow("make -C ${{ vars.DIR }} test", "tsc --project=${{ vars.DIR }}", "rustc -vV"), []),
        (workflow("./mypy", "./gradlew test") | {"gradlew": ""}, ["./gradlew test"]),
        (workflow("vitest run", "BUILT=1 vitest run"), ["vitest run", "env BUILT=1 vitest run"]),
        (workflow("mvn install -DskipTests", "mvn verify", "mvn compile"), ["mvn verify"]),
        (workflow("mvn test ${{ matrix.a }}", strategy={"matrix": {"a": ["-Pold", ""]}}), ["mvn test"]),
        (workflow("until curl -s localhost:9200; do sleep 1; done", "pytest"), []),
        (workflow({"run": "pytest", "env": {"KEY": "${{ secrets.KEY }}"}}), []),
        (workflow("pytest", RUFF, services={"db": {"image": "postgres"}}), ["ruff check ."]),
        (workflow("docker compose up -d", "pytest"), []),
        (workflow("jest --shard=${{ matrix.n }}/2", strategy={"matrix": {"n": [1, 2]}}), ["jest"]),
        (
            workflow("${{ matrix.c }}", strategy={"matrix": {"include": [{"c": "mypy"}, {"c": "jest"}]}}),
            ["mypy", "jest"],
        ),
        (workflow({"run": "tox", "env": {"TOXENV": "${{ vars.PYTHON }}"}}), ["tox -e py"]),
        (workflow({"uses": "golangci/golangci-lint-action@v8", "with": {"args": "-v"}}), ["golangci-lint run -v"]),
        (workflow({"uses": "astral-sh/ruff-action@v3"}), ["ruff check"]),
        (workflow({"uses": "pre-commit/action@v3.0.1"}), ["pre-commit run --all-files"]),
        (workflow("make ci") | {"Makefile": "ci:\n\tuv sync\n\tuv run mypy\n"}, ["uv run mypy"]),
        (workflow("make render") | {"Makefile": "render:\n\tcargo build\n\tdraw\n"}, ["cargo build"]),
        (workflow("npm run gen:types", "npm run lint") | {"package.json": scripts(gen_types="draw")}, []),
        (workflow("npm test") | {"package.json": scripts(test="jest"), "AGENTS.md": "Never run `npm test`."}, []),
    ],
)
def test_of_a_workflow_only_the_checks_that_a_developer_can_run_count(tmp_path, files, commands):
    assert from_ci(tmp_path, files) == commands


@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_a_check_has_its_line_folder_kinds_and_parts(tmp_path, saved):
    text = "on: push\njobs:\n  a:\n    steps:\n      - run: |\n          cd web\n          npm run check\n"
    files = {CI: saved(text), "web/package.json": saved(scripts(check="eslint . && tsc"))}
    (check,) = expected(tmp_path, files)
    assert (check.source, check.folder, check.kinds) == ("ci.yml:7", "web", ("lint", "types", "build"))
    assert check.parts == (Part(("eslint", "."), "web"), Part(("tsc",), "web"))
    assert [check.applies_to([path]) for path in ("web/a/b.ts", "web/a.py", "b.ts")] == [True, False, False]


def test_reusable_workflows_and_composite_actions_are_followed(tmp_path):
    inner = {"steps": [{"uses": "./.github/actions/types", "with": {"what": "${{ inputs.package }}"}}]}
    files = workflow(uses="./.github/workflows/inner.yml", **{"with": {"package": "shop"}}) | {
        ".github/workflows/inner.yml": json.dumps({"on": "workflow_call", "jobs": {"a": inner}}),
        ".github/actions/types/action.yml": "runs:\n  steps:\n    - run: mypy ${{ inputs.what }}\n",
    }
    (check,) = expected(tmp_path, files)
    assert (check.argv, check.source) == (("mypy", "shop"), ".github/actions/types/action.yml:3")


@pytest.mark.parametrize(
    ("files", "inside", "outside"),
    [
        (workflow(RUFF), "a/b.py pyproject.toml", "a.ts"),
        (workflow(RUFF, on={"push": {"paths": ["api/**", "!api/old/**"]}}), "api/a.py", "a.py api/a.ts api/old/a.py"),
        (workflow("pytest", on={"push": {"paths": ["**.py", "setup.cfg"]}}), "a/b.py setup.cfg", "a/setup.cfg"),
        (workflow("pytest", on={"push": {"paths-ignore": ["docs/**"]}}), "data.csv", "docs/conf.py"),
        (workflow("pytest", on={"push": {"paths": ["*.jsx?", "{a,b}/**"]}}), "a.js a.jsx b/c", "a.json c/a.js"),
        (workflow("ruff check src a.py") | {"src/a.py": "", "a.py": ""}, "src/b.py a.py pyproject.toml", "tools/b.py"),
        (workflow("bandit -r --ini .bandit") | {".bandit": ""}, "tools/b.py", "a.ts"),
        (
            workflow(RUFF, on={"pull_request": {"paths": ["a/**"]}, "push": {"paths": ["b/**"]}}),
            "a/a.py b/b.py",
            "c.py",
        ),
        (workflow("cd '[a]' && jest") | {"[a]/b.ts": ""}, "[a]/c/d.csv", "a/b.ts"),
        (workflow("actionlint"), CI, "a.yml"),
        (
            workflow(
                {"uses": "dorny/paths-filter@v3", "with": {"filters": "api:\n  - 'api/**'"}},
                {"run": "pytest", "if": "steps.changes.outputs.api == 'true'"},
            ),
            "api/a.csv",
            "web/a.py",
        ),
    ],
)
def test_a_check_applies_within_its_filters_and_languages(tmp_path, files, inside, outside):
    assert all(expected(tmp_path, files, path) for path in inside.split()) and not expected(tmp_path, files, outside)


def test_gitlabs_jobs_are_read_with_their_templates_and_rules(tmp_path):
    text = """\
include: {local: /ci/more.yml}
.web: &web
  before_script: [cd web]
.steps: {script: [mypy $WHAT]}
lint: {<<: *web, script: eslint .}
types:
  variables: {WHAT: src}
  script: [!reference [.steps, script]]
  rules: [{if: $CI_COMMIT_TAG, when: never}, {changes: ["src/**/*"]}]
tagged: {script: go vet, rules: [{if: '$CI_COMMIT_TAG =~ /^v/'}]}
nightly: {script: go vet, only: [schedules]}
asked: {script: go vet, when: manual}
loose: {script: go vet, allow_failure: true}
served: {script: pytest, services: [postgres]}
"""
    files = {".gitlab-ci.yml": text, "ci/more.yml": "unit:\n  extends: .web\n  script: jest\n", "web/a.js": ""}
    checks = {check.argv[0]: check for check in expected(tmp_path, files)}
    assert {name: (each.folder, each.source) for name, each in checks.items()} == {
        "eslint": ("web", ".gitlab-ci.yml:5"),
        "mypy": ("", ".gitlab-ci.yml:4"),
        "jest": ("web", "ci/more.yml:3"),
    }
    assert checks["mypy"].applies_to(["src/a.py"]) and not checks["mypy"].applies_to(["a.py"])


LAUGHS = "on: push\na0: &a0 {run: x}\n" + "".join(f"a{n}: &a{n} {{<<: [*a{n - 1}, *a{n - 1}]}}\n" for n in range(1, 60))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("on: push\njobs:\n\ta: 1", "line 3"),
        ("on: push\n" + "# a\n" * 50_000, "larger than 128 KiB"),
        ("on: push\njobs: &a [*a]", "nests too deeply"),
        ("on: push\0", "not YAML"),
        ("- a", "no jobs"),
        (LAUGHS, "no jobs"),
    ],
    ids=range(6),
)
def test_a_bad_workflow_is_named_and_the_others_are_read(tmp_path, text, cause):
    found = find(tmp_path, workflow(RUFF) | {".github/workflows/bad.yml": text})
    (problem,) = found.problems
    assert problem.startswith(".github/workflows/bad.yml was skipped") and cause in problem
    assert len(found.expected(["a.py"])) == 1


@pytest.mark.parametrize(
    ("name", "text"),
    [("package.json", "{\n,}"), ("mise.toml", "\n[\n"), ("Taskfile.yml", "a:\n\tb: 1"), ("tox.ini", "[tox]\nodd")],
)
def test_a_broken_task_file_is_named_with_its_line(tmp_path, name, text):
    (problem,) = find(tmp_path, {f"web/{name}": text}).problems
    assert problem.startswith(f"web/{name} was skipped") and "line 2" in problem


def test_what_the_instructions_require_comes_after_ci_and_before_tasks(tmp_path):
    said = "Always run `ruff check .` before you finish.\n\nAlways run `mypy --strict src` before you finish.\n"
    files = {"AGENTS.md": said, "Makefile": "types:\n\tmypy\ntest:\n\tpytest\n", "test_a.py": ""}
    checks = expected(tmp_path, workflow(RUFF) | files)
    assert [(each.origin, each.source, each.argv[0]) for each in checks] == [
        ("ci", "ci.yml:1", "ruff"),
        ("instructions", "AGENTS.md:3", "mypy"),
        ("task", "Makefile", "make"),
    ]


@pytest.mark.parametrize(
    ("files", "commands"),
    [
        ({"Makefile": "test:\n\tpytest\nlint:\n\truff check\n", "test_a.py": ""}, ["make test"]),
        ({"go.mod": "", "a_test.go": ""}, ["go test ./..."]),
        ({"go.mod": "", "a.go": ""}, []),
        (workflow("jest") | {"package.json": scripts(test="eslint . && jest -i"), "a.test.ts": ""}, ["jest"]),
        (workflow("pytest", on={"push": {"paths": ["lib/**"]}}) | {"test_a.py": ""}, []),
    ],
)
def test_of_tasks_and_defaults_only_tests_that_ci_lacks_are_expected(tmp_path, files, commands):
    assert [" ".join(check.argv) for check in expected(tmp_path, files)] == commands


WORKSPACE = {
    "package.json": scripts(all="turbo run lint", both="run-s 'x:*'", x_a="tsc", x_b="jest", prex_b="eslint ."),
    "pnpm-workspace.yaml": "",
    "a/package.json": scripts("@shop/a", lint="eslint ."),
    "b/package.json": scripts("b", lint="oxlint"),
}
MAKE = {
    "Makefile": "RUN ?= uv run\nDIRS = a \\\n b\nlint: types # All\n\t@$(RUN) ruff check $(DIRS)\n"
    "types: ; mypy\n\t-pyright\n"
}
JUST = {
    "justfile": "tool := 'ruff'\nalias l := lint\n"
    "[group('a')]\nlint *args='.': t\n  @{{tool}} check {{ args }}\n"
    "t:\n  mypy {{ if a != '' { '-p ' + a } else { '' } }}\n"
}
MISE = {
    "mise.toml": "[tasks.ci]\ndepends = ['lint:*']\ndir = 'a'\nrun = 'jest'",
    "mise-tasks/lint/py": "#!/bin/sh\nmypy",
}
TOX = {
    "tox.ini": "[tox]\nenvlist = py{311,312}, lint\n"
    "[testenv]\ncommands = pytest {posargs:t}\n[testenv:lint]\ncommands = flake8"
}
TOX_TOML = {"tox.toml": "[env.lint]\ncommands = [['mypy', {replace = 'posargs', default = ['src']}]]"}
INCLUDING = {
    "Taskfile.yml": "includes: {web: {taskfile: web, dir: web}}",
    "web/Taskfile.yml": "tasks: {lint: {dir: a, cmd: 'eslint {{.TASKFILE_DIR}}/b'}}",
}
TASKFILE = {
    "Taskfile.yml": "vars: {A: src}\ntasks:\n  ci: {deps: [t], cmds: ['mypy {{.A}}', task: u]}\n  t: jest\n  u: [tsc]"
}


@pytest.mark.parametrize(
    ("files", "command", "leaves"),
    [
        ({}, "uv run pytest -q", ["pytest -q"]),
        ({}, "make lint", ["make lint"]),
        (MAKE, "make -j 2 lint", ["mypy", "ruff check a b"]),
        (MAKE, "make DIRS=c", ["mypy", "ruff check c"]),
        ({"a/Makefile": "t:\n\tcd b && jest\n\ttsc\n"}, "make -C a t", ["a/b: jest", "a: tsc"]),
        ({"Makefile": "a: b\n\tmypy\nb: a\n"}, "make a", ["mypy"]),
        (WORKSPACE, "npm run both", ["tsc", "eslint .", "jest"]),
        (WORKSPACE, "npm run x:a -- --noEmit", ["tsc --noEmit"]),
        (WORKSPACE, "yarn all", ["a: eslint .", "b: oxlint"]),
        (WORKSPACE, "pnpm -r run lint", ["a: eslint .", "b: oxlint"]),
        (WORKSPACE, "pnpm --filter @shop/a lint", ["a: eslint ."]),
        (WORKSPACE, "npm run lint -w b", ["b: oxlint"]),
        (WORKSPACE, "yarn workspace b lint", ["b: oxlint"]),
        (WORKSPACE, "npm run lint --prefix b", ["b: oxlint"]),
        (WORKSPACE, "pnpm vitest run", ["vitest run"]),
        (JUST, "just l", ["mypy", "ruff check ."]),
        (JUST, "just lint a.py", ["mypy", "ruff check a.py"]),
        (MISE, "mise run ci", ["mypy", "a: jest"]),
        (TOX, "python -m tox", ["pytest t", "flake8"]),
        (TOX, "tox -e py312 -- -x", ["pytest -x"]),
        (TOX_TOML, "tox run -e lint", ["mypy src"]),
        (INCLUDING, "task web:lint", ["web/a: eslint ../b"]),
        (TASKFILE, "task ci", ["jest", "mypy src", "tsc"]),
        (
            {"composer.json": scripts(ci=["@a", "phpcs"], a="@php vendor/bin/phpunit")},
            "composer ci",
            ["vendor/bin/phpunit", "phpcs"],
        ),
        ({"bin/ci": '#!/bin/sh\nset -e\ncd "$(dirname "$0")/../a"\nmypy "$@"\n'}, "bin/ci src", ["a: mypy src"]),
    ],
)
def test_a_task_expands_to_its_leaves(tmp_path, files, command, leaves):
    parts = find(tmp_path, {"a.txt": "", **files}).expand(command.split(), "")
    assert [f"{folder}: {' '.join(argv)}".removeprefix(": ") for argv, folder in parts] == leaves


def test_a_task_that_many_others_need_is_followed_once_and_spoils_each(tmp_path):
    rules = "".join(f"t{n}: t{n + 1} u{n + 1}\nu{n}: t{n + 1} u{n + 1}\n" for n in range(10))
    files = workflow("make t0") | {"Makefile": f"{rules}t10:\n\tuv sync\n\tmypy\nu10: t10\n\tjest\n"}
    assert [each.run.argv for each in find(tmp_path, files).candidates] == [("mypy",), ("jest",)]


def test_each_default_is_known_for_a_harmless_check(tmp_path):
    top = Folder(find(tmp_path, {"a.txt": ""}).tree)
    runs = [run for each in ECOSYSTEMS for default in each.defaults for run in runs_in(default.command, top)]
    assert len(runs) > 40 and [run.argv for run in runs if run.harm or not run.kinds] == []


@pytest.mark.parametrize(
    ("files", "has_tests"),
    [
        ({"go.mod": "", "latest.go": "", "tests/README.md": ""}, False),
        ({"a/b_test.go": ""}, True),
        ({"src/lib.rs": "#[tokio::test]"}, True),
        ({"t/a.bats": ""}, True),
    ],
)
def test_it_tells_whether_there_are_tests(tmp_path, files, has_tests):
    assert find(tmp_path, files).has_tests is has_tests


@pytest.mark.parametrize(
    "change",
    [workflow("mypy"), {"Makefile": "lint:\n\tmypy\n"}, {"src/a/b_test.go": ""}, {"AGENTS.md": "Never run `make`."}],
)
def test_the_answer_is_kept_until_what_it_rests_on_changes(tmp_path, monkeypatch, change):
    subprocess.run(["git", "init", "-q", tmp_path], check=True)
    put(tmp_path, {"Makefile": "lint:\n\truff check\n", "src/a/b.go": "", "AGENTS.md": "", **workflow("ls")})
    time.sleep(0.03)  # Past the tick of the files' clock.
    first = find(tmp_path, {})
    with monkeypatch.context() as patch:
        patch.delattr(subprocess, "Popen")
        assert find(tmp_path, {}) is first
    second = find(tmp_path, change)
    assert [(each.check, each.unfit) for each in second.candidates] != [
        (each.check, each.unfit) for each in first.candidates
    ] or second.has_tests


def test_staging_keeps_the_answer_unless_it_adds_a_file(tmp_path):
    subprocess.run(["git", "init", "-q", tmp_path], check=True)
    put(tmp_path, {"a/b/a_test.go": ""})
    time.sleep(0.03)
    first = find(tmp_path, {})
    subprocess.run(["git", "-C", tmp_path, "add", "."], check=True)
    assert find(tmp_path, {}) is first
    put(tmp_path, {"a/b/go.mod": ""})
    subprocess.run(["git", "-C", tmp_path, "add", "."], check=True)
    assert [(each.folder, each.argv[1]) for each in expected(tmp_path, {}, "a/b/a.go")] == [("a/b", "test")]


@pytest.mark.parametrize(
    ("condition", "holds"),
    [
        ("no && unknown", False),
        ("unknown && no", False),
        ("unknown || no", True),
        ("!(unknown || no)", True),
        ("!(yes || unknown)", False),
        ("!yes == false", True),
        ("(no || 'A') != 'a'", False),
        ("failure()", False),
        ("fromJSON(yes)[0] >", True),
    ],
)
def test_a_condition_holds_unless_it_is_known_not_to(condition, holds):
    assert may_hold(condition, {"yes": "true", "no": ""}.get) is holds


KEYS = """on push jobs steps run uses with if env strategy matrix include exclude script rules extends tasks cmds deps
test scripts depends dir paths ./ .. ${{matrix.run}} ${{inputs}} pytest just"""
COMMANDS = ["npm test", "task test", "yarn workspace", "pnpm exec", "run-s '*' \"'\"", "tox -e", "a\0b", ""]
WORDS = st.sampled_from([*KEYS.split(), *COMMANDS])
SHAPES = st.recursive(WORDS, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=4))


@settings(max_examples=100, deadline=None, derandomize=True)
@given(job=st.dictionaries(WORDS, SHAPES, max_size=5), text=st.text("test: =$(){}[]@#'\\\n\t", max_size=40))
def test_files_of_any_shape_spoil_no_other_check(tmp_path_factory, job, text):
    files = {
        ".github/workflows/odd.yml": json.dumps({"on": "push", "jobs": {"a": job, "b": {"steps": [job]}}}),
        ".gitlab-ci.yml": json.dumps({"a": {"script": "ls", **job}, **job}),
        **dict.fromkeys(("Taskfile.yml", "deno.json"), json.dumps({"tasks": {"test": job, **job}})),
        **dict.fromkeys(("package.json", "composer.json"), json.dumps({"scripts": {"lint": text, **job}})),
        **dict.fromkeys(("Makefile", "justfile", "tox.ini", "mise.toml"), f"test:{text}"),
    }
    assert "ruff check ." in from_ci(tmp_path_factory.mktemp("odd"), files | workflow(RUFF))
