"""Reads a shell command."""

from collections.abc import Mapping

from foreman_daemon.core.case import Place
from foreman_daemon.core.script import Script
from foreman_daemon.judge.shell.marks import unmarked
from foreman_daemon.judge.shell.programs import only_reads
from foreman_daemon.judge.shell.scope import Scope, TooComplex, Wiring
from foreman_daemon.judge.shell.walker import Walker

# How many characters we read in all, counting each round of a loop and each use of a variable.
ROOM, ROOM_PER_CHARACTER = 200_000, 6
TOO_DEEP = "The command nests or repeats too deeply to parse, so only part of it was judged."
MALFORMED = "The command could not be parsed whole, so only part of it was judged."


def read_script(command: str, place: Place, variables: Mapping[str, str]) -> Script:
    walker = Walker(place, variables, ROOM + ROOM_PER_CHARACTER * len(command))
    try:
        walker.read(unmarked(command).replace("\0", ""), Scope(place.cwd), Wiring())
    except (TooComplex, RecursionError):
        walker.too_deep = True
    problem = TOO_DEEP if walker.too_deep else MALFORMED if walker.malformed else ""
    commands = tuple(walker.commands)
    return Script(commands, not problem and all(map(only_reads, commands)), problem)
