"""Takes the version of the code in a tree or in a commit. It blocks.

A version's id is a sum over its files, so a commit's is worked out once, and a tree's from the few that differ.
"""

import contextlib
import hashlib
import os
from collections.abc import Iterable, Iterator
from functools import lru_cache

from frozendict import frozendict

from foreman_daemon.core.case import Place
from foreman_daemon.core.errors import Unavailable
from foreman_daemon.core.evidence import UNSURE, CodeVersion, Difference
from foreman_daemon.core.redaction import redact
from foreman_daemon.judge.readers import paths
from foreman_daemon.judge.readers.disposable import is_built
from foreman_daemon.workspace.checkpoints.disk import Disk, blob_id, stamp_of
from foreman_daemon.workspace.checkpoints.names import among
from foreman_daemon.workspace.checkpoints.survey import ListedAs, Survey
from foreman_daemon.workspace.git import Git, GitError, git_dirs

MOST_KEPT = 300  # Files of a stored version.
MOST_READ = 2000  # Any others are known by their size and time.
LARGEST_READ = 8 * 2**20
LARGEST_TEXT = 2**17
MOST_ARGUMENTS = 200
_SUBMODULE = "160000"

_recent: dict[str, bytes] = {}  # The content of the last few uncommitted files of code, by id.
_summed: dict[tuple[str, str], tuple[str, int]] = {}  # By repository and folder: the last commit, and its sum.


def version_of_tree(survey: Survey, folder: str = "", edited: Iterable[str] = ()) -> CodeVersion:
    """Of the survey's tree, or of a repository in it. Of the `edited` files, it also lists those that git ignores."""
    if survey.left_out or survey.problems:
        raise Unavailable(
            f"the tree could not be listed whole: {next(iter([*survey.problems, *survey.left_out.values()]))}"
        )
    bases = {name: base for name, base in survey.bases.items() if name.startswith(folder) and name not in survey.apart}
    dirty = [path for path in survey.paths if path.startswith(folder) and _is_work(survey, path)]
    ignored = {path for path in edited if path.startswith(folder) and among(path, survey.passed_over)}
    committed = _committed(survey, [path for path in dirty if survey.paths[path] is ListedAs.CHANGED])
    disk, like = Disk(survey.root), next((base.commit for base in bases.values()), "")
    ranked = sorted([*dirty, *ignored], key=lambda path: (not paths.is_code(path), path not in committed, path))
    ids = {path: content_id(disk, path, like, rank < MOST_READ) for rank, path in enumerate(ranked)}
    files = {path[len(folder) :]: (committed.get(path, ""), ids[path]) for path in ranked}
    files = {path: pair for path, pair in files.items() if pair[0] != pair[1]}
    total = sum(_sum_of(base.git_dir, name[len(folder) :], base.commit) for name, base in bases.items())
    total += _change({path: pair for path, pair in files.items() if folder + path not in ignored})
    heads = {name[len(folder) :]: base.commit for name, base in bases.items()}
    return CodeVersion(id=_id(total), heads=frozendict(heads), files=frozendict(files))


def version_at(place: Place, edited: Iterable[str]) -> CodeVersion:
    """Of the tree as it is now. `edited` are absolute paths."""
    survey = Survey(place, ignored=False)
    return version_of_tree(survey, edited=map(survey.name, edited))


def version_of_commit(root: str, commit: str) -> CodeVersion:
    """With those of its submodules that are checked out, and whose commits are there."""
    heads = {"": commit}
    total = _sum_of(git_dirs(root)[1], "", commit)
    for record in Git(root).names("ls-tree", "-r", "-d", commit) if os.path.exists(f"{root}/.gitmodules") else ():
        about, _, name = record.partition("\t")
        if about.startswith(_SUBMODULE) and os.path.lexists(f"{root}/{name}/.git"):
            heads[f"{name}/"] = about.split()[2]
            with contextlib.suppress(GitError):
                total += _sum_of(git_dirs(f"{root}/{name}")[1], f"{name}/", about.split()[2])
    return CodeVersion(id=_id(total), heads=frozendict(heads))


def as_checked(version: CodeVersion, root: str, settled_at: float, unsure: Iterable[str]) -> CodeVersion:
    """The version of a check, as it is stored. The check may not have met a source file that changed meanwhile."""
    disk = Disk(root)
    late = [path for path in version.files if paths.is_source(path) and version.files[path][1]]
    doubted = {*unsure, *(path for path in late if disk.changed_at(path) > settled_at)}
    files = {**version.files, **{path: (version.files.get(path, (UNSURE,))[0], UNSURE) for path in doubted}}
    return as_stored(version.model_copy(update={"id": UNSURE if doubted else version.id, "files": frozendict(files)}))


