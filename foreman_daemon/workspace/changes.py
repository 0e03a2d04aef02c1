"""What has changed in the working tree since a job began. It blocks."""

import contextlib
import time
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from foreman_daemon.core.case import Place
from foreman_daemon.core.changes import Change, Changes
from foreman_daemon.core.errors import Unavailable
from foreman_daemon.core.script import within
from foreman_daemon.core.session import UserJob
from foreman_daemon.workspace.checkpoints.compare import Difference, compare
from foreman_daemon.workspace.checkpoints.disk import Disk
from foreman_daemon.workspace.checkpoints.model import Base, Checkpoint, CheckpointKind
from foreman_daemon.workspace.checkpoints.names import among
from foreman_daemon.workspace.checkpoints.shadow import Shadow
from foreman_daemon.workspace.checkpoints.survey import Survey
from foreman_daemon.workspace.checkpoints.worth import is_too_wide, place_at, tree_root
from foreman_daemon.workspace.git import Git
from foreman_daemon.workspace.submodules import moved_submodules, recorded_in

MOST_FILES = 2000
LARGEST_TEXT = 512 * 1024
MOST_TEXT = 8 * 1024 * 1024  # For each side.
MOST_CONTENT = 256 * 1024 * 1024


def changes_since(job: UserJob, place: Place) -> Changes | None:
    """None where there is no tree to speak of."""
    shadow, baseline = _find_baseline(job.baseline, place)
    if baseline:
        place = place_at(baseline.root, place)
    if is_too_wide(tree_root(place), place):
        return None
    survey = Survey(place, ignored=False)
    disk, held = Disk(survey.root), baseline is not None
    baseline, moved = _starting_point(baseline, job, survey)
    comparison = compare(baseline, survey)
    times = {found.path: disk.changed_at(found.path) for found in comparison.differences if not found.aside}
    # Where the baseline cannot tell whether a file is the job's work, its time does.
    doubtful = baseline.may_have_had([found.path for found in comparison.differences if not found.then])
    differences = [
        found
        for found in comparison.differences
        if not found.aside and ((held and found.path not in doubtful) or times[found.path] >= job.started_at)
    ]
    kept = sorted(differences, key=lambda found: found.then is None)[:MOST_FILES]
    before, after = _texts_then(kept, baseline, shadow, survey), _texts_now(kept, survey)
    unseen = any(path not in survey.aside and disk.changed_at(path) >= job.started_at for path in comparison.unknown)
    files = [
        Change(found.path, _status(found), before.get(found.path), after.get(found.path), times[found.path])
        for found in kept
    ]
    files += (change for change in moved if held or change.changed_at >= job.started_at)
    complete = len(kept) == len(differences) and not unseen and not comparison.lost
    letters = survey.status.letters() if survey.status else {}
    return Changes(
        tuple(sorted(files, key=lambda change: change.path)),
        complete,
        held or job.baseline.startswith("clean:"),
        survey.root,
        letters,
        survey.status.head if survey.status else None,
    )


def contents_then(job: UserJob, place: Place, paths: Collection[str]) -> Iterator[tuple[str, int, bytes]]:
    """The path, mode and content of each of these changed files that was there when the job began.

    It leaves out those that are not checked out. It refuses a moved submodule, whose `Change` has the old commit.
    """
    shadow, baseline = _find_baseline(job.baseline, place)
    survey = Survey(place_at(baseline.root, place) if baseline else place, ignored=False)
    baseline, moved = _starting_point(baseline, job, survey)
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


def _starting_point(checkpoint: Checkpoint | None, job: UserJob, survey: Survey) -> tuple[Checkpoint, list[Change]]:
    """What to compare the files with, and the submodules whose move that comparison will not show."""
    start = checkpoint or _stand_in(job, survey)
    start.bases = {folder: base for folder, base in start.bases.items() if not among(folder, start.apart)}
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
    return start, moved


def _is_shown_by_its_files(change: Change, checked_out: Collection[str]) -> bool:
    assert change.submodule
    return f"{change.path}/" in checked_out and change.submodule.new == change.submodule.checked_out


def _stand_in(job: UserJob, survey: Survey) -> Checkpoint:
    """The commits alone. Only a file's time then tells the job's changes from earlier ones."""
    bases = dict(survey.bases)
    if "" in bases and ":" in job.baseline:
        bases[""] = bases[""]._replace(commit=job.baseline.partition(":")[2])
    return Checkpoint("", survey.root, time.time(), CheckpointKind.PROMPT, "", bases, ignored=[])


def _status(found: Difference) -> str:
    return "added" if found.then is None else "deleted" if found.now is None else "modified"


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


def decoded(content: bytes) -> str | None:
    """None if it is binary. It has one kind of line ending, since a commit and a checkout may differ in theirs."""
    return None if b"\0" in content else content.decode("utf-8-sig", "replace").replace("\r\n", "\n")
