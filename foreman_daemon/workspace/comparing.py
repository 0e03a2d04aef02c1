"""How the code that a check met differs from the code in question. It blocks."""

from collections.abc import Collection
from functools import lru_cache
from itertools import islice

from foreman_daemon.core.evidence import EVERY_FILE, UNSURE, CodeVersion, Difference
from foreman_daemon.judge.readers import paths
from foreman_daemon.judge.readers.code.sameness import is_same_program
from foreman_daemon.judge.readers.disposable import is_leftover
from foreman_daemon.workspace.checkpoints.disk import Disk
from foreman_daemon.workspace.git import Git, GitError, git_dirs
from foreman_daemon.workspace.stamps import decoded
from foreman_daemon.workspace.versions import LARGEST_TEXT, between, content_id, recent_content

MOST_DIFFERENT = 2000
_ALTOGETHER: Difference = {EVERY_FILE: (UNSURE, UNSURE)}


class CodeInQuestion:
    """A working tree, or one of its commits."""

    def __init__(self, root: str, version: CodeVersion, is_checked_out: bool = True) -> None:
        self.root, self.version, self._is_checked_out = root, version, is_checked_out
        self._texts: dict[str, str | None] = {}

    def difference_from(self, then: CodeVersion) -> Difference:
        now = self.version
        if not then.is_listed:
            return {} if then.id == now.id != UNSURE else _ALTOGETHER
        try:
            committed = self._between_commits(then)
        except GitError:  # Its commit is gone, or is of a repository that is.
            return {} if then.id == now.id else _ALTOGETHER
        found = {}
        for path in {*committed, *then.files, *now.files}:
            common = (then.files.get(path) or now.files.get(path, ("", "")))[0]
            at_head = committed.get(path, (common, common))
            was = then.files[path][1] if path in then.files else at_head[0]
            present = now.files[path][1] if path in now.files else at_head[1] or self._if_ignored(path)
            if (was != present or was == UNSURE) and (any(at_head) or not self._is_beside(path, then.drafts)):
                found[path] = was, present
        return found

    def is_cosmetic(self, path: str, ids: tuple[str, str]) -> bool:
        """Whether the two differ only in line endings, or as code in comments and layout."""
        if path == EVERY_FILE or not all(ids) or UNSURE in ids:
            return False
        old, new = (self._text(path, name) for name in ids)
        return old is not None and new is not None and is_same_program(path, old, new)

    def _between_commits(self, then: CodeVersion) -> Difference:
        """A commit says nothing of a clone that lies in the tree."""
        heads, found = self.version.heads, dict[str, tuple[str, str]]()
        for folder in {*then.heads, *heads} if self._is_checked_out else heads:
            found |= _between(f"{self.root}/{folder}", folder, then.heads.get(folder, ""), heads.get(folder, ""))
        return found

    def _if_ignored(self, path: str) -> str:
        return content_id(Disk(self.root), path, self.version.heads.get("", "")) if self._is_checked_out else ""

    def _is_beside(self, path: str, drafts: Collection[str]) -> bool:
        """For a file that no commit has. Code that lies in the tree may be run, whoever wrote it."""
        is_draft = path in drafts or path in self.version.drafts
        is_run = self._is_checked_out and paths.is_code(path)
        return is_litter(path) or (is_draft and not is_run)

    def _text(self, path: str, name: str) -> str | None:
        if name not in self._texts:
            content = recent_content(name)
            folders = [folder for folder in self.version.heads if path.startswith(folder)]
            if content is None and folders:
                git = Git(f"{self.root}/{max(folders, key=len)}".rstrip("/"))
                content = git.blobs([name], LARGEST_TEXT, LARGEST_TEXT).get(name)
            self._texts[name] = None if content is None else decoded(content)
        return self._texts[name]


@lru_cache(maxsize=64)
def _between(top: str, folder: str, old: str, new: str) -> Difference:
    found = list(islice(between(git_dirs(top.rstrip("/"))[1], old, new), MOST_DIFFERENT + 1))
    return _ALTOGETHER if found[MOST_DIFFERENT:] else {folder + path: (was, now) for path, was, now in found}


def is_litter(path: str) -> bool:
    """For a file that no commit has."""
    return paths.is_scratch(path) or (is_leftover(path) and not paths.is_code(path))
