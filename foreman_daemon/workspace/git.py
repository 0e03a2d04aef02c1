"""The only place that runs git. `Git` blocks: call it from a thread.

Even a reading command runs programs that `.git/config` names, and an agent can write that file. So monitors, hooks,
filters, diff drivers, signature checks and transports are all switched off, and the index is never refreshed.
"""

import contextlib
import io
import os
import re
import shutil
import signal
import subprocess
import time
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from foreman_daemon.core.errors import Unavailable
from foreman_daemon.core.script import within
from foreman_daemon.workspace.stamps import read_start

TIMEOUT_SECONDS = 10
ABSENT = "000000"  # The mode of a path that is not there.

_SETTINGS = (
    "core.fsmonitor=",  # Not `false`, which a git before 2.36 takes for the name of a program.
    "core.hooksPath=/dev/null",
    "core.alternateRefsCommand=true",
    "diff.autoRefreshIndex=false",
    "log.showSignature=false",
    "status.submoduleSummary=false",
    "submodule.recurse=false",
    "color.ui=false",
    "core.quotePath=false",
    "gc.auto=0",
)
_VARIABLES = {
    "GIT_ALLOW_PROTOCOL": "none",  # In a partial clone, a read can start a fetch.
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_TERMINAL_PROMPT": "0",
    "LC_ALL": "C",
    "FOREMAN_BLANK": "",
}
_DIFFING = ("diff", "diff-files", "diff-index", "diff-tree", "log", "show")
_NO_DRIVERS = ("--no-ext-diff", "--no-textconv", "--ignore-submodules=all")
# These never read a working file's content, so they need not wait for the names of the filters.
_UNFILTERED = (
    "check-ignore",
    "config",
    "diff-tree",
    "for-each-ref",
    "ls-tree",
    "merge-base",
    "rev-list",
    "rev-parse",
    "patch-id",
    "symbolic-ref",
    "remote",
    "cat-file",
)
# git exports these to its hooks. They would lead any git that a hook starts, in any folder, to that repository.
_REPOSITORY_VARIABLES = re.compile(
    "GIT_(DIR|COMMON_DIR|(IMPLICIT_)?WORK_TREE|INDEX_FILE|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|CONFIG|NAMESPACE"
    "|GRAFT_FILE|SHALLOW_FILE|NO_REPLACE_OBJECTS|REPLACE_REF_BASE|(INTERNAL_SUPER_)?PREFIX|QUARANTINE_PATH)"
)
_supervised_folders: set[str] = set()  # Of those on PATH.


class GitError(Unavailable):
    """git is missing, failed or took too long."""


class GitTimeout(GitError):
    pass


def without_repository(variables: Mapping[str, str]) -> dict[str, str]:
    """The environment for any program that we start."""
    return {name: value for name, value in variables.items() if not _REPOSITORY_VARIABLES.fullmatch(name)}


def find_root(cwd: str) -> str | None:
    """The top of the working tree around `cwd`. It starts no process, so it may run on every call."""
    while not os.path.lexists(os.path.join(cwd, ".git")):
        cwd, name = os.path.split(cwd)
        if not name:
            return None
    return cwd


def git_dirs(root: str) -> tuple[str, str]:
    """The folder with this tree's index, and the one with its commits. They differ in a linked worktree."""
    own = _follow(root, ".git", "gitdir: ") or os.path.join(root, ".git")
    return own, _follow(own, "commondir") or own


def repository_of(root: str) -> str:
    """The same for all worktrees of one repository. A folder outside git stands for itself."""
    return git_dirs(root)[1] if os.path.lexists(f"{root}/.git") else root


def surviving_tree(root: str, repository: str) -> str:
    """A worktree is often removed after its push. Then the main one stands in."""
    return root if os.path.isdir(root) else repository.removesuffix("/.git")


def is_linked_worktree(root: str) -> bool:
    own, common = git_dirs(root)
    return own != common


