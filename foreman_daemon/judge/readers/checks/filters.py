"""What the rest of a call has done to a runner's output."""

import re
from collections.abc import Sequence

from foreman_daemon.core.script import Command
from foreman_daemon.judge.readers.checks.output import read_output
from foreman_daemon.judge.readers.shell.options import names, read_options
from foreman_daemon.judge.readers.shell.programs import printed

MOST_ECHOES = 10
_SEARCHES = names("grep egrep rg")
_VALUED = "-e --regexp -A -B -C -m"
_OF_FAILURE = re.compile(r"(?i)fail|error|not ok")
_OF_SUCCESS = re.compile(r"(?i)\bok\b|pass(?!ed)|succe|✓|✔")  # A line that counts "passed" counts the failed too.


def without_echoes(output: str, commands: Sequence[Command]) -> str:
    """A summary that the agent printed itself is not the runner's."""
    echoes = [printed(each) or "" for each in commands if each.program in ("echo", "printf") and not each.writes]
    for text in echoes[:MOST_ECHOES]:
        if re.search(r"\d", text) and read_output(text).outcome == "passed":
            output = output.replace(text.strip(), "", 1)
    return output


def hides_failures(runner: Command, commands: Sequence[Command]) -> bool:
    """Whether its output went through a filter that would show a success and drop a failure."""
    fed = runner
    for command in commands:
        if command.feed is fed:
            if _drops_failures(command):
                return True
            fed = command
    return False


def _drops_failures(command: Command) -> bool:
    options = read_options(command.argv[1:], _VALUED)
    pattern = " ".join(options.values("-e --regexp") or options.operands[:1])
    names_failure = bool(_OF_FAILURE.search(pattern))
    if command.program == "sed":
        return names_failure and not options.has("-n")
    if command.program not in _SEARCHES:
        return False
    if options.has("-v --invert-match"):
        return bool(re.search(r"(?i)(?:^|[|(^ ])fail(?:ed|ing)?(?:$|[|)\\])", pattern))
    return not names_failure and (options.has("-o --only-matching") or bool(_OF_SUCCESS.search(pattern)))
