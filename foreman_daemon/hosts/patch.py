"""Reads the patches of Codex's `apply_patch`."""

import posixpath
import re
from collections.abc import Iterator

from foreman_daemon.core.events import Edit, FileChange

_FILE = re.compile(r"^[ \t]*\*\*\* (Add|Update|Delete) File: (.*)\n?", re.MULTILINE)
_MOVE = "*** Move to: "
_OPENING = re.compile(
    r"""(?:cd\s+(?P<folder>[\w./@+-]+|'[^']*'|"[^"$`]*")\s*&&\s*)?"""
    r"""apply_?patch\s*<<-?\s*(?P<quote>['"]?)(?P<end>\w+)(?P=quote)\s*"""
)


def read_patch(patch: str, folder: str = "") -> Edit | None:
    """None when it names no file."""
    _, *parts = _FILE.split(patch.replace("\r\n", "\n"))
    sections = zip(parts[::3], parts[1::3], parts[2::3], strict=True)
    changes = tuple(_change(verb, path, body.split("\n"), folder) for verb, path, body in sections)
    return Edit(changes) if changes else None


def read_heredoc_patch(command: str) -> Edit | None:
    """The patch in a command that is `[cd DIR &&] apply_patch <<EOF` and nothing else, which Codex applies itself."""
    first, _, rest = command.strip().partition("\n")
    if not (opening := _OPENING.fullmatch(first)):
        return None
    patch, closed, after = rest.partition(f"\n{opening['end']}")
    expands = not opening["quote"] and ("$(" in patch or "`" in patch)
    return read_patch(patch, (opening["folder"] or "").strip("'\"")) if closed and not after and not expands else None


def _change(verb: str, path: str, lines: list[str], folder: str) -> FileChange:
    path = posixpath.join(folder, path.strip())
    if verb == "Delete":
        return FileChange(path, deleted=True)
    if verb == "Add":
        return FileChange(path, "".join(f"{line[1:]}\n" for line in lines if line.startswith("+")))
    moved_to = posixpath.join(folder, lines[0].removeprefix(_MOVE).strip()) if lines[0].startswith(_MOVE) else None
    return FileChange(path, replacements=tuple(_hunks(lines)), moved_to=moved_to)


def _hunks(lines: list[str]) -> Iterator[tuple[str, str]]:
    """The text of each hunk before and after, with its context."""
    old: list[str] = []
    new: list[str] = []
    for line in [*lines, "@@"]:
        if line.startswith(("@@", "***")):
            if old != new:
                yield "\n".join(old).strip("\n"), "\n".join(new).strip("\n")
            old, new = [], []
            continue
        if not line.startswith("+"):
            old.append(line[1:])
        if not line.startswith("-"):
            new.append(line[1:])
