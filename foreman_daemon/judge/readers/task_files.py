"""Reads the tasks of each task runner as steps for the shell.

What a task depends on comes first among its steps, as calls of the runner. `{posargs}` or `{posargs:default}` stands
for its arguments, as in tox. A line that may fail ends in `|| true`. A broken file raises `Invalid`.
"""

import configparser
import posixpath
import re
import shlex
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any

from foreman_daemon.core.errors import Invalid
from foreman_daemon.judge.readers.documents import at, listed, read_document, string, string_table, strings, table

UNKNOWN = "${FOREMAN_UNKNOWN}"  # Stands for what only running something would tell.
MAKEFILES = "GNUmakefile makefile Makefile"
JUSTFILES = "justfile Justfile .justfile"
TASKFILES = "Taskfile.yml Taskfile.yaml taskfile.yml taskfile.yaml Taskfile.dist.yml Taskfile.dist.yaml"
MISE_FILES = "mise.toml .mise.toml .mise/config.toml mise/config.toml .config/mise.toml .config/mise/config.toml"
MISE_FOLDERS = "mise-tasks .mise-tasks .mise/tasks mise/tasks .config/mise/tasks"
DEFAULT = ""  # The name of the task that runs when none is named.
OTHERS = "*"  # Among the given variables: the value of any other, where the rest of a Makefile is out of sight.
LONGEST_SCRIPT = 20_000
MOST_INCLUDED = 20
MOST_ROUNDS = 6  # Of variables that hold variables.
_PYTHON_TABLES = ("poe.tasks", "pdm.scripts", "taskipy.tasks", "pixi.tasks")

Steps = tuple[str, ...]  # Each runs in a shell of its own, and the first that fails ends the task.
Tasks = Mapping[str, Steps]  # By name.
Given = Mapping[str, str]  # Variables from the command line.
Read = Callable[[str], str]  # The text of a file, by its path from the runner's folder. Empty if there is none.


def may_fail(line: str) -> bool:
    return bool(re.search(r"\|\| *(?:true|:|exit 0|echo [^;&|{}\n]*) *$", line))


def with_arguments(steps: Steps, arguments: Sequence[str] = ()) -> Steps:
    def value(mark: re.Match[str]) -> str:
        return shlex.join(arguments) or mark[1] or ""

    return tuple(re.sub(r"\{posargs(?::([^{}]*))?\}", value, step).rstrip() for step in steps)


def _first(read: Read, names: str) -> str:
    return next(filter(read, names.split()), "")


def _document(read: Read, names: str) -> Any:
    name = _first(read, names)
    return read_document(name, read(name)) if name else None


def _with_included(read: Read, names: str, include: str) -> str:
    """With continued lines joined."""
    text = read(_first(read, names))
    included = " ".join(re.findall(include, text, re.M)).split()[:MOST_INCLUDED]
    return re.sub(r"\\\n\s*", " ", "\n".join([text, *map(read, included)]))


def _recipe_line(line: str) -> str:
    command = line.lstrip(" \t@+-")
    return f"{command} || true" if command and "-" in line[: -len(command)] else command


def _calls(runner: str, names: Iterable[str]) -> list[str]:
    return [f"{runner} {name}" for name in names]


def _steps(lines: Iterable[str]) -> Steps:
    return tuple(line for line in lines if not re.fullmatch(r"\s*(?:#.*)?", line))


def _filled(text: str, variable: str, value_of: Callable[[str], str]) -> str:
    """`variable` is a pattern whose group is the name."""
    for _ in range(MOST_ROUNDS):
        room, parts = LONGEST_SCRIPT, re.split(variable, text[:LONGEST_SCRIPT])
        if len(parts) == 1:
            break
        for index in range(1, len(parts), 2):
            parts[index] = value_of(parts[index].strip())[:room]
            room -= len(parts[index])
        text = "".join(parts)
    return text


def _value(variables: Given, name: str) -> str:
    return variables.get(name, UNKNOWN)


