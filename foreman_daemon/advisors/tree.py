"""Evidence from the working tree. It blocks, so it is read in a thread. Nothing here has been cleaned of secrets."""

import difflib
import os
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from foreman_daemon.advisors.secrets import WITHHELD, suggests_secrets
from foreman_daemon.core.changes import Change, Changes
from foreman_daemon.workspace.git import Git, Status

MOST_FILES = 150
MOST_NAMES = 300
MOST_LINES_MATCHED = 1500  # Matching lines takes quadratic time, so beyond this only lines that came or went are shown.
READ_LIMIT = 2**20
CONTEXT_LINES = 2
GIT_SECONDS = 5


class Tree:
    """What differs in the repository at `root`. `changes` are those since the job began, where they are known."""

    def __init__(self, root: str, changes: Changes | None) -> None:
        self._root, self._changes, self._git = root, changes, Git(root, GIT_SECONDS)
        self.since_prompt = changes is not None

    @cached_property
    def _status(self) -> Status:
        return self._git.status()

    def status(self) -> list[str]:
        """Ordered so that, if the list is cut, what this job changed is kept."""
        of_job = {change.path: change.status for change in self._changes.files} if self._changes else {}
        letters = dict.fromkeys(self._status.untracked, "??")
        letters |= {entry.path: (entry.staged + entry.unstaged).replace(".", " ") for entry in self._status.changed}
        note = " (not changed by this job)" if self._changes and self._changes.complete else ""
        lines = [f"{state} {path}{note}" for path, state in letters.items() if path not in of_job]
        lines += [f"{letters.get(path) or state + ':'} {path}" for path, state in of_job.items()]
        return _last(lines, MOST_NAMES) or ["(clean)"]

    def diff(self, with_untracked: bool) -> list[str]:
        """One text for each file."""
        if self._changes is None:
            return _last(self._diff_from_head(), MOST_FILES) or ["(no changes)"]
        left_out = set() if with_untracked else set(self._status.untracked)
        files = [change for change in self._changes.files if change.path not in left_out]
        texts = [_diff(change) for change in files[:MOST_FILES]]
        if len(files) > MOST_FILES or not self._changes.complete:
            texts.append("[... more files cut ...]")
        return texts or ["(no changes)"]

    def untracked(self, most: int) -> list[str]:
        """The text of the first few untracked files, beginning with those of this job."""
        of_job = {change.path for change in self._changes.files} if self._changes else set()
        found: list[str] = []
        for path in sorted(self._status.untracked, key=lambda path: path not in of_job)[:MOST_NAMES]:
            if len(found) < most and not suggests_secrets(path) and (text := read_inside(self._root, path)):
                found.append(f"{path}:\n{text}")
        return found

    def _diff_from_head(self) -> list[str]:
        paths = [entry.path for entry in self._status.changed][:MOST_FILES]
        withheld = [f"{path}: {WITHHELD}" for path in paths if suggests_secrets(path)]
        shown = [path for path in paths if not suggests_secrets(path)]
        output = self._git.run("diff", self._status.head or "--cached", "--", *shown) if shown else b""
        return withheld + ("\n" + output.decode(errors="replace")).split("\ndiff --git ")[1:]


def read_inside(root: str, name: str) -> str:
    """The text of a regular file. Empty for a binary one, and for a link, which could lead out of the repository."""
    path = Path(root, name)
    try:
        if os.path.realpath(path) != str(path) or not path.is_file():
            return ""
        with path.open("rb") as file:
            content = file.read(READ_LIMIT)
    except OSError:
        return ""
    return "" if b"\0" in content else content.decode("utf-8-sig", "replace").replace("\r\n", "\n").strip()


def _diff(change: Change) -> str:
    title = f"{change.status}: {change.path}"
    if suggests_secrets(change.path):
        return f"{title} {WITHHELD}"
    if (change.before is None and change.status != "added") or (change.after is None and change.status != "deleted"):
        return f"{title} (binary or too large to show)"
    old, new = (change.before or "").splitlines(), (change.after or "").splitlines()
    start = max(0, _shared(old, new) - CONTEXT_LINES)
    old, new = old[start:], new[start:]
    end = max(0, _shared(old[::-1], new[::-1]) - CONTEXT_LINES)
    old, new = old[: len(old) - end], new[: len(new) - end]
    if max(len(old), len(new)) > MOST_LINES_MATCHED:
        return "\n".join([title, *_unmatched(old, new, "-"), *_unmatched(new, old, "+")])
    lines = list(difflib.unified_diff(old, new, n=CONTEXT_LINES, lineterm=""))[2:]
    return "\n".join([title, *("@@" if line.startswith("@@") else line for line in lines)])


def _unmatched(lines: Sequence[str], others: Sequence[str], sign: str) -> list[str]:
    known = set(others)
    return [sign + line for line in lines if line not in known]


def _shared(old: Sequence[str], new: Sequence[str]) -> int:
    pairs = enumerate(zip(old, new, strict=False))
    return next((index for index, (one, other) in pairs if one != other), min(len(old), len(new)))


def _last(lines: list[str], most: int) -> list[str]:
    return lines if len(lines) <= most else [f"[... {len(lines) - most} more cut ...]", *lines[-most:]]
