"""Reads the tasks of each task runner as shell scripts.

What a task depends on comes first in its script, as calls of the runner. `{posargs}` or `{posargs:default}` stands for
the arguments that it is given, as in tox.
"""

import configparser
import posixpath
import re
import shlex
from collections.abc import Callable, Iterable, Mapping
from functools import partial

from foreman_daemon.workspace.projects.documents import at, listed, string, string_table, strings, table
from foreman_daemon.workspace.projects.tree import Folder

UNKNOWN = "${FOREMAN_UNKNOWN}"  # Stands for what only running something would tell.
MAKEFILES = "GNUmakefile makefile Makefile"
JUSTFILES = "justfile Justfile .justfile"
TASKFILES = "Taskfile.yml Taskfile.yaml taskfile.yml taskfile.yaml Taskfile.dist.yml Taskfile.dist.yaml"
MISE_FILES = "mise.toml .mise.toml .mise/config.toml mise/config.toml .config/mise.toml .config/mise/config.toml"
MISE_FOLDERS = "mise-tasks .mise-tasks .mise/tasks mise/tasks .config/mise/tasks"
DEFAULT = ""  # The name of the task that runs when none is named.
LONGEST_SCRIPT = 20_000
MOST_ROUNDS = 6  # Of variables that hold variables.


Tasks = Mapping[str, str]  # Each script, by its name.
Given = Mapping[str, str]  # Variables from the command line.


def _calls(runner: str, names: Iterable[str]) -> list[str]:
    return [f"{runner} {name}" for name in names]


def _lines(lines: Iterable[str]) -> str:
    """Each in a shell of its own."""
    return "\n".join(f"( {line}\n)" for line in lines if not re.fullmatch(r"\s*(?:#.*)?", line))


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


def package_scripts(folder: Folder, _: Given) -> Tasks:
    scripts = string_table(folder.value("package.json", "scripts"))

    def hook(name: str) -> list[str]:
        return [f"npm run {shlex.quote(name)}"] if name in scripts else []

    return {
        name: (_lines([*hook(f"pre{name}"), f"{script} {{posargs}}", *hook(f"post{name}")]))
        for name, script in scripts.items()
    }


def deno_tasks(folder: Folder, _: Given) -> Tasks:
    tasks = {}
    for name, task in table(folder.value(folder.first("deno.json deno.jsonc"), "tasks")).items():
        command = string(task) or string(at(task, "command"))
        before = _calls("deno task", strings(at(task, "dependencies")))
        tasks[name] = _lines([*before, command and f"{command} {{posargs}}"])
    return tasks


def composer_scripts(folder: Folder, _: Given) -> Tasks:
    def line(text: str) -> str:
        text = re.sub(r"^@(?:putenv .*|php (?=\S*bin/)|(?=php |composer ))|^[\w\\]+::\w+$", "", text)
        return text and re.sub(r"^@", "composer run-script ", text) + " {posargs}"

    scripts = table(folder.value("composer.json", "scripts"))
    return {name: (_lines(map(line, strings(script)))) for name, script in scripts.items()}