def is_submodule(root: str, of: str) -> bool:
    """At any depth. git keeps a submodule's repository inside that of its superproject."""
    return within(root, of) and within(git_dirs(root)[0], f"{git_dirs(of)[0]}/modules")


def roots_around(path: str) -> list[str]:
    """The top of each tree that holds the path, the innermost first. A worktree is no part of the tree around it."""
    root = find_root(path)
    if root is None:
        return []
    return [root] if root == "/" or is_linked_worktree(root) else [root, *roots_around(os.path.dirname(root))]


def branch_at(root: str) -> str:
    """The one that is checked out, or empty. It starts no process."""
    head = read_start(f"{git_dirs(root)[0]}/HEAD", 1000) or ""
    return head.strip().partition("refs/heads/")[2]


def _follow(folder: str, name: str, label: str = "") -> str:
    pointer = os.path.join(folder, name)
    if not os.path.isfile(pointer):
        return ""
    with open(pointer, "rb") as file:
        target = os.fsdecode(file.read(4096).partition(b"\0")[0]).removeprefix(label).rstrip("\r\n")
    return os.path.realpath(os.path.join(folder, target))


@dataclass(frozen=True, slots=True)
class StatusEntry:
    """A tracked path that differs from HEAD. The letters are those of `git status --short`, with `.` for unchanged."""

    path: str
    staged: str
    unstaged: str
    index_mode: str = ABSENT
    index_id: str = ""  # Empty in a merge conflict.


@dataclass(frozen=True, slots=True)
class GitStatus:
    """Paths are relative to the root. A rename is a deletion and an addition. Submodules are not looked into."""

    head: str  # Empty before the first commit.
    branch: str  # Empty when HEAD is detached.
    changed: tuple[StatusEntry, ...]
    untracked: tuple[str, ...]  # Each file by name. A nested repository is one name that ends in a slash.
    ignored: tuple[str, ...]  # A folder that a pattern matches is one name that ends in a slash.

    def letters(self) -> dict[str, str]:
        tracked = {entry.path: (entry.staged + entry.unstaged).replace(".", " ") for entry in self.changed}
        return dict.fromkeys(self.untracked, "??") | tracked


