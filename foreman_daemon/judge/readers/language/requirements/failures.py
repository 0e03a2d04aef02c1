"""The checks whose failure a prompt shows."""

import re
from collections.abc import Iterator

from foreman_daemon.core.bans import PROMPT_SOURCE
from foreman_daemon.core.requirements import Requirement, When
from foreman_daemon.core.text import excerpt
from foreman_daemon.judge.readers.checks.commands import checks_of
from foreman_daemon.judge.readers.checks.complaints import read_check
from foreman_daemon.judge.readers.checks.invocation import selection_of
from foreman_daemon.judge.readers.checks.output import read_output
from foreman_daemon.judge.readers.language.bans import QUOTE_LIMIT
from foreman_daemon.judge.readers.language.pasted import without_reports
from foreman_daemon.judge.readers.language.requirements.commands import LONGEST, checks_in, mark_checks, simple_command

MOST_COMMANDS = 20

_SHELL_PROMPT = re.compile(r"(?:[^`]{0,100}?[$%❯λ]|➜ +\S+(?: git:\S+)?(?: ✗)?|>) +(?=[\w./])|<bash-input>")
_SCRIPT_BANNER = re.compile(r"> \S+@\S* ([\w:-]+)(?: /.*)?")  # What npm and pnpm print before a script.
_REDIRECTION = re.compile(r"\s+(?:2>&1|\|).*|</bash-input>.*")


def failures_in(prompt: str) -> tuple[Requirement, ...]:
    """A command's output reaches to the next command. Of two runs of one, the last counts."""
    lines = [line.strip() for line in without_reports(prompt).split("\n")]
    runs = list(_runs(lines))[:MOST_COMMANDS]
    found: dict[str, Requirement] = {}
    for (at, typed), end in zip(runs, [*(at for at, _ in runs[1:]), len(lines)], strict=False):
        for command, folder in checks_in(typed):
            found.pop(command, None)
            if _fails(command, "\n".join(lines[at + 1 : end])):
                text, quote = excerpt(command, LONGEST), excerpt(lines[at], QUOTE_LIMIT)
                found[command] = Requirement(text, When.FINISH, PROMPT_SOURCE, at + 1, quote, folder, is_pasted=True)
    return tuple(found.values())


def _runs(lines: list[str]) -> Iterator[tuple[int, str]]:
    """Each line with a command. What a task prints of its own steps, right below it, is its output."""
    last = -10
    for at, line in enumerate(lines):
        typed = _typed(line, follows_a_task=at - last <= 3 and not any(map(_is_output, lines[last + 1 : at])))
        if typed is not None:
            last = at
            yield at, typed


def _is_output(line: str) -> bool:
    return bool(line) and not line.startswith(("```", "> ", "$ ", "yarn run "))


def _typed(line: str, follows_a_task: bool) -> str | None:
    if follows_a_task and not (line.startswith("$ ") and checks_in(line) and _is_a_task(line[2:])):
        return None
    if banner := _SCRIPT_BANNER.fullmatch(line):
        return f"{'pnpm' if ' /' in line else 'npm'} run {banner[1]}"
    if prompt := _SHELL_PROMPT.match(line):
        typed = _REDIRECTION.sub("", line[prompt.end() :])
        return typed if checks_in(typed) or line.startswith("$ ") else None
    if len(line) > 2 * LONGEST:
        return None
    marked = mark_checks(line)
    named = [each for each in re.findall(r"`([^`]+)`", marked) if checks_in(each)]
    is_a_lead = line.endswith((":", "：")) or "`" in line or marked.removeprefix("Run ") == f"`{''.join(named)}`"
    return named[0] if len(named) == 1 and is_a_lead else None


def _is_a_task(text: str) -> bool:
    command = simple_command(text)
    return command is not None and any(check.is_task for check in checks_of(command))


def _fails(text: str, output: str) -> bool:
    if (command := simple_command(text)) is None:
        return False
    if selection_of(command) and read_output(output).outcome == "failed":
        return True
    return any(read_check(check, output, None).outcome == "failed" for check in checks_of(command))
