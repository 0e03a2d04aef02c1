"""Commands that kill processes by a name which other people's programs have too."""

import re
from collections.abc import Iterator
from itertools import pairwise

from foreman_daemon.core.patterns import Matcher, UnusablePattern
from foreman_daemon.core.script import Command
from foreman_daemon.judge.guard.effects.targets import LONGEST_PIPE, grep_filter
from foreman_daemon.judge.readers.shell.options import read_options

# What runs on a developer's machine under these names is seldom one program: interpreters, shells, editors,
# browsers, and the agents' hosts. A pattern is broad if it matches one of them with nothing added.
SHARED_NAMES = """node nodejs bun deno npm npx pnpm yarn python python3 Python uv java ruby perl php dotnet
sh bash zsh fish pwsh powershell tmux screen ssh sshd Terminal iTerm2 docker Docker dockerd
code Code cursor Cursor electron Electron vim nvim emacs chrome Chrome chromium firefox Safari msedge
claude Claude codex gemini copilot opencode pi"""
_SHARED_LINES = (
    "/usr/bin/node\n/usr/bin/python3\nGoogle Chrome\nvscode-server\nlanguage-server"  # For whole command lines.
)
_VALUED = "-u -U -G -P -g -s -t -F -d --signal --parent --pgroup --session --terminal --pidfile --euid --uid"
_NARROWS = "-P -g -s -t -F -n --parent --pgroup --session --terminal --pidfile --newest"
EVERYTHING, HOST = "every process", "the host"
MATCHING_SECONDS = 1


def broad_kills(commands: tuple[Command, ...]) -> Iterator[tuple[Command, str]]:
    """Each with the name that it reaches, or `EVERYTHING` or `HOST`."""
    matcher = Matcher(MATCHING_SECONDS)
    for command in commands:
        kills = command.program in ("kill", "pkill", "killall", "killall5", "taskkill") and not command.remote
        if kills and not _only_asks(command) and (name := _reached(command, matcher)):
            yield command, name


def family_of(name: str) -> str:
    """One word for `Python` and `python3`, or `node` and `Node.js`."""
    return re.sub(r"\.?js$|[\d.]+$", "", re.split("[ /]", name.lower())[-1])


def _only_asks(command: Command) -> bool:
    return re.search(r" (-0|-s 0|--signal[ =]0|-l|-L|--help|-V|--version)( |$)", " ".join(command.argv[:6])) is not None


def _reached(command: Command, matcher: Matcher) -> str:
    arguments = command.argv[1:]
    if command.program == "kill":
        if "-1" in arguments[1:] or "$PPID" in arguments:
            return HOST if "$PPID" in arguments else EVERYTHING
        return next(filter(None, (_listed(word.source, matcher) for word in arguments if word.source)), "")
    if command.program == "killall5":
        return EVERYTHING
    if command.program == "taskkill":
        names = [name for option, name in pairwise(arguments) if option.lower().endswith("/im")]
        return _matched([f"(?i)^{re.escape(name.lower().removesuffix('.exe'))}$" for name in names], False, matcher)
    return _by_name(command, matcher)


def _by_name(command: Command, matcher: Matcher) -> str:
    """`pkill` and `pgrep` take a pattern, `killall` and `pidof` whole names."""
    arguments = [
        word for word in command.argv[1:] if not re.fullmatch(r"-(\d+|[A-Z]{3,}\d?|(sig)?(kill|term|int|hup))", word)
    ]
    options, by_pattern = read_options(arguments, _VALUED), command.program in ("pkill", "pgrep")
    if (by_pattern and options.has(_NARROWS)) or not all(word.known for word in options.operands):
        return ""
    if not options.operands:
        return EVERYTHING * options.has("-u -U --euid --uid")
    is_regex = by_pattern or options.has("-r -m --regexp")
    patterns = [str(word) if is_regex else re.escape(str(word)) for word in options.operands]
    whole = options.has("-x --exact") or not is_regex
    flags = "(?i)" * options.has("-I --ignore-case" + " -i" * by_pattern)
    return _matched(
        [flags + (f"^(?:{each})$" if whole else each) for each in patterns], options.has("-f --full"), matcher
    )


def _listed(last: Command, matcher: Matcher) -> str:
    """The ids that `pgrep`, `pidof` or `ps` prints are broad only if every filter on the way is."""
    source, names = last, []
    for _ in range(LONGEST_PIPE):
        if source.program in ("pgrep", "pidof"):
            names.append(_by_name(source, matcher))
        elif source.program in ("grep", "egrep", "fgrep", "rg"):
            pattern, keeps = grep_filter(source)
            names += [_matched([pattern], True, matcher)] * keeps
        elif source.program == "awk":
            conditions = [word.partition("{")[0].strip() for word in source.argv[1:] if "{" in word]
            found = [re.fullmatch(r"/([^/]+)/( *&& *!/[^/]+/)*", each) for each in conditions if each]
            names += [_matched([each[1]], True, matcher) if each else "" for each in found]
        elif source.program in ("head", "tail", "while", "sed") or (not source.feed and not _lists_all(source)):
            return ""
        if not source.feed:
            break
        source = source.feed
    return names[0] if names and all(names) else ""


def _lists_all(command: Command) -> bool:
    return command.program == "ps" and not any(re.match("-p$|--p?pid", word) for word in command.argv)


def _matched(patterns: list[str], in_lines: bool, matcher: Matcher) -> str:
    names = [*SHARED_NAMES.split(), *(_SHARED_LINES.split("\n") if in_lines else ())]
    try:
        return next((name for pattern in patterns for name in names if matcher.search(pattern, name)), "")
    except UnusablePattern:
        return ""
