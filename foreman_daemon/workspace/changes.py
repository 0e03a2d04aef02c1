"""What has changed in the working tree since a job began. It blocks."""

import contextlib
import os
import time
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace

from foreman_daemon.core.case import Place
from foreman_daemon.core.changes import Change, ChangedTree, Changes
from foreman_daemon.core.errors import Unavailable
from foreman_daemon.core.evidence import NOT_TAKEN, CodeVersion
from foreman_daemon.core.script import within
from foreman_daemon.core.session import UserJob
from foreman_daemon.judge.readers.disposable import is_rebuildable
from foreman_daemon.workspace.checkpoints.compare import Difference, compare
from foreman_daemon.workspace.checkpoints.disk import Disk
from foreman_daemon.workspace.checkpoints.model import Base, Checkpoint, CheckpointKind
from foreman_daemon.workspace.checkpoints.names import among
from foreman_daemon.workspace.checkpoints.shadow import Shadow
from foreman_daemon.workspace.checkpoints.survey import Survey
from foreman_daemon.workspace.checkpoints.worth import is_too_wide, place_at, tree_root
from foreman_daemon.workspace.git import Git, branch_at, git_dirs
from foreman_daemon.workspace.job_history import JobHistory, history_of, under_way
from foreman_daemon.workspace.stamps import decoded, read_start
from foreman_daemon.workspace.submodules import moved_submodules, recorded_in
from foreman_daemon.workspace.versions import between, content_id, version_of_commit, version_of_tree

MOST_FILES = 2000
LARGEST_TEXT = 512 * 1024
MOST_TEXT = 8 * 1024 * 1024  # For each side.
MOST_CONTENT = 256 * 1024 * 1024


def changes_since(job: UserJob, place: Place, edited: Collection[str] = ()) -> Changes | None:
    """None where there is no tree to speak of. `edited` are the absolute paths that calls were seen to write."""
    shadow, baseline = _find_baseline(job.baseline, place)
    if baseline:
        place = place_at(baseline.root, place)
    if is_too_wide(tree_root(place), place):
        return None
    survey = Survey(place, ignored=False)
    disk, held = Disk(survey.root), baseline is not None
    baseline, moved, histories = _starting_point(baseline, job, survey)
    comparison = compare(baseline, survey, _may_be_own(baseline, survey, histories))
    times = {found.path: disk.changed_at(found.path) for found in comparison.differences if not found.aside}
    # Where the baseline cannot tell whether a file is the job's work, its time does.
    doubtful = baseline.may_have_had([found.path for found in comparison.differences if not found.then])
    differences = [
        found
        for found in _not_merged_in(comparison.differences, survey)
        if not found.aside and ((held and found.path not in doubtful) or times[found.path] >= job.started_at)
    ]
    kept = sorted(differences, key=lambda found: found.then is None)[:MOST_FILES]
    before, after = _texts_then(kept, baseline, shadow, survey), _texts_now(kept, survey)
    unseen = any(path not in survey.aside and disk.changed_at(path) >= job.started_at for path in comparison.unknown)
    files = [
        Change(path := found.path, _status(found), before.get(path), after.get(path), times[path], before_id=_id(found))
        for found in kept
    ]
    files += (change for change in moved if held or change.changed_at >= job.started_at)
    start, names = job.model_copy(update={"root": survey.root}), [survey.name(path) for path in edited]
    folders = {baseline.base_of(change.path) or "" for change in files} | {
        name for name in histories if histories[name].made
    }
    trees = [_tree(survey, start, folder, histories.get(folder), names) for folder in sorted({"", *folders})]
    if not files and (history := histories.get("")) and history.left_on:
        trees[0], files = _left_behind(trees[0], history)
    gone = [found.path for found in comparison.differences if found.aside and found.now is None]
    for_good = [path for path in baseline.left_out if "*" not in path and not os.path.lexists(disk.absolute(path))]
    for_good = [path for path in for_good if not is_rebuildable(path)]
    return Changes(
        tuple(sorted(_with_moves(files), key=lambda change: change.path)),
        len(kept) == len(differences) and not unseen and not comparison.lost,
        held or job.baseline.startswith("clean:"),
        survey.root,
        survey.status.letters() if survey.status else {},
        survey.status.head if survey.status else None,
        tuple(trees),
        (*(path for path in gone if not is_rebuildable(path, ignored=True)), *for_good),
        tuple(for_good),
    )


def _tree(survey: Survey, start: UserJob, folder: str, history: JobHistory | None, edited: list[str]) -> ChangedTree:
    root = f"{survey.root}/{folder}".rstrip("/")
    try:
        version = version_of_tree(survey, folder, edited)
    except Unavailable:
        version = CodeVersion(id=NOT_TAKEN)
    if history is None:
        return ChangedTree(root, start, folder, version=version)
    made = () if history.left_on else history.made
    unended = under_way(root, start.started_at)
    return ChangedTree(root, start, folder, branch_at(root), version, True, made, unended, history.other_branches)


