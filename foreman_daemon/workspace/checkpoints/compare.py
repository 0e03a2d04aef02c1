"""How the working tree differs from a checkpoint. Only the paths that can differ are looked at."""

import os
import stat
from collections import defaultdict
from collections.abc import Callable, Collection
from dataclasses import dataclass, field

from foreman_daemon.workspace.checkpoints.disk import Disk, blob_id, untouched, version_of
from foreman_daemon.workspace.checkpoints.index import skipped_versions
from foreman_daemon.workspace.checkpoints.model import Base, Checkpoint, CheckpointKind, Version
from foreman_daemon.workspace.checkpoints.names import among, at_or_below
from foreman_daemon.workspace.checkpoints.survey import Survey
from foreman_daemon.workspace.git import GitError, GitTimeout

LARGEST_COMPARED = 64 * 1024 * 1024
MOST_ARGUMENTS = 200  # For more paths than this, it is cheaper to list the whole commit.


@dataclass(frozen=True, slots=True)
class Difference:
    path: str
    then: Version | None
    now: Version | None
    base: str | None = None  # The folder of the repository that has `then`. None if the checkpoint holds it.
    aside: bool = False
    kept_out: str | None = None  # The folder of the repository whose index has `now`, if it is not checked out.


@dataclass(slots=True)
class Comparison:
    differences: list[Difference] = field(default_factory=list)
    unknown: list[str] = field(default_factory=list)  # Paths that may differ: the checkpoint does not say.
    lost: dict[str, Base] = field(default_factory=dict)  # Commits that their repository no longer has.
    head_moved: bool = False


def compare(checkpoint: Checkpoint, survey: Survey, wanted: Callable[[str], bool] | None = None) -> Comparison:
    heads = {bases[""].commit for bases in (checkpoint.bases, survey.bases) if "" in bases} - {""}
    result, disk = Comparison(head_moved=len(heads) > 1), Disk(survey.root)
    paths = set(filter(wanted, {*checkpoint.files, *survey.paths, *_committed_since(checkpoint, survey, result.lost)}))
    committed = _committed(checkpoint, survey, paths - checkpoint.files.keys(), result.lost)
    # git is silent about the files of a folder whose place a looping link has taken.
    if links := tuple(f"{path}/" for path in paths - checkpoint.files.keys() if os.path.islink(disk.absolute(path))):
        paths.update(filter(wanted, (path for path in committed if path.startswith(links))))
    kept_out = _kept_out(checkpoint, survey, paths, disk)
    for path in sorted(paths):
        held = path in checkpoint.files
        base = None if held else checkpoint.base_of(path)
        then = checkpoint.files[path] if held else committed.get(path)
        if not held and (path in checkpoint.left_out or base in result.lost or (not then and checkpoint.misses(path))):
            result.unknown.append(path)
            continue
        folder, now = kept_out.get(path) or (None, _look(disk, path, then))
        if folder is not None and not held and path in checkpoint.staged:
            then, base = checkpoint.staged[path], None
        if not _same(then, now, held and folder is None):
            aside = (then.aside if then else path in survey.aside) or among(path, checkpoint.apart)
            result.differences.append(Difference(path, then, now, base, aside, folder))
    return result


def _kept_out(
    checkpoint: Checkpoint, survey: Survey, paths: Collection[str], disk: Disk
) -> dict[str, tuple[str, Version]]:
    """The files that git was told not to check out. They are not deleted: each is as its repository's index has it."""
    found: dict[str, tuple[str, Version]] = {}
    for folder, is_sparse in survey.skipping.items():
        # Without a sparse checkout, git takes no file away: one that was there has been deleted.
        asked = (path for path in paths if path.startswith(folder) and (is_sparse or not checkpoint.files.get(path)))
        names = {
            path.removeprefix(folder) for path in asked if path[0] != "/" and not os.path.lexists(disk.absolute(path))
        }
        if names:
            versions = skipped_versions(survey.git_at(folder), names if len(names) <= MOST_ARGUMENTS else ())
            found |= {folder + name: (folder, versions[name]) for name in names & versions.keys()}
    return found


def covers(checkpoint: Checkpoint, survey: Survey, path: str) -> bool:
    """Whether it knows what this file was, or a file in this folder."""
    if path in checkpoint.left_out:
        return False
    held = (name for name, version in checkpoint.files.items() if version)
    if any(at_or_below(name, [path]) for name in (*held, *checkpoint.bases)):
        return True
    return bool(_committed(checkpoint, survey, [path], {}))


def as_committed(survey: Survey, paths: Collection[str]) -> set[str]:
    """Those that are byte for byte what HEAD has. `git status` also calls a file clean if a filter makes it so."""
    bare, disk = Checkpoint("", survey.root, 0, CheckpointKind.UNDO, "", survey.bases), Disk(survey.root)
    versions = _committed(bare, survey, paths, {})
    return {path for path in paths if (then := versions.get(path)) and _same(then, _look(disk, path, then), False)}


def _look(disk: Disk, path: str, then: Version | None) -> Version | None:
    """A file is read only if there is a version to compare it with."""
    try:
        found = disk.stat(path)
    except OSError:  # It cannot be seen, so nothing shows that it is still the same.
        return then and then._replace(id="")
    if found is None:
        return None
    if then is None or untouched(found, then):
        return version_of(found, then.id if then else "")
    try:
        return version_of(found, blob_id(disk.read(path, LARGEST_COMPARED), like=then.id))
    except OSError:
        return version_of(found, "")


def _same(then: Version | None, now: Version | None, held: bool) -> bool:
    if then is None or now is None:
        return then is now
    known_bits = 0 if then.is_link else 0o7777 if held else stat.S_IXUSR  # That one is all that a commit keeps.
    return (then.id, then.is_link, then.mode & known_bits) == (now.id, now.is_link, now.mode & known_bits)


def _committed_since(checkpoint: Checkpoint, survey: Survey, lost: dict[str, Base]) -> set[str]:
    """The paths that `git status` is silent about because HEAD has moved, or because the repository is gone."""
    paths: set[str] = set()
    for folder in {"", *checkpoint.bases}:
        then, now = (bases.get(folder, Base("", "")) for bases in (checkpoint.bases, survey.bases))
        if then.commit == now.commit:
            continue
        base = then if then.commit else now
        listing = ("diff-tree", then.commit, now.commit) if then.commit and now.commit else ("ls-tree", base.commit)
        try:
            paths.update(
                folder + path for path in survey.git(base).names(listing[0], "-r", "--name-only", *listing[1:])
            )
        except GitTimeout:
            raise
        except GitError:
            lost[folder] = base
    return paths


def _committed(
    checkpoint: Checkpoint, survey: Survey, paths: Collection[str], lost: dict[str, Base]
) -> dict[str, Version]:
    """What the checkpoint's commits have at these paths."""
    by_folder = defaultdict(list)
    for path in paths:
        folder = checkpoint.base_of(path)
        if folder is not None and folder not in lost and checkpoint.bases[folder].commit:
            by_folder[folder].append(path.removeprefix(folder))
    versions = {}
    for folder, names in by_folder.items():
        base, wanted = checkpoint.bases[folder], names if len(names) <= MOST_ARGUMENTS else []
        for record in survey.git(base).names("ls-tree", "-r", base.commit, "--", *wanted):
            about, _, name = record.partition("\t")
            mode, kind, content_id = about.split()
            if kind == "blob":
                versions[folder + name] = Version(content_id, int(mode, 8), size=0)
    return versions
