"""The ways to start a check on this machine, where its tool is installed in the project and not on PATH."""

import re
import shlex
from collections.abc import Iterator, Sequence

from foreman_daemon.workspace.projects.ecosystems import BY_TOOL, NODE, PYTHON
from foreman_daemon.workspace.projects.runs import TracedCommand
from foreman_daemon.workspace.projects.tree import Folder

Argv = tuple[str, ...]

_KEEPS_LOCK = r"\buv (?:run|sync)\b[^\n`]*?(--frozen|--locked)\b"
_PROGRAMS = "node_modules/.bin vendor/bin"
_WATCHERS = {"react-scripts test": "--watchAll=false", "ng test": "--watch=false"}


def uv_options(text: str) -> Argv:
    """Those by which the project's own commands keep uv from rewriting the lock file."""
    return tuple(re.findall(_KEEPS_LOCK, text)[:1])


def ways_to_start(run: TracedCommand, uv: Argv) -> tuple[Argv, ...]:
    """The likeliest first. None needs a shell around it."""
    argv, folder = run.argv, run.folder
    globs = {str(word) for word in run.command.argv if word.pattern and re.fullmatch(r"[\w./*?-]+", word)}
    start = len(argv) - len(run.command.argv)
    before, (program, *arguments) = argv[:start], argv[start:]
    arguments += _safeguards(run)
    if run.command.wrappers or "/" in program:
        starts: Sequence[Argv] = [(program,)]
    elif program.startswith("python") or BY_TOOL.get(program) is PYTHON:
        starts = list(_in_python(re.sub(r"^python[\d.]*", "python", program), folder, uv))
    else:
        installed = ((above, f"{each}/{program}") for above in folder.upwards() for each in _PROGRAMS.split())
        is_a_tool = program not in ("npm", "pnpm", "yarn", "bun", "node")
        starts = [(folder.way_to(above, name),) for above, name in installed if is_a_tool and above.first(name)][:1]
        is_missing = is_a_tool and BY_TOOL.get(program) is NODE and run.within is NODE
        starts = starts or [(f"node_modules/.bin/{program}",) if is_missing else (program,)]
    ways = [(*before, *each, *arguments) for each in starts]
    if globs:
        return tuple(
            ("sh", "-c", " ".join(word if word in globs else shlex.quote(word) for word in way)) for way in ways
        )
    return tuple(ways)


def _safeguards(run: TracedCommand) -> list[str]:
    """Arguments against settings that would rewrite files or never end."""
    last = [leaf.command.argv for leaf in run.leaves][-1:]
    if once := next((flag for name, flag in _WATCHERS.items() if last and " ".join(last[0]) == name), ""):
        return ["--", once] if run.tool == "npm" else [once]
    settings = run.folder.text("pyproject.toml ruff.toml .ruff.toml") if run.tool == "ruff" else ""
    return ["--no-fix"] if "check" in run.command.argv and re.search(r"^fix *= *true", settings, re.M) else []


def _in_python(tool: str, folder: Folder, uv: Argv) -> Iterator[Argv]:
    as_module, has_its_own = () if tool == "python" else ("-m", tool), False
    for above in folder.upwards():
        if above.first("uv.lock"):
            yield ("uv", "run", *uv, tool)
        if above.first("poetry.lock") or re.search(r"(?m)^\[tool\.poetry\b", above.read("pyproject.toml")):
            yield ("poetry", "run", tool)
        for venv in (name for name in (".venv", "venv", "env") if above.first(f"{name}/pyvenv.cfg {name}/bin/python")):
            has_its_own = True
            yield (folder.way_to(above, f"{venv}/bin/python"), *as_module)
            yield (folder.way_to(above, f"{venv}/bin/{tool}"),)
    if has_its_own and tool not in ("tox", "nox"):  # From elsewhere it lacks the packages, or is of another version.
        return
    if tool in ("pytest", "python"):  # As a module, it finds a project that is not installed.
        yield from ((python, *as_module) for python in ("python", "python3"))
    if tool != "python":
        yield (tool,)
