"""The uncommitted work at a prompt. It blocks."""

import contextlib

from foreman_daemon.core.case import Place
from foreman_daemon.core.ownership import EarlierVersion, Snapshot, VersionState
from foreman_daemon.core.script import absolute
from foreman_daemon.judge.readers.disposable import is_leftover
from foreman_daemon.workspace.checkpoints.worth import is_too_wide
from foreman_daemon.workspace.git import Git, GitError, GitStatus
from foreman_daemon.workspace.job_history import log_size
from foreman_daemon.workspace.stamps import stamp_of

MOST_FILES = 2000
HEAD_SECONDS = 2


def snapshot_of(place: Place, at: float, checkpoint: str = "", status: GitStatus | None = None) -> Snapshot:
    """`status` is the checkpoint's. With no checkpoint, `clean:` or `dirty:` and HEAD stand in as the baseline."""
    if not place.root or is_too_wide(place.root, place):
        return Snapshot(at, checkpoint)
    try:
        status = status or Git(place.root).status()
    except GitError as error:
        with contextlib.suppress(GitError):
            head = Git(place.root, HEAD_SECONDS).text("rev-parse", "-q", "--verify", "HEAD", ok=(0, 1))
            checkpoint = checkpoint or f"dirty:{head}"
        return Snapshot(at, checkpoint, problem=str(error))
    unstaged = VersionState.UNSTAGED
    files = [(each.path, VersionState.STAGED if each.unstaged == "." else unstaged) for each in status.changed]
    files += [(path, unstaged) for path in status.untracked[: 10 * MOST_FILES] if not is_leftover(path)]
    paths = ((absolute(place.root, path), state) for path, state in files[:MOST_FILES])
    versions = [EarlierVersion(path, stamp, state, status.head) for path, state in paths if (stamp := stamp_of(path))]
    stand_in = f"{'dirty' if status.changed or status.untracked else 'clean'}:{status.head}"
    is_cut = len(files) > MOST_FILES or len(status.untracked) > 10 * MOST_FILES
    problem = f"more than {MOST_FILES:,} files are uncommitted" * is_cut
    return Snapshot(at, checkpoint or stand_in, status.head, tuple(versions), problem, log_size(place.root))
