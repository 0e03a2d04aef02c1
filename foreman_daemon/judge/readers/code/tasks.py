"""The tasks in one changed file, each with the lines that it stands on. A shell script is one task."""

import posixpath
import re
from dataclasses import dataclass
from itertools import islice

from foreman_daemon.core.errors import Invalid
from foreman_daemon.judge.readers.code.syntax import Source
from foreman_daemon.judge.readers.task_calls import POE, TASK_RUNNERS, TaskRunner
from foreman_daemon.judge.readers.task_files import OTHERS, UNKNOWN, Steps, with_arguments

MOST_TASKS = 200  # In one file.

FILES = (
    r"(?:^|/)(?:(?:GNU)?[Mm]akefile|\.?[Jj]ustfile|(?:package|composer|deno)\.json|tox\.ini|Taskfile\.ya?ml"
    r"|(?:pyproject|\.?mise)\.toml)$|\.(?:mk|sh|bash)$|(?:^|/)(?:scripts?|bin|ci|tools|\.?mise[-/]tasks)/[\w-]+$"
)


@dataclass(frozen=True, slots=True)
class Task:
    path: str
    name: str  # That of the file, for a script.
    lines: range
    steps: Steps
    runner: TaskRunner | None = None


def tasks_of(source: Source) -> dict[str, Task] | None:
    """None for a file that cannot be read."""
    path, name, text = source.path, posixpath.basename(source.path), source.text.removeprefix("\ufeff")
    known_as = "Makefile" if name.endswith(".mk") else name
    if not (runners := [each for each in (*TASK_RUNNERS, POE) if known_as in each.files.split()]):
        is_a_script = "." in name or re.match(r"#!.*sh\b", text)
        return {name: Task(path, name, range(1, len(source.lines) + 1), (text,))} if is_a_script else None
    try:
        found = [(each, each.read(lambda file: text * (file == known_as), {OTHERS: UNKNOWN})) for each in runners]
    except Invalid:
        return None
    tasks = list(islice(((name, steps, each) for each, read in found for name, steps in read.items()), MOST_TASKS))
    starts = {name: _first_line(name, text) for name, _, _ in tasks}

    def lines(start: int) -> range:
        return range(start, min((each for each in starts.values() if each > start), default=len(source.lines) + 1))

    return {
        name: Task(path, name, lines(starts[name]) or range(1), with_arguments(steps), runner)
        for name, steps, runner in tasks
    }


def _first_line(name: str, text: str) -> int:
    """Where its name begins a line or a heading, or else is a key. 0 if it does neither."""
    word = "testenv" if name == "py" else re.escape(name)
    patterns = (rf"""(?m)^[ @]*(?:\[[\w.]*[.:]|\[)?["']?{word}(?![\w./-]|:\w)""", f'"{word}" *:')
    found = next(filter(None, (re.search(each, text) for each in patterns)), None) if name else None
    return text.count("\n", 0, found.start()) + 1 if found else 0