def make_targets(folder: Folder, given: Given) -> Tasks:
    """Both arms of a condition count."""
    text = folder.text(folder.first(MAKEFILES))
    text += "\n" + folder.text(" ".join(re.findall(r"^-?include +(.*)", text, re.M)[:20]))
    text = re.sub(r"\\\n\s*", " ", text).replace("$$", "\0")
    text = re.sub(r"(?m)^ *(?:ifn?eq|ifn?def|else|endif|#).*\n", "", text)
    variables = {"MAKE": "make", "CURDIR": ".", "CC": "cc", "CXX": "c++"}
    for name, how, value in re.findall(r"^(?:export +)?([\w.-]+)[ \t]*([:?+!]*)=[ \t]*([^#\n]*)", text, re.M):
        before = variables.get(name, "") if how in ("+", "?") else ""
        variables[name] = UNKNOWN if how == "!" else before if how == "?" and before else f"{before} {value}".strip()
    variables |= given

    def filled(line: str) -> str:
        def value_of(name: str) -> str:
            return (UNKNOWN if " " in name else variables.get(name, "")).replace(UNKNOWN, "\0" + UNKNOWN[1:])

        return _filled(line, r"\$[({]([^(){}]*)[)}]", value_of).replace("\0", "$")

    rules: dict[str, tuple[list[str], list[str]]] = {}
    for targets, head, recipe in re.findall(r"^([^\s:=#][^:=\n]*)::?(?![:=])(.*)((?:\n+\t.*)*)", text, re.M):
        needs, _, inline = head.partition("#")[0].partition(";")
        for target in filled(targets).split() if "=" not in needs else ():
            rule = rules.setdefault(target, ([], []))
            rule[0].extend(filled(needs).split())
            rule[1].extend(
                filled(line.replace("$@", target)).lstrip("\t @+-") for line in (inline, *recipe.split("\n"))
            )
    tasks = {
        target: (_lines([*_calls("make", (shlex.quote(each) for each in needs if each in rules)), *recipe]))
        for target, (needs, recipe) in rules.items()
        if not target.startswith(".")
    }
    first = variables.get(".DEFAULT_GOAL") or next(iter(tasks), "")
    return tasks | ({DEFAULT: tasks[first]} if first in tasks else {})


def just_recipes(folder: Folder, given: Given) -> Tasks:
    text = re.sub(r"\\\n\s*", " ", folder.text(folder.first(JUSTFILES)))
    text += "\n" + folder.text(" ".join(re.findall(r"""^import\?? +['"](.*)['"]""", text, re.M)[:20]))
    variables = {**dict(re.findall(r"""^(?:export +)?([\w-]+) *:= *['"]([^'"\n]*)['"] *$""", text, re.M)), **given}
    recipes = r"""^((?:\[.*\n){0,9})@?([\w-]+)((?:[^:\n'"]|'[^'\n]*'|"[^"\n]*")*):(?!=)(.*)((?:\n+[ \t].*)*)"""
    tasks: dict[str, str] = {}
    for attributes, name, parameters, needs, body in re.findall(recipes, text, re.M):
        defaults = re.findall(r"""([\w-]+)(?:=('[^']*'|"[^"]*"|\S+))?""", parameters)
        own = {each: default.strip("'\"") for each, default in defaults}
        own |= {each: f"{{posargs:{own[each]}}}" for each, _ in defaults[:1]}
        body = _filled(body, r"\{\{([^{}]*)\}\}", partial(_value, variables | own))
        before = _calls("just", ("".join(each) for each in re.findall(r"\(([^()]*)\)|([\w-]+)", needs.split("#")[0])))
        lines = [body] if body.strip().startswith("#!") else [line.lstrip(" \t@-") for line in body.split("\n")]
        if moved := re.search(r"""working-directory[(:] *('[^']*'|"[^"]*")""", attributes):
            lines = [f"cd {moved[1]}\n{line}" for line in lines]
        if "windows" not in attributes:
            tasks[name] = _lines([*before, *lines])
            tasks.setdefault(DEFAULT, tasks[name])
    return tasks | {
        alias: tasks[name] for alias, name in re.findall(r"^alias (\S+) *:= *(\S+)", text, re.M) if name in tasks
    }