class Git:
    """The repository at `root`, for one short task: `timeout` counts from now and covers all of its commands."""

    def __init__(self, root: str, timeout: float = TIMEOUT_SECONDS, git_dir: str = "") -> None:
        self.root, self._deadline = root, time.monotonic() + timeout
        # Naming both keeps `core.worktree` from moving the tree, and a broken `.git` from leading to a parent's.
        self._place = {"GIT_DIR": git_dir or os.path.join(root, ".git"), "GIT_WORK_TREE": root}
        self._drivers: set[str] | None = None

    def run(self, command: str, *arguments: str, stdin: bytes = b"", ok: Collection[int] = (0,)) -> bytes:
        """The output of a reading command, run at the root. Pathspecs are literal. An exit code outside `ok` raises."""
        options = [] if command in _UNFILTERED else [*self._without_filters]
        if command != "check-ignore":  # It refuses the option.
            options.append("--literal-pathspecs")
        words = [command, *(_NO_DRIVERS if command in _DIFFING else ()), *arguments]
        return _execute(self.root, options, words, self._place, stdin, self._deadline, ok)

    def text(self, command: str, *arguments: str, ok: Collection[int] = (0,)) -> str:
        """Like `run`, decoded as file names are, without the last newline."""
        return os.fsdecode(self.run(command, *arguments, ok=ok)).removesuffix("\n")

    def names(self, command: str, *arguments: str) -> list[str]:
        """The fields that the command prints with `-z`."""
        return self.text(command, "-z", *arguments).split("\0")[:-1]

    def commit(self, revision: str) -> str:
        """Empty if there is no such commit."""
        return self.text("rev-parse", "-q", "--verify", "--end-of-options", f"{revision}^{{commit}}", ok=(0, 1, 128))

    def status(self, paths: Sequence[str] = (), *, ignored: bool = False) -> GitStatus:
        """What differs from HEAD: everywhere, or at and below `paths`."""
        options = ["--porcelain=v2", "--branch", "--no-ahead-behind", "--no-renames", "--ignore-submodules=all"]
        options += ["--untracked-files=all", "--ignored=matching" if ignored else "--ignored=no"]
        return _read_status(self.names("status", *options, "--", *paths))

    def blobs(self, ids: Iterable[str], most_each: float, most_in_all: float) -> dict[str, bytes]:
        """The content of those objects that the repository has and that fit, in order, within the limits in bytes."""
        sizes = {}
        for content_id, *_, size in map(bytes.split, self._cat("--batch-check", map(str.encode, ids)).splitlines()):
            if size.isdigit() and int(size) <= min(most_each, most_in_all):
                sizes[content_id] = int(size)
                most_in_all -= int(size)
        stream = io.BytesIO(self._cat("--batch=", sizes))  # Each comes between two newlines.
        return {content_id.decode(): stream.read(size + 2)[1:-1] for content_id, size in sizes.items()}

    def _cat(self, option: str, ids: Iterable[bytes]) -> bytes:
        listed = b"\n".join(ids)
        return _execute(self.root, (), ["cat-file", option], self._place, listed, self._deadline) if listed else b""

    def export(self, commit: str, paths: Collection[str], scratch: str) -> tuple[str, list[str]]:
        """Check out `paths` of `commit`, with their line endings, below the empty folder `scratch`.

        Returns where they are, and those of them that a filter would have changed.
        """
        os.mkdir(tree := f"{scratch}/tree")
        place = {**self._place, "GIT_WORK_TREE": tree, "GIT_INDEX_FILE": f"{scratch}/index"}
        options = [*self._without_filters, "-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false"]
        listed = os.fsencode("\0".join(paths))
        _execute(tree, options, ["read-tree", commit], place, b"", self._deadline)
        _execute(tree, options, ["checkout-index", "-z", "--stdin"], place, listed, self._deadline, ok=(0, 1))
        query = ["check-attr", "-z", "--stdin", "--cached", "filter"]
        fields = os.fsdecode(_execute(tree, options, query, place, listed, self._deadline)).split("\0")
        drivers = zip(fields[::3], fields[2::3], strict=False)
        return tree, [path for path, driver in drivers if f"filter.{driver}" in self.filters()]

    def filtered(self, paths: Collection[str]) -> list[str]:
        """Those whose content in a commit is not that of the file."""
        listed = os.fsencode("\0".join(paths))
        fields = os.fsdecode(self.run("check-attr", "-z", "--stdin", "filter", stdin=listed) if paths else b"").split(
            "\0"
        )
        return [
            path
            for path, driver in zip(fields[::3], fields[2::3], strict=False)
            if f"filter.{driver}" in self.filters()
        ]

    def filters(self) -> set[str]:
        """The sections of git's config that define one, such as `filter.lfs`."""
        # Not a `cached_property`: before Python 3.12 all instances share its lock, so one slow git would delay all.
        if self._drivers is None:
            keys = self.text("config", "-z", "--name-only", "--get-regexp", r"^filter\.", ok=(0, 1)).split("\0")[:-1]
            self._drivers = {key.rpartition(".")[0] for key in keys}
        return self._drivers

    @property
    def _without_filters(self) -> list[str]:
        """Filters can be switched off only by name."""
        options = []
        for driver in self.filters():
            for key in (f"{driver}.{part}" for part in ("clean", "smudge", "process", "required")):
                # `-c` would end the key at an equals sign in the name.
                options += [f"--config-env={key}=FOREMAN_BLANK"] if "=" in key else ["-c", f"{key}="]
        return options


