"""The files that adding and committing would take, and the secrets in them."""

import os
from collections.abc import Iterator, Sequence
from itertools import islice

from foreman_daemon.core.case import View
from foreman_daemon.core.ownership import OwnerQuestion
from foreman_daemon.core.redaction import redact
from foreman_daemon.core.secret_files import suggests_secrets
from foreman_daemon.core.staged_files import StagedFile, StagingStep, WrittenSecret
from foreman_daemon.core.stakes import LossKind, Owner, Write
from foreman_daemon.judge.guard.commits import copies_of_secrets, is_among, new_secrets
from foreman_daemon.judge.readers.disposable import is_scratch
from foreman_daemon.workspace.git import Git, find_root, git_dirs
from foreman_daemon.workspace.stakes.files import Files
from foreman_daemon.workspace.stakes.repository import Repository
from foreman_daemon.workspace.stakes.search import Search
from foreman_daemon.workspace.stamps import landing, read_start, resolved

LONGEST_TEXT, MOST_TEXT = 2**20, 2**24  # Of one file, and of all that a call takes.
_UNDER_WAY = ("MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "SQUASH_MSG", "rebase-merge", "rebase-apply")
_Found = list[tuple[StagedFile, OwnerQuestion]]


def staged_by(view: View, steps: Sequence[StagingStep]) -> tuple[list[tuple[StagingStep, _Found]], bool]:
    """Each step's files, with the question of whose they are. And `Staging.takes_all`."""
    files, found, takes_all, left = Files(view, Search(view)), [], False, MOST_TEXT
    for step in steps:
        if not (os.path.isdir(step.work.cwd) and (root := find_root(resolved(step.work.cwd)))):
            continue
        repository, staged = files.repository_at(root), []
        ignored = [
            each for each in files.deleted(step.work, files.paths(step.forced)) if each.loss.kind is LossKind.IGNORED
        ]
        # A plain commit takes the staged text, whatever the file holds by now.
        restaged = {entry.path: entry.index_id for entry in repository.status().changed if entry.unstaged != "."}
        for loss, question in (*ignored, *files.discarded(step.work)):
            blob = "" if step.work.unstaged else restaged.get(repository.relative(loss.path), "")
            text = _text_of(repository, loss.path, blob) if step.does in ("add", "commit") and left > 0 else ""
            left -= len(text)
            secret, is_ignored = _secret_in(text, repository, loss.path, loss.tracked), loss.kind is LossKind.IGNORED
            staged.append(
                (StagedFile(step.work, loss.path, Owner.USER, loss.changed_at, False, is_ignored, secret), question)
            )
        found.append((step, staged))
        own = git_dirs(root)[0]
        takes_all |= not repository.status().head or any(os.path.exists(f"{own}/{name}") for name in _UNDER_WAY)
    return found, takes_all


def _text_of(repository: Repository, path: str, blob: str) -> str:
    if blob:
        return b"".join(repository.git.blobs([blob], LONGEST_TEXT, LONGEST_TEXT).values()).decode(errors="replace")
    return read_start(path, LONGEST_TEXT) or ""


def _secret_in(text: str, repository: Repository, path: str, tracked: bool) -> str:
    if any(new_secrets(text, "")):
        committed = repository.git.text("cat-file", "blob", f"HEAD:{repository.relative(path)}", ok=(0, 128))
        return next((f"the {kind} on line {number}" for kind, number, _ in new_secrets(text, committed)), "")
    is_settings = "/.env" in path and suggests_secrets(path) and not tracked
    return "a password or a key" if is_settings and redact(text) != text else ""


def copied_secrets(view: View) -> Iterator[WrittenSecret]:
    """Only out of a file that git would not have seen anyway."""
    for copy in copies_of_secrets(view):
        for kind, _, line in islice(new_secrets(read_start(copy.source, LONGEST_TEXT) or "", ""), 1):
            if not _is_seen_by_git(copy.source):
                yield WrittenSecret(copy, landing(copy), kind, line)


def _is_seen_by_git(path: str) -> bool:
    root = find_root(os.path.dirname(path))
    return root not in (None, "/") and not Git(str(root)).run("check-ignore", "--", path, ok=(0, 1))


def unignored(view: View, secrets: Sequence[WrittenSecret]) -> Iterator[WrittenSecret]:
    """Those that are new to a file in a repository that does not ignore it."""
    for secret in secrets:
        path = landing(Write("", secret.path))
        if "/.git/" in path or is_scratch(path, view.place, view.variables):
            continue
        if not is_among(secret.line, read_start(path, LONGEST_TEXT) or "") and _is_seen_by_git(path):
            yield secret._replace(path=path)
