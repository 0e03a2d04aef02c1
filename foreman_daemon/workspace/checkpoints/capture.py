"""Copies the files of a survey into a checkpoint, as far as the limits of size, number and time allow."""

import contextlib
import os
import secrets
import time

from foreman_daemon.core.settings import CheckpointSettings
from foreman_daemon.workspace.checkpoints.disk import Disk, untouched, version_of
from foreman_daemon.workspace.checkpoints.model import EVERYWHERE, Checkpoint, CheckpointKind, Version, folders_of
from foreman_daemon.workspace.checkpoints.retention import MEGABYTE
from foreman_daemon.workspace.checkpoints.shadow import Shadow
from foreman_daemon.workspace.checkpoints.survey import TOO_MANY, Priority, Survey
from foreman_daemon.workspace.git import GitError

COPY_SECONDS = 3  # What it leaves out, the next checkpoint takes.
MOST_FILES = 10_000
MOST_STAGED_BYTES = 16 * MEGABYTE
MOST_NAMED_AS_LEFT_OUT = 200  # After that, their folders stand for them.
SHARE_OF_TOTAL = 1 / 3  # So that a good tree, its wreck and the checkpoint of an undo fit together.


class Capture:
    """Hold the shadow's lock."""

    def __init__(
        self, survey: Survey, shadow: Shadow, settings: CheckpointSettings, kind: CheckpointKind, reason: str
    ) -> None:
        self._survey, self._shadow, self._disk = survey, shadow, Disk(survey.root)
        self._new = Checkpoint(secrets.token_hex(4), survey.root, time.time(), kind, reason, survey.bases)
        self._last = next(shadow.checkpoints(), None)
        self._file_limit = int(settings.max_file_mb * MEGABYTE)
        self._room = settings.max_total_mb * MEGABYTE * SHARE_OF_TOTAL
        self._deadline = float("inf") if kind is CheckpointKind.UNDO else time.monotonic() + COPY_SECONDS

    def checkpoint(self) -> Checkpoint:
        """Not yet saved. If the tree has not changed, it is the last one again."""
        new, last = self._new, self._last
        new.left_out.update(self._survey.left_out)
        for role, _, path, found in sorted(self._candidates(), key=lambda candidate: candidate[:3]):
            self._keep(path, role, found)
        with contextlib.suppress(GitError):  # The working files matter more.
            self._keep_staged()
        if (
            last
            and new.kind is not CheckpointKind.UNDO
            and last.kind is not CheckpointKind.UNDO
            and new.same_tree(last)
        ):
            last.files = new.files  # For their stamps.
            return last
        return new

    def _candidates(self) -> list[tuple[Priority, int, str, os.stat_result]]:
        candidates: list[tuple[Priority, int, str, os.stat_result]] = []
        for path, role in sorted(self._survey.paths.items(), key=lambda item: item[1]):
            if len(candidates) >= MOST_FILES:
                self._leave_out(path, role, TOO_MANY)
                continue
            try:
                if found := self._disk.stat(path):
                    candidates.append((role, found.st_size, path, found))
                elif role is Priority.URGENT:
                    self._new.files[path] = None
            except OSError:
                self._leave_out(path, role, "not readable")
        return candidates

    def _keep(self, path: str, role: Priority, found: os.stat_result) -> None:
        known = self._last.files.get(path) if self._last else None
        content_id = known.id if known and untouched(found, known) else ""
        if found.st_size > self._file_limit:
            return self._leave_out(path, role, "larger than checkpoints.max_file_mb")
        if found.st_size > self._room:
            return self._leave_out(path, role, "no room within checkpoints.max_total_mb")
        if not content_id and time.monotonic() > self._deadline:
            return self._leave_out(path, role, "no time")
        version = version_of(found, content_id, aside=role in (Priority.NAMED, Priority.IGNORED))
        if not content_id:
            try:
                content = self._disk.read(path, self._file_limit)
            except OSError:
                return self._leave_out(path, role, "not readable")
            version = version._replace(id=self._shadow.put(content))
        self._room -= found.st_size
        self._new.files[path] = version
        return None

    def _leave_out(self, path: str, role: Priority, reason: str) -> None:
        # A changed file is always named, or it would pass for one that is as it was committed.
        if role is not Priority.URGENT and len(self._new.left_out) >= MOST_NAMED_AS_LEFT_OUT:
            folders = list(folders_of(path)) or [EVERYWHERE]
            path = folders[0 if path.startswith("/") else -1]
        self._new.left_out.setdefault(path, reason)

    def _keep_staged(self) -> None:
        """A version that is only in the index outlives a reset as an object without a name, and not for long."""
        known = {version.id: version for version in self._last.staged.values()} if self._last else {}
        for folder, staged in self._survey.staged.items():
            git = self._survey.git(self._survey.bases[folder])
            unknown = {content_id for content_id, _ in staged.values()} - known.keys()
            contents = git.blobs(unknown, self._file_limit, min(self._room, MOST_STAGED_BYTES))
            for path, (content_id, mode) in staged.items():
                if content_id in known:
                    self._new.staged[path] = known[content_id]
                elif (content := contents.get(content_id)) is not None:
                    self._new.staged[path] = Version(self._shadow.put(content), mode, len(content))