def _left_behind(tree: ChangedTree, history: JobHistory) -> tuple[ChangedTree, list[Change]]:
    """The job has committed its work on a branch, and gone to another."""
    tip = history.made[0].id
    version, files = version_of_commit(tree.root, tip), changes_between(tree.root, history.left_ground, tip)
    return replace(tree, branch=history.left_on, version=version, is_checked_out=False, commits=history.made), files


def changes_between(root: str, old: str, new: str) -> list[Change]:
    """The first files in which two commits differ."""
    found, disk = list(between(git_dirs(root)[1], old, new))[:MOST_FILES], Disk(root)
    contents = Git(root).blobs(filter(None, (name for each in found for name in each[1:])), LARGEST_TEXT, MOST_TEXT)
    texts = {name: decoded(content) for name, content in contents.items()}
    files = [
        Change(path, status, texts.get(was), texts.get(now), disk.changed_at(path), before_id=was)
        for path, was, now in found
        for status in ["modified" if was and now else "added" if now else "deleted"]
    ]
    return list(_with_moves(files))


def _may_be_own(start: Checkpoint, survey: Survey, histories: Mapping[str, JobHistory]) -> Callable[[str], bool]:
    """Where other commits were brought in, only what the job has committed or left uncommitted."""
    grounded = {folder for folder, history in histories.items() if history.ground}
    committed = {folder + path for folder in grounded for commit in histories[folder].made for path in commit.files}
    own = {*committed, *start.files, *survey.paths}
    return lambda path: path in own or start.base_of(path) not in grounded


def _not_merged_in(differences: list[Difference], survey: Survey) -> list[Difference]:
    """Less the files that a merge which is still under way has taken from the other side."""
    other = read_start(f"{git_dirs(survey.root)[0]}/MERGE_HEAD", 100) if survey.status else None
    if not other:
        return differences
    theirs = {
        path: now for path, _, now in between(survey.bases[""].git_dir, survey.bases[""].commit, other.split()[0])
    }
    disk, like = Disk(survey.root), survey.bases[""].commit
    return [
        each
        for each in differences
        if each.path not in theirs or theirs[each.path] != content_id(disk, each.path, like)
    ]


def _with_moves(files: list[Change]) -> Iterator[Change]:
    added = [change for change in files if change.status == "added"]
    names, texts = {os.path.basename(change.path) for change in added}, {change.after for change in added} - {None, ""}
    for change in files:
        is_moved = change.status == "deleted" and (os.path.basename(change.path) in names or change.before in texts)
        yield replace(change, is_moved=True) if is_moved else change


def contents_then(job: UserJob, place: Place, paths: Collection[str]) -> Iterator[tuple[str, int, bytes]]:
    """The path, mode and content of each of these changed files that was there when the job began.

    It leaves out those that are not checked out. It refuses a moved submodule, whose `Change` has the old commit.
    """
    shadow, baseline = _find_baseline(job.baseline, place)
    survey = Survey(place_at(baseline.root, place) if baseline else place, ignored=False)
    baseline, moved, _ = _starting_point(baseline, job, survey)
    if submodules := [change.path for change in moved if change.path in paths]:
        raise Unavailable(f"the submodule {submodules[0]} was at another commit")
    differences = [
        found for found in compare(baseline, survey, paths.__contains__).differences if found.kept_out is None
    ]
    contents: dict[str, bytes] = {}
    for folder, base in baseline.bases.items():
        ids = [found.then.id for found in differences if found.then and found.base == folder]
        contents |= survey.git(base).blobs(ids, MOST_CONTENT, MOST_CONTENT)
        names = [found.path.removeprefix(folder) for found in differences if found.then and found.base == folder]
        if filtered := Git(f"{survey.root}/{folder}".rstrip("/")).filtered(names):
            raise Unavailable(f"git keeps {folder}{filtered[0]} through a filter, such as that of Git LFS")
    for found in differences:
        if found.then:
            content = shadow.get(found.then.id) if found.base is None else contents.get(found.then.id)
            if content is None:
                raise Unavailable(f"the earlier content of {found.path} is missing or too large")
            yield found.path, found.then.mode, content


def _find_baseline(baseline: str, place: Place) -> tuple[Shadow, Checkpoint | None]:
    """The agent may have moved into a subfolder or out of the tree since. In another repository, it is no baseline."""
    own = Shadow.of(place.data_dir, tree_root(place))
    if not baseline or ":" in baseline:
        return own, None
    if found := own.find(baseline):
        return own, found
    for shadow in Shadow.all(place.data_dir):
        if found := shadow.find(baseline):
            covered = {f"{found.root}/{folder}" for folder in found.bases if not among(folder, found.apart)}
            new_inside = place.root and not found.bases and within(place.root, found.root)
            return shadow, found if not place.root or f"{place.root}/" in covered or new_inside else None
    return own, None