def package_scripts(read: Read, _: Given) -> Tasks:
    scripts = string_table(at(_document(read, "package.json"), "scripts"))

    def hook(name: str) -> list[str]:
        return [f"npm run {shlex.quote(name)}"] if name in scripts else []

    return {
        name: _steps([*hook(f"pre{name}"), f"{script} {{posargs}}", *hook(f"post{name}")])
        for name, script in scripts.items()
    }


def deno_tasks(read: Read, _: Given) -> Tasks:
    tasks = {}
    for name, task in table(at(_document(read, "deno.json deno.jsonc"), "tasks")).items():
        command = string(task) or string(at(task, "command"))
        before = _calls("deno task", strings(at(task, "dependencies")))
        tasks[name] = _steps([*before, command and f"{command} {{posargs}}"])
    return tasks


def composer_scripts(read: Read, _: Given) -> Tasks:
    def line(text: str) -> str:
        text = re.sub(r"^@(?:putenv .*|php (?=\S*bin/)|(?=php |composer ))|^[\w\\]+::\w+$", "", text)
        return text and re.sub(r"^@", "composer run-script ", text) + " {posargs}"

    scripts = table(at(_document(read, "composer.json"), "scripts"))
    return {name: _steps(map(line, strings(script))) for name, script in scripts.items()}


def make_targets(read: Read, given: Given) -> Tasks:
    """Both arms of a condition count. Of two recipes for one target, the last does."""
    text = _with_included(read, MAKEFILES, r"^-?include +(.*)").replace("$$", "\0")
    text = re.sub(r"(?m)^ *(?:ifn?eq|ifn?def|else|endif|#).*\n", "", text)
    variables = {"MAKE": "make", "CURDIR": ".", "CC": "cc", "CXX": "c++"}
    for name, how, value in re.findall(r"^(?:export +)?([\w.-]+)[ \t]*([:?+!]*)=[ \t]*([^#\n]*)", text, re.M):
        before = variables.get(name, "") if how in ("+", "?") else ""
        variables[name] = UNKNOWN if how == "!" else before if how == "?" and before else f"{before} {value}".strip()
    variables, unset = {**variables, **given}, given.get(OTHERS, "")

    def is_a_target(name: str) -> bool:
        return name in rules or (OTHERS in given and "." not in name)

    def filled(line: str) -> str:
        def value_of(name: str) -> str:
            return (UNKNOWN if " " in name else variables.get(name, unset)).replace(UNKNOWN, "\0" + UNKNOWN[1:])

        return _filled(line, r"\$[({]([^(){}]*)[)}]", value_of).replace("\0", "$")

    rules: dict[str, tuple[list[str], list[str]]] = {}
    for targets, adds, head, recipe in re.findall(r"^([^\s:=#][^:=\n]*):(:?)(?![:=])(.*)((?:\n+\t.*)*)", text, re.M):
        needs, _, inline = head.partition("#")[0].partition(";")
        for target in filled(targets).split() if "=" not in needs else ():
            rule = rules.setdefault(target, ([], []))
            rule[0].extend(filled(needs).split())
            own = _steps(_recipe_line(filled(line.replace("$@", target))) for line in (inline, *recipe.split("\n")))
            rule[1][:] = [*rule[1], *own] if adds else own or rule[1]
    tasks = {
        target: _steps([*_calls("make", map(shlex.quote, filter(is_a_target, needs))), *recipe])
        for target, (needs, recipe) in rules.items()
        if not target.startswith(".")
    }
    first = variables.get(".DEFAULT_GOAL") or next(iter(tasks), "")
    return tasks | ({DEFAULT: tasks[first]} if first in tasks else {})


