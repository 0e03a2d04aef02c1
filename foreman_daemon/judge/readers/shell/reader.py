"""Reads a shell command."""

from collections.abc import Mapping
from functools import lru_cache

from foreman_daemon.core.case import Place
from foreman_daemon.core.events import Shell
from foreman_daemon.core.script import Script
from foreman_daemon.judge.readers.shell.limits import (
    CHARACTERS,
    CHARACTERS_PER_CHARACTER,
    ReadingLimits,
    TooComplex,
    destructive_part,
)
from foreman_daemon.judge.readers.shell.marks import unmarked
from foreman_daemon.judge.readers.shell.powershell import as_posix
from foreman_daemon.judge.readers.shell.programs import only_reads
from foreman_daemon.judge.readers.shell.scope import Plumbing, Scope
from foreman_daemon.judge.readers.shell.walker import Walker

LONGEST_REMEMBERED = 4096
TOO_DEEP = "The command is too long, or nests or repeats too deeply, to parse, so only part of it was judged."
MALFORMED = "The command could not be parsed whole, so only part of it was judged."


def read_shell(
    shell: Shell, place: Place, variables: Mapping[str, str], files: Mapping[str, str] | None = None
) -> Script:
    """A call's command, in whichever dialect."""
    try:
        command = as_posix(shell.command) if shell.dialect == "powershell" else shell.command
    except (TooComplex, RecursionError):
        return Script(problem=TOO_DEEP, unread=destructive_part(shell.command))
    return read_script(command, place, variables, files)


def read_script(
    command: str, place: Place, variables: Mapping[str, str], files: Mapping[str, str] | None = None
) -> Script:
    """`files` has the text of scripts that the command may run, by absolute path."""
    if files or "$" in command or len(command) > LONGEST_REMEMBERED:
        return _read(command, place, variables, files or {})
    return _read_once(command, place)


@lru_cache(maxsize=64)
def _read_once(command: str, place: Place) -> Script:
    """A call's result brings the same command again. With no variable in it, it means the same."""
    return _read(command, place, {}, {})


def _read(command: str, place: Place, variables: Mapping[str, str], files: Mapping[str, str]) -> Script:
    walker = Walker(place, variables, ReadingLimits(CHARACTERS + CHARACTERS_PER_CHARACTER * len(command)), files)
    walker.read(unmarked(command).replace("\0", ""), Scope(place.cwd), Plumbing(decides=True))
    problem = TOO_DEEP if walker.too_deep else MALFORMED if walker.malformed else ""
    commands = tuple(walker.commands)
    return Script(commands, not problem and all(map(only_reads, commands)), problem, walker.unread)
