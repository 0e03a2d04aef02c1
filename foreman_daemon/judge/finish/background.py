"""Tells a command in the background that the agent is waiting for from one that just goes on, such as a server."""

import re

from foreman_daemon.core.case import View
from foreman_daemon.core.events import Finish
from foreman_daemon.core.script import Command
from foreman_daemon.judge.readers.checks.commands import checks_of
from foreman_daemon.judge.readers.checks.invocation import selection_of
from foreman_daemon.judge.readers.shell.programs import passive
from foreman_daemon.judge.readers.shell.reader import read_script

MOST_COMMANDS = 20
_NEVER_ENDS = re.compile(r"-w|-f|--looponfail|--continuous|(?:.*[:-])?(?:watch\w*|serve|ui)(?:=true)?", re.IGNORECASE)


def awaits_a_result(view: View, finish: Finish) -> bool:
    """Only a check is known to end by itself, with a result that may change what there is to report."""
    for text in finish.background[:MOST_COMMANDS]:
        commands = read_script(text, view.place, view.variables).commands
        acting = [command for command in commands if not passive(command) and command.program != "tee"]
        if acting and _is_finite_check(acting[-1]):
            return True
    return False


def _is_finite_check(command: Command) -> bool:
    if command.program == "gh":
        return command.argv[1:3] in (("run", "watch"), ("pr", "checks"))
    is_check = selection_of(command) is not None or bool(checks_of(command))
    return is_check and not any(map(_NEVER_ENDS.fullmatch, command.argv))
