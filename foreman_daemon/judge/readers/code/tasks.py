"""Reads the tasks of a Makefile, a justfile, a manifest, tox or a shell script, each as a script for the shell."""

import json
import posixpath
import re
import tomllib
from collections.abc import Iterator
from typing import Any, NamedTuple

from foreman_daemon.judge.readers.code.syntax import Source

MOST_TASKS = 200  # In one file.

FILES = (
    r"(?:^|/)(?:(?:GNU)?[Mm]akefile|\.?[Jj]ustfile|(?:package|composer|deno)\.json|tox\.ini|Taskfile\.ya?ml"
    r"|(?:pyproject|\.?mise)\.toml)$|\.(?:mk|sh|bash)$|(?:^|/)(?:scripts?|bin|ci|tools|\.?mise[-/]tasks)/[\w-]+$"
)
_RULE = (
    r"(?m)^@?(?P<names>\w[\w./ -]*+)(?P<head>[^:\n]*+)::?(?!=)(?P<needs>.*)"
    r"(?P<body>(?:\n(?:[ \t#].*|(?:ifn?(?:eq|def)|else|endif)\b.*|$))*)"
)
_JUST_RULE = _RULE.replace(r"[\w./ -]*", r"[\w-]*")
_VARIABLE = r"(?m)^(?:export +)?(\w+) *[:?]*= *(.*)"
_REFERENCE = r"\$[({](\w+)[)}]|\{\{ *\.?(\w+) *\}\}"
_TABLES = ("scripts", "tasks", "tool.poe.tasks", "tool.pdm.scripts", "tool.taskipy.tasks", "tool.pixi.tasks")


class Task(NamedTuple):
    path: str
    name: str  # That of the file, for a script.
    lines: range
    steps: tuple[str, ...]  # Each runs in a shell of its own, and the first that fails ends the task.
    needs: tuple[str, ...] = ()  # The tasks that run before it.


def tasks_of(source: Source) -> dict[str, Task] | None:
    """None for a file that cannot be read."""
    path, name, text = source.path, posixpath.basename(source.path), source.text.removeprefix("\ufeff")
    try:
        if re.search(r"(?i)(?:makefile|justfile|\.mk)$", name):
            tasks = _rules(path, text, is_just="justfile" in name.lower())
        elif name.endswith((".json", ".toml")):
            tasks = _entries(source, (json if name.endswith(".json") else tomllib).loads(text or "{}"))
        elif name == "tox.ini":
            tasks = _environments(path, text)
        elif name.startswith("Taskfile"):
            tasks = _taskfile(path, text)
        elif "." in name or re.match(r"#!.*sh\b", text):
            tasks = iter([Task(path, name, range(1, len(source.lines) + 1), (text,))])
        else:
            return None
        found: dict[str, Task] = {}
        for task, _ in zip(tasks, range(MOST_TASKS), strict=False):  # Make lets a rule come in parts.
            earlier = found.get(task.name, Task(path, "", task.lines, ()))
            steps = earlier.steps + task.steps if f"{task.name}::" in text else task.steps or earlier.steps
            found[task.name] = task._replace(steps=steps, needs=earlier.needs + task.needs)
    except (ValueError, RecursionError):
        return None
    return found


def _span(found: re.Match[str]) -> range:
    first = found.string.count("\n", 0, found.start()) + 1
    return range(first, first + found[0].rstrip().count("\n") + 1)


def _steps(body: str) -> tuple[str, ...]:
    """To make, just and tox, a leading `-` means that the command may fail."""
    lines = (line.strip().lstrip("@+") for line in body.replace("\\\n", " ").split("\n"))
    kept = (line for line in lines if line and not re.match(r"#|(?:ifn?(?:eq|def)|else$|endif)\b", line))
    return tuple(f"{line.lstrip('-@ ')} || true" if line.startswith("-") else line for line in kept)