def _read_status(records: Sequence[str]) -> GitStatus:
    headers, changed, untracked, ignored = {}, [], [], []
    for record in records:
        kind, rest = record[0], record[2:]
        if kind == "#":
            name, _, value = rest.partition(" ")
            headers[name] = "" if value in ("(initial)", "(detached)") else value
        elif kind == "1":
            letters, _, _, index_mode, _, _, index_id, path = rest.split(" ", 7)
            changed.append(StatusEntry(path, letters[0], letters[1], index_mode, index_id))
        elif kind == "u":
            changed.append(StatusEntry(rest.split(" ", 9)[9], rest[0], rest[1]))
        elif kind == "?":
            untracked.append(rest)
        elif kind == "!":
            ignored.append(rest)
    return GitStatus(headers["branch.oid"], headers["branch.head"], tuple(changed), tuple(untracked), tuple(ignored))


def _execute(
    cwd: str,
    options: Sequence[str],
    words: Sequence[str],
    variables: Mapping[str, str],
    stdin: bytes,
    deadline: float,
    ok: Collection[int] = (0,),
) -> bytes:
    """Run git until `deadline` on the monotonic clock."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    program, search_path = git_program(variables.get("GIT_WORK_TREE", cwd))
    settings = [word for setting in _SETTINGS for word in ("-c", setting)]
    try:
        process = subprocess.Popen(
            [program, "--no-pager", *settings, *options, *words],
            cwd=cwd,
            env={**inherited, "PATH": search_path, **_VARIABLES, **variables},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,
        )
    except (OSError, ValueError) as error:
        raise GitError(f"git {words[0]} could not start in {cwd}: {error}") from None
    with process:
        try:
            output, complaint = process.communicate(stdin, max(0, deadline - time.monotonic()))
        except subprocess.TimeoutExpired:
            raise GitTimeout(f"git {words[0]} took too long in {cwd}") from None
        finally:
            if process.returncode is None:
                with contextlib.suppress(ProcessLookupError, PermissionError):
                    os.killpg(process.pid, signal.SIGKILL)
    if process.returncode not in ok:
        reason = complaint.decode(errors="replace").strip().rpartition("\n")[2] or f"exit {process.returncode}"
        raise GitError(f"git {words[0]} failed in {cwd}: {reason[:300]}")
    return output


def git_program(tree: str) -> tuple[str, str]:
    """The git to run on `tree`, and the PATH that it gets.

    An agent can fill any entry of PATH that is relative, or in a tree that is or has been supervised. Being in some
    other repository does not rule an entry out, because Homebrew's prefix is one.
    """
    entries = _path_entries(os.environ.get("PATH", ""))
    for folder, real in entries if tree != "/" else ():
        if any(within(path, tree) or (root and within(tree, root)) for path, root in real):
            _supervised_folders.add(folder)
    trusted = ":".join(folder for folder, _ in entries if folder not in _supervised_folders)
    if (program := shutil.which("git", path=trusted)) is None:
        raise GitError("git is not on PATH, or only inside a supervised repository, so no work can be guarded")
    return program, trusted


@cache
def _path_entries(search_path: str) -> list[tuple[str, list[tuple[str, str]]]]:
    """Each with where it and its `git` really are, and in which repository. None is a project's own environment."""
    entries = []
    for folder in filter(os.path.isabs, f"{search_path}:{os.defpath}".split(":")):
        paths = map(os.path.realpath, (folder, f"{folder}/git"))
        real = [(path, (find_root(path) or "").rstrip("/")) for path in paths]
        is_environment = "/node_modules/" in folder or os.path.exists(f"{folder}/../pyvenv.cfg")
        if not (is_environment and real[0][1]):
            entries.append((folder, real))
    return entries


def branch_tips(root: str) -> dict[str, int] | None:
    """When each branch was last committed to, here or on a remote. None where git cannot say."""
    try:
        lines = Git(root).text(
            "for-each-ref", "--format=%(committerdate:unix) %(refname)", "refs/heads", "refs/remotes"
        )
    except GitError:
        return None
    tips: dict[str, int] = {}
    for at, _, ref in (line.partition(" ") for line in lines.splitlines()):
        name = ref.split("/", 2 if ref.startswith("refs/heads/") else 3)[-1]
        tips[name] = max(int(at or 0), tips.get(name, 0))
    return tips
