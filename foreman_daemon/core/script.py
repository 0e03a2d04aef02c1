"""A shell command, as the simple commands that it would run."""

import posixpath
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache

# Homebrew and MacPorts install GNU's tools with a `g` in front.
_GNU_TOOLS = (
    "awk|cat|chgrp|chmod|chown|cp|cut|dd|echo|env|find|[ef]?grep|head|install|kill|ln|ls|make|mkdir|mktemp|mv|nice|"
    "nohup|printf|readlink|realpath|rm|sed|shred|sort|stdbuf|tail|tar|tee|time|timeout|touch|tr|truncate|unlink|xargs"
)
_CAPITALISED = ("R", "Rscript", "Xvfb")


class Word(str):
    """One argument. A part that we cannot work out keeps its spelling, such as `$name`."""

    known: bool = True
    pattern: str = ""  # As a glob, when the shell would expand wildcards in it.
    source: "Command | None" = None  # It stands for each line that this command prints.
    if_unset: "Word | None" = None  # What is left of it when the variables that nothing sets are empty.
    marked: str = ""  # The reader's own spelling, when that differs.


@dataclass(frozen=True, slots=True)
class Redirect:
    target: Word
    appends: bool = False
    takes_output: bool = True  # Unlike `2>`.


@dataclass(frozen=True, slots=True)
class Command:
    argv: tuple[Word, ...]  # Unquoted, with known variables filled in and wrappers (sudo, env, uv run) removed.
    cwd: str | None  # None after a `cd` that we could not follow.
    assignments: Mapping[str, str] = field(default_factory=dict)
    stdin: str | None = None  # A here-document, a here-string, or what `echo` pipes into it.
    writes: tuple[str, ...] = ()  # Absolute paths that it is seen to write: redirections, `tee`, `sed -i`, `cp`.
    piped: bool = False  # Its output goes into another command, which hides its status.
    background: bool = False
    in_final_chain: bool = False  # Only `&&` leads from it to the end of the script, which fails if it does.
    wrappers: tuple[str, ...] = ()  # The words that were removed from the front of `argv`.
    redirects: tuple[Redirect, ...] = ()  # The files that its output goes to.
    silenced: bool = False  # Its output or its errors go to /dev/null.
    remote: bool = False  # It runs in a container or on another machine, so its paths are not ours.
    cwd_if_missing: str | None = None  # Where it runs when `cwd` does not exist, after a `cd` that nothing checks.
    feed: "Command | None" = field(default=None, repr=False, compare=False)  # The command that is piped into it.

    @property
    def program(self) -> str:
        return program_name(self.argv[0]) if self.argv else ""

    def path(self, word: str) -> str | None:
        """The absolute path that an argument names on this machine, if we can tell."""
        if self.remote or not word or not getattr(word, "known", True):
            return None
        return absolute(self.cwd or "/", word) if self.cwd or word.startswith("/") else None


@dataclass(frozen=True, slots=True)
class Script:
    commands: tuple[Command, ...] = ()  # In running order, including those inside `sh -c` and `$(...)`.
    read_only: bool = False  # Plainly changes nothing.
    problem: str = ""  # Why it could not be read whole.
    unread: str = ""  # A part that was not read, and that may destroy something.


def program_name(word: str) -> str:
    """Without its folder, and by its usual name: on macOS, `RM` and `grm` are both `rm`."""
    return _usual_name(word[-300:])


@lru_cache(maxsize=512)
def _usual_name(word: str) -> str:
    folder, _, name = word.rpartition("/")
    if name in _CAPITALISED or (folder and not folder.lower().endswith(("bin", "/cmd"))):
        return name
    name = name.lower().removeprefix("=").removesuffix(".exe")  # To zsh, `=rm` is the path of `rm`.
    return name[1:] if re.fullmatch(f"g(?:{_GNU_TOOLS})", name) else name


def absolute(cwd: str, path: str) -> str:
    return "/" + posixpath.normpath(posixpath.join(cwd, path)).lstrip("/")


def within(path: str, folder: str) -> bool:
    """Is `path` this folder, or below it? Both are absolute and normal."""
    return path == folder or path.startswith(folder.rstrip("/") + "/")


def is_below(path: str, folder: str) -> bool:
    """The same for paths from the top of a tree, whose own folder is empty."""
    return not folder or within(path, folder)
