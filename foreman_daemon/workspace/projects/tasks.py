"""The task runners, and the scripts that a call of one runs."""

import fnmatch
import posixpath
import re
import shlex
from collections.abc import Callable, Sequence
from typing import NamedTuple

from foreman_daemon.core.errors import Invalid
from foreman_daemon.core.script import Word
from foreman_daemon.judge.readers import task_files
from foreman_daemon.judge.readers.shell.options import Options, names, read_options
from foreman_daemon.judge.readers.shell.wrappers import SHELLS
from foreman_daemon.judge.readers.task_files import DEFAULT, Given, Read, Tasks
from foreman_daemon.workspace.projects.ecosystems import BY_TOOL, NODE, PYTHON, Ecosystem
from foreman_daemon.workspace.projects.layout import packages_in
from foreman_daemon.workspace.projects.tree import Folder, is_below


class TaskRunner(NamedTuple):
    """Names and options are separated by spaces."""

    programs: str
    call: str  # What comes before a task's name.
    files: str
    read: Callable[[Read, Given], Tasks]
    verbs: str = ""  # One of them may come before the name.
    chdir: str = ""
    valued: str = ""  # Its other options that take a value.
    other: str = ""  # Options with which it runs something else, or nothing.
    several: bool = False  # Each operand is a task. Otherwise the first is, and the rest are its arguments.
    ecosystem: Ecosystem | None = None


class TaskBody(NamedTuple):
    """One script that a command runs."""

    name: str
    script: str
    folder: Folder
    ecosystem: Ecosystem | None = None


_PICK_MEMBERS = "--filter -F --workspace --scope"
PACKAGE_SCRIPTS = TaskRunner(
    "npm pnpm yarn bun",
    "npm run",
    "package.json",
    task_files.package_scripts,
    verbs="run run-script",
    chdir="--prefix -C --dir --cwd",
    valued=f"{_PICK_MEMBERS} --loglevel --reporter --workspace-concurrency --concurrency",
    ecosystem=NODE,
)
TOX = TaskRunner(
    "tox",
    "tox -e",
    "tox.ini tox.toml pyproject.toml",
    task_files.tox_environments,
    other="-c -l -a -m -f --notest",
    ecosystem=PYTHON,
)
TASK_RUNNERS = (
    PACKAGE_SCRIPTS,
    TaskRunner(
        "deno", "deno task", "deno.json deno.jsonc", task_files.deno_tasks, "task", "--cwd", ecosystem=BY_TOOL["deno"]
    ),
    TaskRunner(
        "composer",
        "composer run-script",
        "composer.json",
        task_files.composer_scripts,
        "run run-script",
        "-d --working-dir",
        ecosystem=BY_TOOL["composer"],
    ),
    TaskRunner(
        "make",
        "make",
        task_files.MAKEFILES,
        task_files.make_targets,
        chdir="-C --directory",
        valued="-I -o -W",
        other="-f --file -n --dry-run --just-print -q",
        several=True,
    ),
    TaskRunner(
        "just",
        "just",
        task_files.JUSTFILES,
        task_files.just_recipes,
        chdir="-d --working-directory",
        other="-f --justfile -l --list -n --dry-run --show --fmt",
        several=True,
    ),
    TaskRunner(
        "mise",
        "mise run",
        task_files.MISE_FILES,
        task_files.mise_tasks,
        "run r",
        "-C --cd",
        "-j --jobs -E --env",
        "-n --dry-run",
    ),
    TaskRunner(
        "task",
        "task",
        task_files.TASKFILES,
        task_files.taskfile_tasks,
        chdir="-d --dir",
        valued="-o --output --output-group-begin --output-group-end -C --concurrency",
        other="-t --taskfile -l --list -n --dry",
        several=True,
    ),
    TOX,
)
_BY_PROGRAM = {program: runner for runner in TASK_RUNNERS for program in runner.programs.split()}
_LOCKS = {"pnpm": "pnpm-lock.yaml pnpm-workspace.yaml", "yarn": "yarn.lock", "bun": "bun.lock bun.lockb"}
_LOCKS |= {"npm": "package-lock.json"}
# No script takes the place of these, without `run`.
_INSTALLS = "install i add publish audit"
_BUILT_IN = dict.fromkeys(("npm", "pnpm", "yarn"), names(f"{_INSTALLS} ci pack")) | {
    "bun": names(f"{_INSTALLS} ci test build"),
    "deno": names(f"{_INSTALLS} test lint check fmt coverage doc bench"),
    "composer": names("install i audit exec"),
    "mise": names("install i exec"),
}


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
    program, words = posixpath.basename(argv[0]), argv[1:]
    if program in PACKAGE_SCRIPTS.programs.split():
        return _of_package_manager(program, words, folder)
    if program in ("turbo", "lerna"):
        return _of_members(words, folder)
    if program in ("run-s", "run-p", "npm-run-all", "npm-run-all2"):
        wanted = [
            shlex.split(word)[0] for word in read_options(words).operands if re.fullmatch(r"[\w:*. -]*\w?\S", word)
        ]
        return _bodies(PACKAGE_SCRIPTS, folder, wanted)
    if program == "concurrently":
        scripts = read_options(words, "-n --names -c --prefix-colors -p --prefix -m -s --success").operands
        return [
            TaskBody("", re.sub(r"^(npm|pnpm|yarn|bun):(\S+)", r"run-s '\2'", each), folder, NODE) for each in scripts
        ]
    if program == "tox":
        return _of_tox(words, folder)
    if program in _BY_PROGRAM:
        return _of_runner(_BY_PROGRAM[program], program, words, folder)
    return _of_script(argv, folder)