def just_recipes(read: Read, given: Given) -> Tasks:
    """A condition takes its last arm."""
    text = _with_included(read, JUSTFILES, r"""^import\?? +['"](.*)['"]""")
    variables = {**dict(re.findall(r"""^(?:export +)?([\w-]+) *:= *['"]([^'"\n]*)['"] *$""", text, re.M)), **given}
    recipes = r"""^((?:\[.*\n){0,9})@?([\w-]+)((?:[^:\n'"]|'[^'\n]*'|"[^"\n]*")*):(?!=)(.*)((?:\n+[ \t].*)*)"""
    tasks: dict[str, Steps] = {}
    for attributes, name, parameters, needs, body in re.findall(recipes, text, re.M):
        defaults = re.findall(r"""([\w-]+)(?:=('[^']*'|"[^"]*"|\S+))?""", parameters)
        own = {each: default.strip("'\"") for each, default in defaults}
        own |= {each: f"{{posargs:{own[each]}}}" for each, _ in defaults[:1]}
        body = re.sub(r"""\{\{ *if [^\n]{0,300}? else *\{ *(['"])([^'"\n]*)\1 *\} *\}\}""", r"\2", body)
        body = _filled(body, r"\{\{([^{}]*)\}\}", partial(_value, variables | own))
        before = _calls("just", ("".join(each) for each in re.findall(r"\(([^()]*)\)|([\w-]+)", needs.split("#")[0])))
        lines = [body] if body.strip().startswith("#!") else [*map(_recipe_line, body.split("\n"))]
        if moved := re.search(r"""working-directory[(:] *('[^']*'|"[^"]*")""", attributes):
            lines = [f"cd {moved[1]}\n{line}" for line in lines]
        if "windows" not in attributes:
            tasks[name] = _steps([*before, *lines])
            tasks.setdefault(DEFAULT, tasks[name])
    return tasks | {
        alias: tasks[name] for alias, name in re.findall(r"^alias (\S+) *:= *(\S+)", text, re.M) if name in tasks
    }


def mise_scripts(read: Read, paths: Iterable[str]) -> Tasks:
    """The tasks that are files. `paths` are those of all files in `MISE_FOLDERS`."""
    tasks = {}
    for path in paths:
        name = posixpath.splitext(path.partition("tasks/")[2])[0].removesuffix("/_default").replace("/", ":")
        needs = "".join(re.findall(r"^# ?\[?MISE\]? depends *=(.*)", read(path), re.M))
        tasks[name] = _steps([*_calls("mise run", re.findall(r'"[^"]+"', needs)), f"{shlex.quote(path)} {{posargs}}"])
    return tasks


def mise_tasks(read: Read, _: Given) -> Tasks:
    tasks: dict[str, Steps] = {}
    for file in MISE_FILES.split():
        for name, task in table(at(_document(read, file), "tasks")).items():
            steps = listed(at(task, "run") if isinstance(task, dict) else task)
            called = [each for step in steps for key in ("task", "tasks") for each in strings(at(step, key))]
            needs_of = [string(each) or string(at(each, "task")) for each in listed(at(task, "depends"))]
            own = [re.sub(r"\{\{[^{}]*\}\}", UNKNOWN, line.strip()) for line in strings([*steps, at(task, "file")])]
            own[-1:] = [f"{line} {{posargs}}" if "\n" not in line else line for line in own[-1:]]
            where = re.sub(r"\{\{ *(?:config_root|cwd) *\}\}", ".", string(at(task, "dir"))) or "."
            lines = [*_calls("mise run", [*needs_of, *called]), *(f"cd {shlex.quote(where)}\n{line}" for line in own)]
            tasks |= dict.fromkeys([name, *strings(at(task, "alias"))], _steps(lines))
    return tasks


