"""How each kind of project is known, and how its checks are usually run."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from foreman_daemon.workspace.projects.folder import ProjectFolder, Purpose, Way

_TASKS: dict[Purpose, tuple[str, ...]] = {
    "tests": ("test", "tests", "test:unit"),
    "lint": ("lint",),
    "types": ("typecheck", "type-check", "check-types", "check:types", "types", "tsc", "mypy"),
}
_MAKE_CHECK: tuple[Purpose, str] = ("tests", "check")
_LOCKS = {"pnpm-lock.yaml": "pnpm", "pnpm-workspace.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun"}
_LOCKS |= {"bun.lockb": "bun", "package-lock.json": "npm"}
_NO_CHECK = (
    r"--(?:fix|write|apply|watch|watchAll)(?![\w=-])|\bpip3? install|\bpre-commit run|\bgofmt -\w*w|\bgo fmt"
    r"|\b(?:black|isort|ruff format|cargo fmt)\b(?!.*--(?:check|diff))"
    r"|\bgit (?:clean|reset|restore|checkout|stash|commit|push)\b"
)
_MAKEFILES = ("Makefile", "GNUmakefile", "makefile")
_PYTHON_FILES = ("pyproject.toml", "setup.py", "setup.cfg", "tox.ini", "pytest.ini", "requirements.txt", "manage.py")


class Ecosystem(NamedTuple):
    name: str
    manifests: tuple[str, ...]
    files: tuple[str, ...]  # Patterns for its files, where it shares a folder with another.
    ways: Callable[[ProjectFolder], Iterator[Way]]
    package: Callable[[ProjectFolder], object] = lambda _: None  # The name by which other projects depend on it.
    covers_members: Callable[[ProjectFolder], object] = lambda _: False  # Its checks reach the projects below it.


def _python(folder: ProjectFolder) -> Iterator[Way]:
    def launched(tool: str, *arguments: str) -> Iterator[tuple[str, ...]]:
        has_its_own = False
        for above in folder.upwards():
            if above.has("uv.lock"):
                yield ("uv", "run", tool, *arguments)
            if above.has("poetry.lock") or above.value("pyproject.toml", "tool", "poetry"):
                yield ("poetry", "run", tool, *arguments)
            for venv in (
                name for name in (".venv", "venv", "env") if above.has(f"{name}/pyvenv.cfg", f"{name}/bin/python")
            ):
                has_its_own = True
                yield (folder.way_to(above, f"{venv}/bin/python"), *_as_module(tool), *arguments)
                yield (folder.way_to(above, f"{venv}/bin/{tool}"), *arguments)
        if has_its_own:  # A tool from elsewhere lacks the project's packages, or is of another version.
            return
        if tool in ("pytest", "python"):  # As a module, it finds a project that is not installed.
            yield from ((python, *_as_module(tool), *arguments) for python in ("python", "python3"))
        if tool != "python":
            yield (tool, *arguments)

    def ways(purpose: Purpose, tool: str, *arguments: str) -> Iterator[Way]:
        return (Way(purpose, argv) for argv in launched(tool, *arguments))

    def uses(tool: str, *files: str) -> bool:
        written = folder.text("pyproject.toml", "setup.cfg", "tox.ini")
        return folder.has(*files) or bool(re.search(rf"^\[(?:tool[.:])?{tool}\b", written, re.M))

    tests = [path for path in folder.files if re.search(r"(?:^|/)(?:test_\w*|\w*_test|tests?)\.py$", path)]
    if folder.has("manage.py") and not uses("pytest", "pytest.ini"):
        yield from ways("tests", "python", "manage.py", "test", "--noinput")
    if tests or uses("pytest", "pytest.ini"):
        yield from ways("tests", "pytest", "-q", "--continue-on-collection-errors")
    if "unittest" in folder.text(*tests[:20]):
        start = tests[0].partition("/")[0] if "/" in tests[0] else ""
        where = ("-s", start) if start and not folder.has(f"{start}/__init__.py") else ()
        yield from ways("tests", "python", "-m", "unittest", "discover", *where)
    if uses("ruff", "ruff.toml", ".ruff.toml"):
        fixes = re.search(r"^fix *= *true", folder.text("pyproject.toml", "ruff.toml", ".ruff.toml"), re.M)
        yield from ways("lint", "ruff", "check", *["--no-fix"] * bool(fixes))
    if uses("flake8", ".flake8"):
        yield from ways("lint", "flake8", "--extend-exclude=.venv,venv,env")
    if uses("mypy", "mypy.ini", ".mypy.ini"):
        settings = folder.text("pyproject.toml", "setup.cfg", "mypy.ini", ".mypy.ini")
        has_targets = re.search(r"^\[(?:tool\.)?mypy\](?:\n(?!\[).*)*?\n(?:files|packages|modules) *=", settings, re.M)
        yield from ways("types", "mypy", *([] if has_targets else ["src" if folder.has("src") else "."]))
    if uses("pyright", "pyrightconfig.json"):
        yield from ways("types", "pyright")


def _as_module(tool: str) -> tuple[str, ...]:
    return () if tool == "python" else ("-m", tool)


def _node(folder: ProjectFolder) -> Iterator[Way]:
    manager, scripts = _manager(folder), folder.value("package.json", "scripts")
    for purpose, names in _TASKS.items():
        for name in names if isinstance(scripts, dict) else ():
            if not isinstance(script := scripts.get(name), str) or "no test specified" in script:
                continue
            argv = (manager, *["run"] * (name != "test" or manager == "bun"), name)
            if "react-scripts test" in script:
                argv += ("--",) * (manager == "npm") + ("--watchAll=false",)
            yield Way(purpose, argv, _unfit(name, scripts, _scripts_run_by))
    if manager == "bun" and any(re.search(r"\.(?:test|spec)\.[jt]sx?$", path) for path in folder.files):
        yield Way("tests", ("bun", "test"))
    for above in folder.upwards() if folder.has("tsconfig.json") else ():
        if above.has("node_modules/.bin/tsc"):
            yield Way("types", (folder.way_to(above, "node_modules/.bin/tsc"), "--noEmit"))


def _manager(folder: ProjectFolder) -> str:
    for above in folder.upwards():
        declared = str(above.value("package.json", "packageManager")).partition("@")[0]
        found = (
            [declared] if declared in _LOCKS.values() else [name for lock, name in _LOCKS.items() if above.has(lock)]
        )
        if found:
            return found[0]
    return "npm"


def _go(folder: ProjectFolder) -> Iterator[Way]:
    yield Way("tests", ("go", "test", "./..."))
    if folder.has(*(f".golangci.{ending}" for ending in ("yml", "yaml", "toml", "json"))):
        yield Way("lint", ("golangci-lint", "run"))
    yield Way("lint", ("go", "vet", "./..."))


def _rust(folder: ProjectFolder) -> Iterator[Way]:
    members = ("--workspace",) if _is_cargo_workspace(folder) else ()
    yield Way("tests", ("cargo", "test", *members, "--no-fail-fast"))
    yield Way("lint", ("cargo", "clippy", *members))


def _is_cargo_workspace(folder: ProjectFolder) -> bool:
    return folder.value("Cargo.toml", "workspace") is not None


def _make(folder: ProjectFolder) -> Iterator[Way]:
    recipes: dict[str, str] = defaultdict(str)  # Each begins with its prerequisites.
    for targets, recipe in re.findall(r"^(\w[\w. -]*)::?(?!:?=)(.*(?:\n\t.*)*)", folder.text(*_MAKEFILES), re.M):
        for target in targets.split():
            recipes[target] += f"{recipe}\n"
    tasks: list[tuple[Purpose, str]] = [(purpose, name) for purpose, names in _TASKS.items() for name in names]
    for purpose, name in (*tasks, _MAKE_CHECK):
        if name in recipes:
            yield Way(purpose, ("make", name), _unfit(name, recipes, _targets_made_by))


def _targets_made_by(_: str, recipe: str) -> list[str]:
    asked = re.findall(r"^[^\t#\n][^#\n]*|(?<=make ).*|(?<=MAKE[)}] ).*", recipe, re.M)
    return " ".join(asked).split()


def _scripts_run_by(name: str, script: str) -> list[str]:
    asked = re.findall(r"\b(?:npm|pnpm|yarn|bun|run-[sp]|npm-run-all|concurrently)\b([^&|;]*)", script)
    return [f"pre{name}", f"post{name}", *re.findall(r"[\w:.-]+", " ".join(asked).replace("npm:", ""))]


def _unfit(name: str, tasks: Mapping[str, object], others_of: Callable[[str, str], list[str]]) -> str:
    """By the text of the task, and of each task that it runs in turn."""
    reached = [name]
    for each in reached:  # It grows.
        script = str(tasks[each])
        if found := re.search(_NO_CHECK, script):
            subject = "it" if each == name else f"it runs {each}, which"
            return f"{subject} has `{found[0]}`, so it changes files, installs packages or never ends"
        reached += [
            other for other in dict.fromkeys(others_of(each, script)) if other in tasks and other not in reached
        ]
    return ""


PYTHON = Ecosystem(
    "python",
    _PYTHON_FILES,
    ("*.py", "*.pyi", "pyproject.toml", "*.cfg", "*.ini", "requirements*.txt", "uv.lock", "poetry.lock"),
    _python,
    lambda folder: folder.value("pyproject.toml", "project", "name"),
)
MAKE = Ecosystem("make", _MAKEFILES, (), _make)
ECOSYSTEMS = (
    PYTHON,
    Ecosystem(
        "node",
        ("package.json",),
        ("*.[jt]s", "*.[jt]sx", "*.[cm][jt]s", "*.vue", "*.svelte", "*.snap", "package.json", "tsconfig*", *_LOCKS),
        _node,
        lambda folder: folder.value("package.json", "name"),
        lambda folder: folder.value("package.json", "workspaces") or folder.has("pnpm-workspace.yaml"),
    ),
    Ecosystem(
        "go",
        ("go.mod",),
        ("*.go", "go.mod", "go.sum", "testdata"),
        _go,
        lambda folder: next(iter(re.findall(r"^module (\S+)", folder.text("go.mod"), re.M)), None),
    ),
    Ecosystem(
        "rust",
        ("Cargo.toml",),
        ("*.rs", "Cargo.toml", "Cargo.lock"),
        _rust,
        lambda folder: folder.value("Cargo.toml", "package", "name"),
        _is_cargo_workspace,
    ),
)