def _starting_point(
    checkpoint: Checkpoint | None, job: UserJob, survey: Survey
) -> tuple[Checkpoint, list[Change], dict[str, JobHistory]]:
    """What to compare the files with, and the submodules whose move that comparison will not show.

    What a pull, a merge, a rebase or a checkout has brought in counts as if it had been there from the start.
    """
    start = checkpoint or _stand_in(job, survey)
    start.bases = {folder: base for folder, base in start.bases.items() if not among(folder, start.apart)}
    histories = dict(_histories(start, job, survey))
    grounds = {folder: history.ground for folder, history in histories.items() if history.ground}
    start.bases = {name: base._replace(commit=grounds.get(name, base.commit)) for name, base in start.bases.items()}
    start.submodules = None if "" in grounds else start.submodules
    checked_out = dict(start.bases) if checkpoint else {}
    recorded = recorded_in(start.bases, survey) if start.submodules is None else start.submodules
    moved = [
        change
        for change in moved_submodules(recorded, checked_out, survey)
        if not among(f"{change.path}/", start.apart) and not _is_shown_by_its_files(change, checked_out)
    ]
    # One that was checked out since has only its uncommitted changes compared.
    start.bases = {
        folder: base for folder, base in survey.bases.items() if folder[:-1] in survey.submodules
    } | start.bases
    return start, moved, histories


def _histories(start: Checkpoint, job: UserJob, survey: Survey) -> Iterator[tuple[str, JobHistory]]:
    """To move a submodule is a change of the job's, unless it follows a move of the tree around it."""
    is_grounded = False
    for folder in sorted(start.bases.keys() & survey.bases.keys()):
        root, size = f"{survey.root}/{folder}".rstrip("/"), 0 if folder else job.log_size
        history = JobHistory()
        if not job.owns_all_commits:
            history = history_of(root, start.bases[folder].commit, survey.bases[folder].commit, job.started_at, size)
        is_grounded |= bool(history.ground) and not folder
        yield folder, replace(history, ground="") if folder[:-1] in survey.submodules and not is_grounded else history


def _is_shown_by_its_files(change: Change, checked_out: Collection[str]) -> bool:
    assert change.submodule
    return f"{change.path}/" in checked_out and change.submodule.new == change.submodule.checked_out


def _stand_in(job: UserJob, survey: Survey) -> Checkpoint:
    """The commits alone. Only a file's time then tells the job's changes from earlier ones."""
    bases = dict(survey.bases)
    if "" in bases and ":" in job.baseline:
        commit = job.baseline.partition(":")[2]
        bases[""] = bases[""]._replace(commit=bases[""].commit if commit == "HEAD" else commit)
    return Checkpoint("", survey.root, time.time(), CheckpointKind.PROMPT, "", bases, ignored=[])


def _status(found: Difference) -> str:
    return "added" if found.then is None else "deleted" if found.now is None else "modified"


def _id(found: Difference) -> str:
    return found.then.id if found.then else ""


def _texts_then(
    differences: Sequence[Difference], baseline: Checkpoint, shadow: Shadow, survey: Survey
) -> dict[str, str | None]:
    texts, room = {}, MOST_TEXT
    committed: dict[str, dict[str, str]] = defaultdict(dict)
    for found in differences:
        if found.then and found.base is not None:
            committed[found.base][found.path] = found.then.id
        elif found.then and found.then.size <= min(LARGEST_TEXT, room):
            with contextlib.suppress(OSError):
                texts[found.path] = decoded(shadow.get(found.then.id))
                room -= found.then.size
    return texts | _texts_in_git(committed, baseline.bases, survey, room)


def _texts_now(differences: Sequence[Difference], survey: Survey) -> dict[str, str | None]:
    texts, room, disk = {}, MOST_TEXT, Disk(survey.root)
    staged: dict[str, dict[str, str]] = defaultdict(dict)
    for found in differences:
        if found.now and found.kept_out is not None:
            staged[found.kept_out][found.path] = found.now.id
        elif found.now:
            with contextlib.suppress(OSError):
                texts[found.path] = decoded(disk.read(found.path, min(LARGEST_TEXT, room)))
                room -= found.now.size
    return texts | _texts_in_git(staged, survey.bases, survey, room)


def _texts_in_git(
    wanted: dict[str, dict[str, str]], bases: dict[str, Base], survey: Survey, room: int
) -> dict[str, str | None]:
    """`wanted` has the ids, by repository and path."""
    texts: dict[str, str | None] = {}
    for folder, ids in wanted.items():
        contents = survey.git(bases[folder]).blobs(ids.values(), LARGEST_TEXT, room)
        room -= sum(map(len, contents.values()))
        texts |= {path: decoded(contents[content_id]) for path, content_id in ids.items() if content_id in contents}
    return texts