def taskfile_tasks(read: Read, given: Given) -> Tasks:
    document = _document(read, TASKFILES)
    tasks: dict[str, Steps] = {}
    for name, task in table(at(document, "tasks")).items():
        variables = {**string_table(at(document, "vars")), **given, **string_table(at(task, "vars"))}
        where = re.sub(r"\{\{ *\.(?:ROOT|TASKFILE)_DIR *\}\}", ".", string(at(task, "dir"))) or "."
        top = posixpath.relpath("/top", posixpath.join("/top", where))
        variables |= {"CLI_ARGS": "{posargs}", "ROOT_DIR": top, "TASKFILE_DIR": top}
        steps = [*listed(at(task, "cmds")), *listed(at(task, "cmd"))] if isinstance(task, dict) else listed(task)
        lines = _calls("task", (string(each) or string(at(each, "task")) for each in listed(at(task, "deps"))))
        for step in steps:
            own = f"cd {where}\n{(string(step) or string(at(step, 'cmd'))).rstrip()}"
            own += " || true" * ("true" in (at(step, "ignore_error"), at(task, "ignore_error")))
            lines += _calls("task", strings(at(step, "task"))) or [own]
        script = _steps(_filled(line, r"\{\{ *\.?([^{}]*)\}\}", partial(_value, variables)) for line in lines)
        tasks |= dict.fromkeys([name, *strings(at(task, "aliases")), *[DEFAULT] * (name == "default")], script)
    for prefix, included in table(at(document, "includes")).items():
        path = string(included) or string(at(included, "taskfile"))
        inner = posixpath.dirname(path) if path.endswith((".yml", ".yaml")) else path
        files = " ".join(posixpath.join(inner, name) for name in TASKFILES.split())
        for name in table(at(_document(read, files), "tasks")) if at(included, "dir") else ():
            tasks[f"{prefix}:{name}"] = (shlex.join(["task", "--dir", inner, name]),)
    return tasks


def python_tasks(read: Read, _: Given) -> Tasks:
    """Those of Poe, PDM, taskipy and Pixi, all as if they were Poe's."""
    tools, tasks = at(_document(read, "pyproject.toml"), "tool"), {}
    for name, task in (each for place in _PYTHON_TABLES for each in table(at(tools, *place.split("."))).items()):
        needs = [need for key in ("deps", "depends-on", "sequence", "composite") for need in strings(at(task, key))]
        own = [*strings(task), *strings(at(task, "cmd")), *strings(at(task, "shell"))]
        tasks[name] = _steps([*_calls("poe", needs), *own])
    return tasks


def tox_environments(read: Read, _: Given) -> Tasks:
    """`py` stands for each that has no commands of its own."""
    if settings := _document(read, "tox.toml") or at(_document(read, "pyproject.toml"), "tool", "tox"):
        sections = {"py": at(settings, "env_run_base"), **table(at(settings, "env"))}
        scripts = {name: [_tox_words(each) for each in listed(at(env, "commands"))] for name, env in sections.items()}
        wanted = strings(at(settings, "env_list"))
    else:
        parser = configparser.ConfigParser(interpolation=None, strict=False)
        try:
            parser.read_string(read("tox.ini"), "tox.ini")
        except configparser.Error as error:
            raise Invalid(f"tox.ini was skipped: {' '.join(error.message.split())}.") from None
        texts = {name: parser.get(name, "commands", fallback="") for name in parser if name.startswith("testenv")}
        scripts = {name.partition(":")[2] or "py": _tox_lines(text) for name, text in texts.items()}
        names = parser.get("tox", "envlist", fallback="") or parser.get("tox", "env_list", fallback="")
        wanted = re.findall(r"[\w.-]+", re.sub(r"\{[^{}]*\}", "", names))
    tasks = {name: _steps(lines) for name, lines in scripts.items() if lines}
    run = dict.fromkeys(name if name in tasks else "py" for name in wanted or ["py"])
    return tasks | {DEFAULT: _steps(f"tox -e {name} -- {{posargs}}" for name in run)} if tasks else {}


def _tox_words(command: object) -> str:
    def word(each: object) -> str:
        if at(each, "replace") == "posargs":
            return f"{{posargs:{shlex.join(strings(at(each, 'default')))}}}"
        return "".join(_tox_lines(each)) if isinstance(each, str) and "{" in each else shlex.quote(string(each))

    return " ".join(map(word, listed(command)))


def _tox_lines(text: str) -> list[str]:
    """Less those that are only for some environments."""
    known = {"envpython": "python", "env_python": "python", "toxinidir": ".", "tox_root": "."}
    text = re.sub(r"\{(?!posargs)([^{}]*)\}", lambda found: known.get(found[1], UNKNOWN), text.replace("\\\n", " "))
    return [_recipe_line(line) for line in text.split("\n") if line and not re.match(r"[\w!,.-]+: ", line)]
