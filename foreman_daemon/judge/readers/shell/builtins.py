"""What the shell's own commands do to its scope."""

from foreman_daemon.core.script import Command, Word
from foreman_daemon.judge.readers.shell.marks import Holes, spelled
from foreman_daemon.judge.readers.shell.options import read_options
from foreman_daemon.judge.readers.shell.scope import Plumbing, Scope

LONGEST_PATH = 4096


def apply_builtin(command: Command, scope: Scope, wiring: Plumbing, holes: Holes, home: str) -> None:
    arguments = command.argv[1:]
    match command.program:
        case "cd" | "pushd":
            _change_directory(command, scope, home)
            scope.cwd_if_missing = None if wiring.checked or scope.stops_on_error else command.cwd
        case "popd":
            scope.cwd, scope.earlier = (scope.earlier or (None,))[-1], scope.earlier[:-1]
            scope.cwd_if_missing = None
        case "set":
            options = read_options(arguments, "-o")
            scope.stops_on_error |= options.has("-e") or "errexit" in arguments
            scope.open_ended |= options.has("-u") or "nounset" in arguments
            if options.dashes is not None:
                scope.arguments = [spelled(word) for word in options.operands]
        case "source" | "." | "eval" | "getopts":
            scope.open_ended = True
        case "read" | "mapfile" | "readarray":
            names = read_options(arguments, "-d -p -n -N -u").operands
            for name in names:
                scope.values[name] = [holes.add(f"${name}", source=command.feed if len(names) == 1 else None)]


def _change_directory(command: Command, scope: Scope, home: str) -> None:
    target = next(iter(read_options(command.argv[1:]).operands), Word(home))
    if target.if_unset is not None:  # With nothing left of it, `cd` goes home; with "" it stays.
        target = target.if_unset or Word("." if target.if_unset.marked else home)
    destination = None if target.pattern else command.path(target)
    if target == "-":
        destination = (scope.earlier or (None,))[-1]
    scope.earlier = (*scope.earlier[-15:], scope.cwd)
    scope.cwd = destination if len(destination or "") < LONGEST_PATH else None
