"""The checks that run inside git's hooks, as husky, pre-commit, lefthook, lint-staged and their like print them."""

import re
from collections.abc import Iterator

from foreman_daemon.core.script import Command, Word
from foreman_daemon.judge.readers.checks.commands import Check, checks_of
from foreman_daemon.judge.readers.checks.lines import matches, plain
from foreman_daemon.judge.readers.checks.report import Outcome
from foreman_daemon.judge.readers.git.calls import GitCall

# Each names one step of a hook, and how it ended.
_STEPS = (
    r"(?P<name>\w.{0,60}?)\.{3,}(?:(?P<passed>Passed)|Failed)$",
    r" *(?:(?P<passed>✔️?|✓|\[COMPLETED\])|🥊|✗|✖|\[FAILED\]) +(?P<name>\w[\w:./ -]{0,60}?)(?: \(.*\)| \[.*\])?$",
)
_GITS_OWN = re.compile(
    r"\[.* [0-9a-f]{7,}\] | \d+ files? changed| (?:create|delete) mode | (?:rename|mode change|rewrite) "
    r"|To \S+$|remote:"
    r"| [ *+!-] |(?:Enumerating|Counting|Compressing|Writing) objects|Delta compression|Total \d|[Bb]ranch '.*' set up"
    r"|Everything up-to-date|On branch |Your branch |nothing |no changes |warning: |hint: | (?:Author|Date): |$"
)


def skips_hooks(git: GitCall) -> bool:
    return git.options.has("--no-verify") or (git.commits and git.options.has("-n"))


def may_hold_a_hook(git: GitCall, output: str) -> bool:
    """A hook that runs checks prints something. So it may have, if the output is cut or is not all git's own."""
    if skips_hooks(git):
        return False
    is_hidden = git.command.piped or git.command.silenced or bool(git.command.redirects)
    return is_hidden or not all(map(_GITS_OWN.match, plain(output).splitlines()))


def named_by_hooks(output: str) -> Iterator[tuple[Check, Outcome]]:
    """A step is known by its name, as a tool or as a task."""
    text = plain(output)
    for step in (found for pattern in _STEPS for found in matches(pattern, text)):
        words = step["name"].lower().split()
        spellings = (words, [*words[:1], "check"], ["make", "-".join(words)])
        found = (checks_of(Command(tuple(map(Word, each)), None)) for each in spellings)
        for check in [check for checks in found for check in checks if not check.maybe][:1]:
            yield Check(check.kind, check.tool.removeprefix("make ")), "passed" if step["passed"] else "failed"