def as_stored(version: CodeVersion) -> CodeVersion:
    names = (*version.files, *version.heads)
    is_listable = len(version.files) <= MOST_KEPT and all(redact(name) == name for name in names)
    return version if is_listable else CodeVersion(id=version.id, is_listed=False)


def id_without(version: CodeVersion, files: Iterable[str]) -> str:
    """The id that it would have with these of its files as they are in the commit."""
    return _id(int(version.id, 16) - _change({path: version.files[path] for path in files}))


def between(git_dir: str, old: str, new: str) -> Iterator[tuple[str, str, str]]:
    """Each file in which two commits differ, with its id in both. An empty commit has no files."""
    git = Git("/", git_dir=git_dir)
    if old and new and old != new:
        fields = git.names("diff-tree", "-r", "--no-renames", old, new)
        for about, path in zip(fields[::2], fields[1::2], strict=True):
            was, now = (name if name.strip("0") else "" for name in about.split()[2:4])
            yield from [(path, was, now)] * (was != now)
    elif old != new:
        yield from ((path, name if old else "", name if new else "") for path, name in _listed(git, old or new))


def content_id(disk: Disk, path: str, like: str, may_read: bool = True) -> str:
    """Empty if there is no such file."""
    try:
        if (found := disk.stat(path)) is None:
            return ""
        if not may_read or found.st_size > LARGEST_READ:
            return f"{found.st_size:x}.{found.st_mtime_ns:x}.{found.st_ctime_ns:x}"
        stamp = stamp_of(found)
        return _read_once(disk.root, path, like, stamp) if stamp else _read(disk, path, like)
    except OSError:
        return UNSURE


def recent_content(name: str) -> bytes | None:
    return _recent.get(name)


def warm(root: str, commit: str) -> None:
    """The first sum in a large repository takes a while."""
    _sum_of(git_dirs(root)[1], "", commit)


def _is_work(survey: Survey, path: str) -> bool:
    role = survey.paths[path]
    return path not in survey.aside and (role is ListedAs.CHANGED or (role is ListedAs.LOOSE and not is_built(path)))


def _committed(survey: Survey, changed: list[str]) -> dict[str, str]:
    found: dict[str, str] = {}
    for folder, base in survey.bases.items():
        if base.commit and (names := [path[len(folder) :] for path in changed if path.startswith(folder)]):
            listed = _listed(survey.git(base), base.commit, names if len(names) <= MOST_ARGUMENTS else [])
            found |= {folder + path: name for path, name in listed}
    return found


def _listed(git: Git, commit: str, only: Iterable[str] = ()) -> Iterator[tuple[str, str]]:
    records = (record.partition("\t") for record in git.names("ls-tree", "-r", commit, "--", *only))
    return ((path, about.rpartition(" ")[2]) for about, _, path in records if not about.startswith(_SUBMODULE))


@lru_cache(maxsize=4 * MOST_READ)
def _read_once(root: str, path: str, like: str, stamp: str) -> str:
    return _read(Disk(root), path, like)


def _read(disk: Disk, path: str, like: str) -> str:
    content = disk.read(path, LARGEST_READ)
    name = blob_id(content, like)
    if len(content) <= LARGEST_TEXT:
        _recent[name] = _recent.pop(name, content)
        for old in list(_recent)[:-MOST_KEPT]:
            _recent.pop(old, None)
    return name


@lru_cache(maxsize=256)
def _sum_of(git_dir: str, folder: str, commit: str) -> int:
    last, total = _summed.pop((git_dir, folder), ("", 0))
    try:
        total += _change({folder + path: (was, now) for path, was, now in between(git_dir, last, commit)})
    except GitError:
        if not last:
            raise
        return _sum_of(git_dir, folder, commit)
    _summed[git_dir, folder] = commit, total
    return total


def _change(difference: Difference) -> int:
    own = ((path, was, now) for path, (was, now) in difference.items() if paths.is_versioned(path))
    return sum(_term(path, now) - _term(path, was) for path, was, now in own)


def _term(path: str, name: str) -> int:
    return int.from_bytes(hashlib.blake2b(os.fsencode(f"{name} {path}"), digest_size=16).digest()) if name else 0


def _id(total: int) -> str:
    return f"{total % 2**128:032x}"
