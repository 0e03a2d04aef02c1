"""What an undo would change inside each file, as redacted diffs of a bounded length. It changes nothing."""

import os
import stat
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass

from foreman_daemon.core.redaction import redact_lines
from foreman_daemon.judge.readers.diff import hunks_from
from foreman_daemon.workspace.changes import LARGEST_TEXT
from foreman_daemon.workspace.checkpoints.compare import Difference
from foreman_daemon.workspace.checkpoints.disk import Disk, replace_file
from foreman_daemon.workspace.checkpoints.history import USER_SECONDS
from foreman_daemon.workspace.checkpoints.undo import Undo
from foreman_daemon.workspace.git import Git, GitError
from foreman_daemon.workspace.stamps import decoded

MOST_FILES = 100
MOST_LINES = 2000  # For one file, and about as many for all of them.
MOST_LINES_AMONG_OTHERS = 200
LONGEST_LINE = 500
_OPTIONS = ("--no-index", "--no-color", "--text", "--unified=3", "--inter-hunk-context=0")


@dataclass(frozen=True, slots=True)
class Patch:
    """From the file as it is to the file as it would be."""

    path: str
    lines: tuple[str, ...] = ()  # The hunks.
    note: str = ""  # What the lines do not show.


def patches(plan: Undo) -> Iterator[Patch]:
    """For the first of the plan's files."""
    room = MOST_LINES
    with tempfile.TemporaryDirectory(prefix="foreman-undo-") as scratch:
        for path in list(plan.acts)[:MOST_FILES]:
            if room <= 0:
                return
            try:
                lines, notes = _compared(plan, path, scratch)
            except (OSError, GitError) as error:
                lines, notes = [], [f"not shown: {error}"]
            most = MOST_LINES if len(plan.acts) == 1 else MOST_LINES_AMONG_OTHERS
            if len(lines) > most:
                notes.append(f"{len(lines) - most:,} more lines are not shown")
            shown = tuple(line[:LONGEST_LINE] + " [... cut]" * (len(line) > LONGEST_LINE) for line in lines[:most])
            room -= len(shown)
            yield Patch(path, shown, "; ".join(notes))


def _compared(plan: Undo, path: str, scratch: str) -> tuple[list[str], list[str]]:
    disk, write = Disk(plan.choice.checkpoint.root), plan.writes.get(path)
    found, notes = disk.stat(path), []
    if found and write and write.then:
        known = 0o170000 | (0o7777 if write.base is None else stat.S_IXUSR)
        if (found.st_mode ^ write.then.mode) & known:
            notes.append(f"{stat.filemode(found.st_mode)} becomes {stat.filemode(write.then.mode)}")
    contents = disk.read(path, LARGEST_TEXT) if found else b"", _then(plan, write) if write else b""
    now, then = map(decoded, contents)
    if contents[0] == contents[1]:
        return [], notes or ["an empty file"]
    if now is None or then is None:
        return [], [*notes, f"binary: {len(contents[0]):,} bytes become {len(contents[1]):,}"]
    if now == then:
        return [], [*notes, "only the line endings or the encoding differ"]
    for name, text in (("now", now), ("then", then)):
        replace_file(os.path.join(scratch, name), text.encode())
    # git and not difflib, which can take minutes over a file of repeated lines.
    output = Git(scratch, USER_SECONDS).run("diff", *_OPTIONS, "now", "then", ok=(0, 1)).decode(errors="replace")
    hunks = output[output.find("\n@@") + 1 :].split("\n")[:-1]
    return list(hunks_from(hunks, redact_lines(now), redact_lines(then))), notes


def _then(plan: Undo, write: Difference) -> bytes:
    assert write.then
    if write.base is None:
        content = plan.history.shadow.get(write.then.id) if write.then.size <= LARGEST_TEXT else None
    else:
        git = Git("/", USER_SECONDS, plan.choice.checkpoint.bases[write.base].git_dir)
        content = git.blobs([write.then.id], LARGEST_TEXT, LARGEST_TEXT).get(write.then.id)
    if content is None:
        raise OSError("the checkpoint's version is too large")
    return content
