"""The user's own command rules, from `[[guard.commands]]`."""

import re

from foreman_daemon.core.script import Command, Script
from foreman_daemon.core.settings import CommandRule


def matching(rule: CommandRule, script: Script) -> list[Command]:
    """A command is tried as it was written, and again without its wrappers and its program's folder."""
    pattern = re.compile(rule.pattern)
    return [
        command
        for command in script.commands
        if pattern.search(" ".join((command.program, *command.argv[1:])))
        or pattern.search(" ".join((*command.wrappers, *command.argv)))
    ]


def matches(rule: CommandRule, script: Script) -> bool:
    return bool(matching(rule, script))