def _bodies(
    runner: TaskRunner, folder: Folder, wanted: Sequence[str], arguments: Sequence[str] = (), given: Given | None = None
) -> list[TaskBody] | None:
    """A name may have wildcards. None unless each is found."""
    tasks = tasks_in(folder, runner, given)
    found = [[name] if name in tasks else fnmatch.filter(tasks, name) if "*" in name else [] for name in wanted]
    if not all(found):
        return None

    def script(name: str) -> str:
        return re.sub(r"\{posargs(?::([^{}]*))?\}", lambda mark: shlex.join(arguments) or mark[1] or "", tasks[name])

    return [TaskBody(name, script(name), folder, runner.ecosystem) for each in found for name in each]


def _of_runner(runner: TaskRunner, program: str, words: Sequence[Word], folder: Folder) -> list[TaskBody] | None:
    valued = f"{runner.chdir} {runner.valued}"
    options = read_options(words, valued, in_front=not runner.several)
    if options.operands[:1] and options.operands[0] in runner.verbs.split():
        folder = folder.into(options.value(runner.chdir) or ".")
        options = read_options(options.operands[1:], valued, in_front=True)
    elif runner.verbs and _BUILT_IN.get(program, frozenset()).intersection(options.operands[:1]):
        return None
    folder = folder.into(options.value(runner.chdir) or ".")
    if options.has(runner.other):
        return None
    folder = folder if program == "make" else folder.nearest(runner.files) or folder
    operands: list[str] = [*options.operands]
    if not runner.several:
        groups = " ".join(operands).split(" ::: ") if ":::" in operands else []
        arguments = [] if groups else [word for word in operands[1:] if word != "--"]
        return _bodies(
            runner, folder, [group.partition(" ")[0] for group in groups] or operands[:1] or [DEFAULT], arguments
        )
    given = dict(word.split("=", 1) for word in operands[: options.dashes] if "=" in word)
    wanted = [word for word in operands[: options.dashes] if "=" not in word and not word.isdigit() and "$" not in word]
    arguments = operands[options.dashes :] if options.dashes is not None else []
    if program == "just" and wanted and "{posargs" in tasks_in(folder, runner).get(wanted[0], ""):
        wanted, arguments = wanted[:1], [*words[[*words].index(Word(wanted[0])) + 1 :]]
    return _bodies(runner, folder, wanted or [DEFAULT], arguments, given)


def _of_tox(words: Sequence[Word], folder: Folder) -> list[TaskBody] | None:
    options = read_options(words, "-e -c -m -f")
    tasks = tasks_in(folder, TOX)
    named = [name for value in options.values("-e") for name in value.split(",")]
    wanted = [name if name in tasks or not re.match(r"py|\d", name) else "py" for name in named] or [DEFAULT]
    arguments = options.operands[options.dashes :] if options.dashes is not None else []
    return None if options.has(TOX.other) else _bodies(TOX, folder, [*dict.fromkeys(wanted)], arguments)


def _of_package_manager(program: str, words: Sequence[Word], folder: Folder) -> list[TaskBody] | None:
    runner, picks = PACKAGE_SCRIPTS, _PICK_MEMBERS + " -w" * (program == "npm")
    valued = f"{runner.chdir} {runner.valued} {picks}"
    options = read_options(words, valued, in_front=program != "npm")
    verb = next(iter(options.operands), "")
    if verb in runner.verbs.split() and program != "npm":
        options = read_options([word for word in words if word is not verb], valued, in_front=True)
    elif verb in runner.verbs.split():
        del options.operands[0]
    elif verb == "workspace" and options.operands[2:]:  # Yarn's.
        return _of_package_manager(program, [Word("--filter"), *options.operands[1:]], folder)
    elif verb in _BUILT_IN[program]:
        return None
    if not options.operands:
        return None
    name, *arguments = (word for word in options.operands if word != "--" or len(options.operands) == 1)
    folder = folder.into(options.value(runner.chdir) or ".")
    is_everywhere = options.has("-r --recursive --workspaces")
    members = _members(folder, options, picks) if is_everywhere or options.has(picks) else None
    folders = [folder.nearest(runner.files) or folder] if members is None else members
    found = [_bodies(runner, each, ["test" if name == "t" else name], arguments) for each in folders]
    if any(found) or not folders:
        return [body for bodies in found for body in bodies or ()] or None
    if name == "exec" or name in (*BY_TOOL, "prettier", "run-s", "run-p"):  # A program of the packages.
        return [TaskBody("", shlex.join([name, *arguments][name == "exec" :]), each, NODE) for each in folders]
    is_missing = (verb in runner.verbs.split() or name == "test") and "." not in name
    return [] if is_missing and tasks_in(folders[0], runner) else None


def _of_members(words: Sequence[Word], folder: Folder) -> list[TaskBody] | None:
    options = read_options(words, PACKAGE_SCRIPTS.valued)
    wanted = [word for word in options.operands[: options.dashes] if word != "run"]
    arguments = options.operands[options.dashes :] if options.dashes is not None else []
    members = _members(folder, options, _PICK_MEMBERS)
    found = (_bodies(PACKAGE_SCRIPTS, member, [name], arguments) for name in wanted for member in members)
    return [body for bodies in found for body in bodies or ()] or None


def _members(folder: Folder, options: Options, picks: str) -> list[Folder]:
    """The packages of the workspace that the options pick, by name or by path."""
    top = next((each for each in folder.upwards() if each.first("pnpm-workspace.yaml")), folder)
    patterns = [pick.removesuffix("...").removeprefix("./").rstrip("/") for pick in options.values(picks)]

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
    return [TaskBody(path, f"script() {{\n{text}\n}}\n{shlex.join(['script', *words[1:]])}", folder)]
