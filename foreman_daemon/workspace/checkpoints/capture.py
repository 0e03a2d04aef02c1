"""Copies the files of a survey into a checkpoint, as far as the limits of size, number and time allow."""

import contextlib
import os
import secrets
import time

from foreman_daemon.core.settings import CheckpointSettings
from foreman_daemon.judge.readers.disposable import is_cache
from foreman_daemon.workspace.checkpoints.disk import Disk, untouched, version_of
from foreman_daemon.workspace.checkpoints.model import Checkpoint, CheckpointKind, Version
from foreman_daemon.workspace.checkpoints.names import crowding, precious_among, summarised
from foreman_daemon.workspace.checkpoints.retention import MEGABYTE
from foreman_daemon.workspace.checkpoints.shadow import Shadow
from foreman_daemon.workspace.checkpoints.survey import ListedAs, Survey
from foreman_daemon.workspace.checkpoints.walking import TOO_MANY
from foreman_daemon.workspace.git import GitError

COPY_SECONDS = 3  # What it leaves out, the next checkpoint takes.
MOST_FILES = 10_000
MOST_STAGED_BYTES = 16 * MEGABYTE
MOST_NAMED_AS_LEFT_OUT = 200  # After that, patterns stand for them.
MOST_NAMED_AS_IGNORED = 500
LARGEST_PRECIOUS = 256 * 1024
BLOCK = 4096  # The least that a file costs.
SHARE_OF_TOTAL = 1 / 3  # So that a good tree, its wreck and the checkpoint of an undo fit together.


class Capture:
    """Hold the shadow's lock."""

    def __init__(
        self, survey: Survey, shadow: Shadow, settings: CheckpointSettings, kind: CheckpointKind, reason: str
    ) -> None:
        self._survey, self._shadow, self._disk = survey, shadow, Disk(survey.root)
        self._new = Checkpoint(secrets.token_hex(4), survey.root, time.time(), kind, reason, survey.bases)
        self._gaps = dict.fromkeys(survey.surplus, TOO_MANY)
        self._last = next(shadow.checkpoints(), None)
        self._file_limit = int(settings.max_file_mb * MEGABYTE)
        self._room = settings.max_total_mb * MEGABYTE * SHARE_OF_TOTAL
        self._deadline = float("inf") if kind is CheckpointKind.UNDO else time.monotonic() + COPY_SECONDS

    def checkpoint(self) -> Checkpoint:
        """Not yet saved. If the tree has not changed, it is the last one again."""
        new, last = self._new, self._last
        for path, role, found in self._candidates():
            self._keep(path, role, found)
        names = summarised(self._gaps, MOST_NAMED_AS_LEFT_OUT)
        new.left_out |= {names[path]: why for path, why in self._gaps.items()} | self._survey.left_out
        new.apart, new.submodules = self._survey.apart, self._survey.submodules
        ignored = {path for path in self._survey.passed_over if path not in new.files and not is_cache(path)}
        with contextlib.suppress(GitError):  # The working files matter more.
            self._keep_staged()
        if last and {new.kind, last.kind} <= {CheckpointKind.PROMPT, CheckpointKind.CALL} and new.same_tree(last):
            last.files, last.submodules = new.files, new.submodules  # The files for their stamps.
            new, ignored = last, ignored.union(last.ignored or ())
        new.ignored = sorted(set(summarised(ignored, MOST_NAMED_AS_IGNORED).values()))
        return new

    def _candidates(self) -> list[tuple[str, ListedAs, os.stat_result]]:
        """In the order in which they get room and time: small keys, then by role, then the small and unusual."""
        roles, crowds = self._survey.paths, crowding(self._survey.paths)
        precious = precious_among([path for path, role in roles.items() if role is not ListedAs.SPARE])

        def rank(path: str, size: int = 0) -> tuple[bool, bool, ListedAs, int, str]:
            is_key = path in precious and size <= LARGEST_PRECIOUS
            return roles[path] is not ListedAs.AT_STAKE, not is_key, roles[path], (size + BLOCK) * crowds[path], path

        candidates: list[tuple[str, ListedAs, os.stat_result]] = []
        for path in sorted(roles, key=rank):
            role = roles[path]
            if len(candidates) >= MOST_FILES:
                self._leave_out(path, role, TOO_MANY)
                continue
            try:
                if found := self._disk.stat(path):
                    candidates.append((path, role, found))
                elif role is ListedAs.CHANGED:
                    self._new.files[path] = None
            except OSError:
                self._leave_out(path, role, "not readable")
        return sorted(candidates, key=lambda candidate: rank(candidate[0], candidate[2].st_size))

    def _keep(self, path: str, role: ListedAs, found: os.stat_result) -> None:
        known = self._last.files.get(path) if self._last and role is not ListedAs.AT_STAKE else None
        content_id = known.id if known and untouched(found, known) else ""
        if found.st_size > self._file_limit:
            return self._leave_out(path, role, "larger than checkpoints.max_file_mb")
        if found.st_size > self._room:
            return self._leave_out(path, role, "no room within checkpoints.max_total_mb")
        if not content_id and time.monotonic() > self._deadline:
            return self._leave_out(path, role, "no time")
        version = version_of(found, content_id, aside=path in self._survey.aside)
        if not content_id:
            try:
                content = self._disk.read(path, self._file_limit)
            except OSError:
                return self._leave_out(path, role, "not readable")
            version = version._replace(id=self._shadow.put(content, durable=role is ListedAs.AT_STAKE))
        self._room -= found.st_size
        self._new.files[path] = version
        return None

    def _leave_out(self, path: str, role: ListedAs, reason: str) -> None:
        if role <= ListedAs.CHANGED:  # It is always named, or it would pass for one that is as it was committed.
            self._new.left_out[path] = reason
        elif role is not ListedAs.SPARE:
            self._gaps[path] = reason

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
