"""Which contents of which repositories' settings the user has trusted: a small file in the data directory for each."""

import codecs
import hashlib
import os
from pathlib import Path

from foreman_daemon.core.text import digest
from foreman_daemon.workspace.git import git_dirs


class Trust:
    def __init__(self, data_dir: str, root: str) -> None:
        self._folder, self._repository = f"{data_dir}/trusted", _repository_of(root)

    def covers(self, content: bytes) -> bool:
        return os.path.exists(self._record(content))

    def grant(self, content: bytes) -> None:
        os.makedirs(self._folder, 0o700, exist_ok=True)
        Path(self._record(content)).write_bytes(os.fsencode(self._repository) + b"\n")

    def revoke(self) -> bool:
        """Of every content. Returns whether any was trusted."""
        records = list(Path(self._folder).glob(f"{digest(self._repository)}-*"))
        for record in records:
            record.unlink(missing_ok=True)
        return bool(records)

    def _record(self, content: bytes) -> str:
        as_read = content.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n")
        return f"{self._folder}/{digest(self._repository)}-{hashlib.sha256(as_read).hexdigest()}"


def _repository_of(root: str) -> str:
    """Any folder can claim to be a worktree of a trusted repository, so that repository has to say so too."""
    link = f"{root}/.git"
    try:
        own, common = git_dirs(root)
        back = os.fsdecode(Path(own, "gitdir").read_bytes()).rstrip("\r\n") if own != common else ""
        is_linked = back and os.path.dirname(own) == f"{common}/worktrees"
        return common if is_linked and os.path.realpath(os.path.join(own, back)) == link else link
    except (OSError, ValueError):
        return link