def mise_tasks(folder: Folder, _: Given) -> Tasks:
    tasks: dict[str, str] = {}
    for top in filter(folder.first, MISE_FOLDERS.split()):
        start = f"{folder.to(top)}/"
        for path in (path[len(start) :] for path in folder.tree.files if path.startswith(start)):
            name = posixpath.splitext(path)[0].removesuffix("/_default").replace("/", ":")
            needs = "".join(re.findall(r"^# ?\[?MISE\]? depends *=(.*)", folder.tree.text(start + path), re.M))
            before = _calls("mise run", re.findall(r'"[^"]+"', needs))
            tasks[name] = _lines([*before, f"{shlex.quote(f'{top}/{path}')} {{posargs}}"])
    for file in MISE_FILES.split():
        for name, task in table(folder.value(file, "tasks")).items():
            steps = listed(at(task, "run") if isinstance(task, dict) else task)
            called = [each for step in steps for key in ("task", "tasks") for each in strings(at(step, key))]
            needs_of = [string(each) or string(at(each, "task")) for each in listed(at(task, "depends"))]
            own = [re.sub(r"\{\{[^{}]*\}\}", UNKNOWN, line.strip()) for line in strings([*steps, at(task, "file")])]
            own[-1:] = [f"{line} {{posargs}}" if "\n" not in line else line for line in own[-1:]]
            where = re.sub(r"\{\{ *(?:config_root|cwd) *\}\}", ".", string(at(task, "dir"))) or "."
            lines = [*_calls("mise run", [*needs_of, *called]), *(f"cd {shlex.quote(where)}\n{line}" for line in own)]
            tasks |= dict.fromkeys([name, *strings(at(task, "alias"))], (_lines(lines)))
    return tasks


def taskfile_tasks(folder: Folder, given: Given) -> Tasks:
    document = folder.value(folder.first(TASKFILES))
    tasks: dict[str, str] = {}
    for name, task in table(at(document, "tasks")).items():
        variables = {**string_table(at(document, "vars")), **given, **string_table(at(task, "vars"))}
        variables |= {"CLI_ARGS": "{posargs}", "ROOT_DIR": folder.absolute, "TASKFILE_DIR": folder.absolute}
        steps = [*listed(at(task, "cmds")), *listed(at(task, "cmd"))] if isinstance(task, dict) else listed(task)
        lines = _calls("task", (string(each) or string(at(each, "task")) for each in listed(at(task, "deps"))))
        for step in steps:
            own = f"cd {string(at(task, 'dir')) or '.'}\n{string(step) or string(at(step, 'cmd'))}"
            lines += _calls("task", strings(at(step, "task"))) or [own]
        script = _filled(_lines(lines), r"\{\{ *\.?([^{}]*)\}\}", partial(_value, variables))
        tasks |= dict.fromkeys([name, *strings(at(task, "aliases")), *[DEFAULT] * (name == "default")], (script))
    for prefix, included in table(at(document, "includes")).items():
        path = string(included) or string(at(included, "taskfile"))
        inner = folder.into(posixpath.dirname(path) if path.endswith((".yml", ".yaml")) else path)
        for name in table(inner.value(inner.first(TASKFILES), "tasks")) if at(included, "dir") else ():
            tasks[f"{prefix}:{name}"] = shlex.join(["task", "--dir", inner.absolute, name])
    return tasks


def tox_environments(folder: Folder, _: Given) -> Tasks:
    """`py` stands for each that has no commands of its own."""
    if settings := folder.value("tox.toml") or folder.value("pyproject.toml", "tool", "tox"):
        sections = {"py": at(settings, "env_run_base"), **table(at(settings, "env"))}
        scripts = {name: [_tox_words(each) for each in listed(at(env, "commands"))] for name, env in sections.items()}
        wanted = strings(at(settings, "env_list"))
    else:
        parser = configparser.ConfigParser(interpolation=None, strict=False)
        try:
            parser.read_string(folder.text("tox.ini"))
        except configparser.Error:
            return {}
        texts = {name: parser.get(name, "commands", fallback="") for name in parser if name.startswith("testenv")}
        scripts = {name.partition(":")[2] or "py": _tox_lines(text) for name, text in texts.items()}
        names = parser.get("tox", "envlist", fallback="") or parser.get("tox", "env_list", fallback="")
        wanted = re.findall(r"[\w.-]+", re.sub(r"\{[^{}]*\}", "", names))
    tasks = {name: (_lines(lines)) for name, lines in scripts.items() if lines}
    run = dict.fromkeys(name if name in tasks else "py" for name in wanted or ["py"])
    return tasks | {DEFAULT: (_lines(f"tox -e {name} -- {{posargs}}" for name in run))} if tasks else {}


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
    return [line.lstrip("- ") for line in text.split("\n") if line and not re.match(r"[\w!,.-]+: ", line)]
