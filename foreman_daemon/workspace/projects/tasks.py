"""Finds the scripts that a command runs among a project's files."""

import fnmatch
import posixpath
import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass, replace

from foreman_daemon.core.errors import Invalid
from foreman_daemon.core.script import Word, is_below
from foreman_daemon.judge.readers import task_files
from foreman_daemon.judge.readers.shell.options import read_options
from foreman_daemon.judge.readers.shell.wrappers import SHELLS
from foreman_daemon.judge.readers.task_calls import PACKAGE_SCRIPTS, TaskCall, TaskRunner, read_task_call
from foreman_daemon.judge.readers.task_files import Given, Steps, Tasks, with_arguments
from foreman_daemon.workspace.projects.ecosystems import BY_TOOL, NODE, Ecosystem
from foreman_daemon.workspace.projects.layout import packages_in
from foreman_daemon.workspace.projects.tree import Folder

_LOCKS = {"pnpm": "pnpm-lock.yaml pnpm-workspace.yaml", "yarn": "yarn.lock", "bun": "bun.lock bun.lockb"}
_LOCKS |= {"npm": "package-lock.json"}


@dataclass(frozen=True, slots=True)
class TaskBody:
    """One script that a command runs."""

    name: str
    steps: Steps
    folder: Folder
    ecosystem: Ecosystem | None = None


def tasks_in(folder: Folder, runner: TaskRunner, given: Given | None = None) -> Tasks:
    def read() -> Tasks:
        tops = task_files.MISE_FOLDERS.split() if runner.programs == "mise" else ()
        scripts = task_files.mise_scripts(folder.read, (path for top in tops for path in folder.files_in(top)))
        try:
            return {**scripts, **runner.read(folder.read, given or {})}
        except Invalid as error:
            folder.tree.note(posixpath.join(folder.path, str(error)))
            return scripts

    return folder.tree.kept(("tasks", folder.path, runner.call, *(given or {}).items()), read)


def call_of(runner: TaskRunner, name: str, folder: Folder) -> tuple[str, ...]:
    if runner is not PACKAGE_SCRIPTS:
        return (*runner.call.split(), name)
    manager = _package_manager(folder)
    return (manager, name) if name == "test" and manager != "bun" else (manager, "run", name)


def _package_manager(folder: Folder) -> str:
    for above in folder.upwards():
        if declared := re.search(r'"packageManager"\s*:\s*"(npm|pnpm|yarn|bun)\b', above.read("package.json")):
            return declared[1]
        if locked := next((manager for manager, locks in _LOCKS.items() if above.first(locks)), ""):
            return locked
    return "npm"


def bodies_of(argv: Sequence[Word], folder: Folder) -> list[TaskBody] | None:
    """None if the command is no task or script, or one that cannot be read."""

    def takes_arguments(call: TaskCall) -> bool:
        return "{posargs" in "".join(tasks_in(_home(call, folder), call.runner).get(call.wanted[0], ()))

    if posixpath.basename(argv[0]) == "concurrently":
        scripts = read_options(argv[1:], "-n --names -c --prefix-colors -p --prefix -m -s --success").operands
        steps = (re.sub(r"^(npm|pnpm|yarn|bun):(\S+)", r"run-s '\2'", each) for each in scripts)
        return [TaskBody("", (step,), folder, NODE) for step in steps]
    if (call := read_task_call(argv, takes_arguments)) is None:
        return _of_script(argv, folder)
    if call.members is None:
        folders, calls = [_home(call, folder)], [call]
    else:  # A package need not have each task.
        folders, calls = (
            _members(folder.into(call.folder), call.members),
            [replace(call, wanted=[n]) for n in call.wanted],
        )
    if found := [body for each in calls for home in folders for body in _bodies(each, home)]:
        return found
    return _without_a_script(call, folders) if argv[0] in PACKAGE_SCRIPTS.programs.split() and folders else None


def _home(call: TaskCall, folder: Folder) -> Folder:
    folder = folder.into(call.folder)
    return folder if call.runner.programs in ("make", "tox") else folder.nearest(call.runner.files) or folder


def _bodies(call: TaskCall, folder: Folder) -> list[TaskBody]:
    tasks, ecosystem = tasks_in(folder, call.runner, call.given), BY_TOOL.get(call.runner.tool)
    found = call.found_in(tasks) or ()
    return [TaskBody(name, with_arguments(tasks[name], call.arguments), folder, ecosystem) for name in found]


def _without_a_script(call: TaskCall, folders: Sequence[Folder]) -> list[TaskBody] | None:
    """A package manager then starts a program of the packages, or fails."""
    name = call.wanted[0]
    if name == "exec" or name in (*BY_TOOL, "prettier", "run-s", "run-p"):
        step = shlex.join([name, *call.arguments][name == "exec" :])
        return [TaskBody("", (step,), each, NODE) for each in folders]
    return [] if call.is_surely_a_task and tasks_in(folders[0], call.runner) else None


def _members(folder: Folder, picks: Sequence[str]) -> list[Folder]:
    """The packages of the workspace that are picked, by name or by path."""
    top = next((each for each in folder.upwards() if each.first("pnpm-workspace.yaml")), folder)
    patterns = [pick.removesuffix("...").removeprefix("./").rstrip("/") for pick in picks]

    def is_picked(name: str, path: str) -> bool:
        spellings = (name, name.rpartition("/")[2], posixpath.relpath(path, top.path or "."))
        wanted = [pattern for pattern in patterns if pattern[:1] != "!"] or ["*"]
        unwanted = [pattern[1:].removeprefix("./") for pattern in patterns if pattern[:1] == "!"]
        fits, is_out = (any(fnmatch.filter(spellings, each) for each in group) for group in (wanted, unwanted))
        return fits and not is_out

    packages = packages_in(folder.tree, NODE).items()
    below = ((name, path) for name, path in packages if path != top.path and is_below(path, top.path))
    return [Folder(folder.tree, path) for name, path in below if is_picked(name, path)]


def _of_script(argv: Sequence[Word], folder: Folder) -> list[TaskBody] | None:
    """A shell script in the tree. A launcher such as `gradlew` is the tool itself."""
    by_shell = posixpath.basename(argv[0]) in SHELLS
    words = read_options(argv[1:], "-o", in_front=True).operands if by_shell else argv
    if not words or not (by_shell or "/" in words[0]) or words[0].endswith(("gradlew", "mvnw")):
        return None
    path = folder.to(words[0])
    text = "" if re.search(r"(?:venv|node_modules|vendor)/", path) else folder.tree.text(path)
    if not text or len(text) > task_files.LONGEST_SCRIPT or not (by_shell or re.match(r"#!.*\b(?:ba|z|da)?sh\b", text)):
        return None
    text = re.sub(r"\$0\b|\$\{0\}|\$\{?BASH_SOURCE(?:\[0\])?\}?", lambda _: f"{folder.tree.root}/{path}", text)
    return [TaskBody(path, (f"script() {{\n{text}\n}}\n{shlex.join(['script', *words[1:]])}",), folder)]
