"""The paths that a command's arguments stand for."""

import fnmatch
import glob
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from foreman_daemon.core.script import Command, Word, absolute
from foreman_daemon.core.stakes import PathSelection
from foreman_daemon.judge.readers.git.calls import read_git
from foreman_daemon.judge.readers.shell.limits import TooComplex
from foreman_daemon.judge.readers.shell.options import read_options

_PASS_THROUGH = ("sort", "uniq", "head", "tail", "tr", "cut", "awk", "tee")
_GREPS = ("grep", "egrep", "fgrep")
_GREP_OPTIONS = "-e -m --include --exclude --exclude-dir"
LONGEST_PIPE = 32


def selections(command: Command, words: Iterable[Word]) -> tuple[PathSelection, ...]:
    return tuple(dict.fromkeys(selection for word in words for selection in _selected(command, word)))


def _selected(command: Command, word: Word) -> Iterator[PathSelection]:
    if word.source:
        yield from _printed_by(word.source)
        return
    if word.if_unset is not None:
        word = word.if_unset
    if command.path(word) is None:
        return
    yield _named(command.cwd or "/", word)
    if command.cwd and command.cwd_if_missing and not word.startswith("/"):
        yield replace(_named(command.cwd_if_missing, word), unless_exists=command.cwd)


def _named(cwd: str, word: Word) -> PathSelection:
    slash = "/" if word.endswith(("/", "/.")) else ""  # With it, a link to a folder is followed.
    if word.pattern:
        return PathSelection("glob", absolute(glob.escape(cwd), word.pattern) + slash)
    return PathSelection("path", absolute(cwd, word) + slash)


def _printed_by(last: Command) -> Iterator[PathSelection]:
    """The paths that a listing prints, through the filters that follow it."""
    filters: list[tuple[str, bool]] = []
    source: Command | None = last
    for _ in range(LONGEST_PIPE):
        if source is None:
            return
        if source.program in _GREPS and source.feed:
            filters.append(grep_filter(source))
        elif source.program not in _PASS_THROUGH:
            yield from (replace(found, filters=(*found.filters, *filters)) for found in listed_by(source))
            return
        source = source.feed
    raise TooComplex


def grep_filter(command: Command) -> tuple[str, bool]:
    """Its regex in Python's syntax, and whether a match is kept."""
    options = read_options(command.argv[1:], _GREP_OPTIONS)
    patterns: list[str] = [*(options.values("-e") or options.operands[:1])]
    if options.has("-F") or command.program == "fgrep":
        patterns = [re.escape(pattern) for pattern in patterns]
    elif not (options.has("-E -P --extended-regexp --perl-regexp") or command.program in ("egrep", "rg")):
        patterns = [basic_regex(each, escaped="|()+?{}") for each in patterns]
    either = re.sub(r"\\[<>]", r"\\b", "|".join(patterns))
    either = rf"\b(?:{either})\b" if options.has("-w") else either
    return "(?i)" * options.has("-i") + (f"^(?:{either})$" if options.has("-x") else either), not options.has("-v")


def basic_regex(pattern: str, escaped: str) -> str:
    """In Python's syntax, from one in which the characters in `escaped` are special only after a backslash."""
    return re.sub(rf"(\\?)([{re.escape(escaped)}])", lambda found: found[2] if found[1] else "\\" + found[2], pattern)


def _searched(command: Command) -> Iterator[PathSelection]:
    """The files that `grep -l` or `grep -L` names."""
    options = read_options(command.argv[1:], _GREP_OPTIONS)
    lacking = options.has("-L --files-without-match")
    if not (lacking or options.has("-l --files-with-matches")) or options.has("-v -f"):
        return
    filters = [(f"/{fnmatch.translate(name)}", False) for name in options.values("--exclude")]
    filters += [(f"/{re.escape(name.strip('./'))}/", False) for name in options.values("--exclude-dir")]
    if included := options.values("--include"):
        filters.append(("|".join(f"/{fnmatch.translate(name)}" for name in included), True))
    for found in selections(command, options.operands[not options.has("-e") :] or [Word(".")]):
        yield replace(found, filters=(*found.filters, *filters), holding=(grep_filter(command)[0], not lacking))


def listed_by(command: Command) -> Iterator[PathSelection]:
    if command.remote or command.cwd is None:
        return
    if command.program == "find":
        words = [word if word.if_unset is None else word.if_unset for word in command.argv[1:]]
        yield PathSelection("find", command.cwd, tuple(filter(None, words)))
    elif command.program in _GREPS:
        yield from _searched(command)
    elif command.program == "ls":
        options = read_options(command.argv[1:])
        everything = [PathSelection("glob", f"{glob.escape(command.cwd)}/{name}") for name in ("*", ".*")]
        literal = [word for word in options.operands if word.pattern or options.has("-d")]
        yield from selections(command, literal) if options.operands else everything[: 1 + options.has("-a -A")]
    elif git := read_git(command):
        verb, options = git.verb, git.options
        paths = tuple(options.operands[options.dashes or 0 :] if verb != "diff" or options.dashes is not None else ())
        if verb == "status":
            yield from (PathSelection("changed", command.cwd, paths), PathSelection("untracked", command.cwd, paths))
        elif verb == "diff" or (verb == "ls-files" and options.has("-m --modified")):
            if options.values("--diff-filter") not in (["U"], ["D"]):
                yield PathSelection("changed", command.cwd, paths)
        elif verb == "ls-files" and options.has("-o --others"):
            if not options.has("-i --ignored"):
                yield PathSelection("untracked", command.cwd, paths or (".",))
            if options.has("-i --ignored") or not options.has("--exclude-standard"):
                yield PathSelection("ignored", command.cwd, paths or (".",))
        elif verb == "ls-files" and not options.has("-d --deleted"):
            yield PathSelection("tracked", command.cwd, paths or (".",))
