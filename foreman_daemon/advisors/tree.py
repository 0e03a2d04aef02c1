"""Evidence from the working tree. It blocks, so it is read in a thread. Its reader has to redact it."""

import os
from dataclasses import replace
from functools import cache
from itertools import islice
from pathlib import Path

from foreman_daemon.core.case import Place
from foreman_daemon.core.changes import Changes
from foreman_daemon.core.secret_files import suggests_secrets
from foreman_daemon.core.session import UserJob
from foreman_daemon.judge.readers.diff import file_diff
from foreman_daemon.workspace.changes import changes_since
from foreman_daemon.workspace.stamps import decoded

MOST_FILES = 150
MOST_NAMES = 300
READ_LIMIT = 2**20
UNTRACKED = "??"


class TreeExcerpts:
    """What differs in the working tree. Each thing is read when it is first asked for."""

    def __init__(self, job: UserJob, place: Place, changes: Changes | None) -> None:
        """`changes` spares a second look, where they have been gathered already."""
        self._job, self._place, self._gathered = job, place, changes
        # Not `cached_property`: before Python 3.12 all instances share its lock, so sessions would wait for each other.
        self._changes = cache(self._read_changes)

    def _read_changes(self) -> Changes:
        """The latest last, since a list that is cut keeps its end."""
        changes = self._gathered or changes_since(self._job, self._place) or Changes(complete=False)
        return replace(changes, files=tuple(sorted(changes.files, key=lambda change: change.changed_at)))

    def status(self) -> list[str]:
        """Ordered so that, if the list is cut, what this job changed is kept."""
        of_job = {change.path: change.status for change in self._changes().files}
        note = " (not changed by this job)" if self._changes().complete else ""
        lines = [f"{letters} {path}{note}" for path, letters in self._changes().letters.items() if path not in of_job]
        lines += [f"{self._changes().letters.get(path) or status + ':'} {path}" for path, status in of_job.items()]
        dropped = [f"[... {len(lines) - MOST_NAMES} more cut ...]"] if len(lines) > MOST_NAMES else []
        return [*dropped, *lines[-MOST_NAMES:]] or ["(clean)"]

    def diff(self, with_untracked: bool) -> list[str]:
        """One text for each file that has changed since the job began: staged, committed or neither."""
        files = [
            one for one in self._changes().files if with_untracked or self._changes().letters.get(one.path) != UNTRACKED
        ]
        texts = [file_diff(change) for change in files[-MOST_FILES:]]
        if len(files) > MOST_FILES or not self._changes().complete:
            texts.append("[... more may have changed ...]")
        return texts or ["(no changes)"]

    def untracked(self, most: int) -> list[str]:
        """The text of the first few untracked files, beginning with those of this job."""
        of_job = {change.path for change in self._changes().files}
        paths = [
            path
            for path, letters in self._changes().letters.items()
            if letters == UNTRACKED and not suggests_secrets(path)
        ]
        paths.sort(key=lambda path: path not in of_job)
        texts = ((path, read_inside(self._place.root or "", path)) for path in paths[:MOST_NAMES])
        return list(islice((f"{path}:\n{text}" for path, text in texts if text), most))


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
    return (decoded(content) or "").strip()