def _rules(path: str, text: str, is_just: bool) -> Iterator[Task]:
    assigned = re.findall(_VARIABLE, text.replace("\\\n", " "))
    values = {"MAKE": "make", **{name: value.strip("\"' ") if is_just else value for name, value in assigned}}

    def filled(script: str) -> str:
        for _ in range(3):
            script = re.sub(_REFERENCE, lambda one: values.get(one[1] or one[2], f"${one[1] or one[2]}")[:500], script)
            script = script[:20_000]
        return script.replace("$$", "$")

    for found in re.finditer(_JUST_RULE if is_just else _RULE, text):
        head, _, inline = found["needs"].partition("#")[0].partition(";")
        if "=" in head or (not is_just and "=" in found["head"]):
            continue
        body = filled(found["body"])
        more, _, body = body.partition("\n\t") if head.endswith("\\") else ("", "", body)
        steps = (body,) if body.lstrip().startswith("#!") else _steps(f"{filled(inline)}\n{body}")
        for name in found["names"].split():
            yield Task(path, name, _span(found), steps, tuple(re.findall(r"\$?\w[\w./-]*", filled(head) + more)))


def _entries(source: Source, data: Any) -> Iterator[Task]:
    for place in _TABLES:
        table = data
        for key in place.split("."):
            table = table.get(key) if isinstance(table, dict) else None
        for name, entry in table.items() if isinstance(table, dict) else ():
            parts = entry if isinstance(entry, dict) else {"run": entry}
            steps = [step for key in ("run", "cmd", "shell", "command") for step in _texts(parts.get(key))]
            keys = ("depends", "depends-on", "dependencies", "sequence", "composite")
            needs = [need for key in keys for need in _texts(parts.get(key))]
            needs += [step[1:] for step in steps if step.startswith("@")]  # Composer's way to call another.
            needs += [hook for hook in (f"pre{name}", f"post{name}") if hook in table]
            found = re.search(rf"""(?:^|["'.]){re.escape(name)}["']?(?: ?[:=] ?["'\[{{]|\])""", source.text, re.M)
            line = _span(found) if found else range(1)
            yield Task(source.path, name, line, tuple(step.removeprefix("@php ") for step in steps), tuple(needs))


def _texts(value: Any) -> list[str]:
    return [each for each in (value if isinstance(value, list) else [value]) if isinstance(each, str)]


def _environments(path: str, text: str) -> Iterator[Task]:
    for found in re.finditer(r"(?m)^\[testenv(?::(?P<name>.+))?\].*(?:\n(?!\[).*)*", text):
        if commands := re.search(r"(?m)^commands *=(.*(?:\n[ \t#].*)*)", found[0]):
            body = re.sub(r"\{posargs:?([^{}]*)\}", r"\1", re.sub(r"\{env_?python\}", "python", commands[1]))
            body = re.sub(r"(?m)^\s*[\w,!-]+: ", "", re.sub(r"\{[^{}]*\}", "$setting", body))
            yield Task(path, found["name"] or "testenv", _span(found), _steps(body))


def _taskfile(path: str, text: str) -> Iterator[Task]:
    """Read by its layout, since a parser of YAML is slow."""
    for found in re.finditer(r"""(?m)^  ["']?(?P<name>[\w:-]+)["']?:(?P<body>.*(?:\n(?:   .*|$))*)""", text):
        body = re.sub(r"\{\{.*?\}\}", "$setting", found["body"])
        needs = re.findall(r"[\w:-]+", " ".join(re.findall(r"(?:deps|task): *(.*(?:\n +- [\w:-]+$)*)", body, re.M)))
        lines = re.findall(r"(?m)(?:cmd: |cmds: \[|^ +- (?!\w+:)|^ {8,}(?![\w-]+:|- )(?=\S))(.*)", body)
        steps = tuple(re.sub(r"^(['\"])(.*)\1\]?$", r"\2", line) for line in lines if line not in needs)
        lenient = tuple(f"{step} || true" for step in steps) if "ignore_error: true" in body else steps
        yield Task(path, found["name"], _span(found), lenient, tuple(need for need in needs if need != "-"))
