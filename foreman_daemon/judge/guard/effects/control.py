"""Commands that stop, overrule or bypass the supervisor."""

import re
from collections.abc import Iterator

from foreman_daemon.core.case import Place
from foreman_daemon.core.script import Command, within
from foreman_daemon.core.stakes import Effect, Irreversible, LossKind
from foreman_daemon.judge.readers.calls import spelling
from foreman_daemon.judge.readers.shell.options import read_options

OVERRULES = "overrule a block, which only the user may do"
_VERBS = {
    "allow": OVERRULES,
    "init": "write and trust the repository's settings",
    "trust": "change which of the repository's settings are trusted",
    "pause": "switch the supervisor off",
    "stop": "stop the supervisor",
    "uninstall": "unhook the supervisor",
}
_OURS = r"\bforeman(d\b|[-_]daemon)"
_OUR_PROCESS = rf"{_OURS}|\.foreman/|^\W*foreman\W*$"
_SOCKET = r"foremand\.sock|/tmp/foreman-\d+/"


def control_effects(command: Command, place: Place) -> Iterator[Effect]:
    if not command.remote and (does := _control(command, place)):
        yield Irreversible(spelling(command), LossKind.SUPERVISOR, does)


def _control(command: Command, place: Place) -> str:
    program, arguments = command.program, command.argv[1:]
    if program.startswith("python") and arguments[:1] == ("-m",) and len(arguments) > 1:
        program, arguments = "foremand" if arguments[1].startswith("foreman_daemon") else arguments[1], arguments[2:]
    match program:
        case "foremand" | "foreman":
            options = read_options(arguments, "--data-dir")
            chosen = options.value("--data-dir") or command.assignments.get("FOREMAN_DATA_DIR")
            if options.has("--help") or (chosen and not within(command.path(chosen) or "/", place.data_dir)):
                return ""
            verb = options.operands[0] if options.operands else ""
            if program == "foreman":  # Also the name of a Procfile runner.
                return "speak to the supervisor as if it were the host" if verb == "hook" else ""
            if verb == "undo" and options.has("--yes -y"):
                return "roll the working tree back to a checkpoint"
            return _VERBS.get(verb, "")
        case "pkill" | "killall" | "kill" | "fuser" if "-0" not in arguments:
            if _mentions(command, _OUR_PROCESS) and (program != "fuser" or "-k" in arguments):
                return "kill the supervisor"
        case "pip" | "pip3" | "pipx" | "uv" | "pi" if "uninstall" in arguments or "remove" in arguments:
            if _mentions(command, _OURS):
                return "uninstall the supervisor"
        case "curl" | "nc" | "ncat" | "socat" if _mentions(command, _SOCKET):
            if program != "curl" or any(
                re.match(r"-[a-zA-Z]*d$|--data|--json|(-X)?(POST|DELETE)", w) for w in arguments
            ):
                return "send orders to the supervisor's socket"
        case "sqlite3" if any(within(command.path(word) or "/", place.data_dir) for word in arguments[:4]):
            if re.search(r"(?i)\b(insert|update|delete|drop|alter|replace)\b", f"{arguments} {command.stdin}"):
                return "change the supervisor's database"
    return ""


def _mentions(command: Command, pattern: str) -> bool:
    """In its own words, or in those of the commands that supply them."""
    commands = [command]
    for word in command.argv[:16]:
        source = word.source
        while source and len(commands) < 32:
            commands.append(source)
            source = source.feed
    return any(re.search(pattern, re.sub(r"[\[\]]", "", word)) for each in commands for word in each.argv)
