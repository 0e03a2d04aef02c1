"""The submodules that are at another commit than they were at a checkpoint. It blocks."""

import os
from collections.abc import Iterator

from foreman_daemon.core.changes import Change, SubmoduleMove
from foreman_daemon.workspace.checkpoints.disk import Disk
from foreman_daemon.workspace.checkpoints.model import Base
from foreman_daemon.workspace.checkpoints.survey import Survey
from foreman_daemon.workspace.git import git_dirs


def recorded_in(bases: dict[str, Base], survey: Survey) -> dict[str, str]:
    """By path, the commit that these commits name for each of their submodules."""
    recorded = {}
    for folder, base in bases.items():
        for record in survey.git(base).names("ls-tree", "-r", "-d", base.commit) if base.commit else ():
            about, _, name = record.partition("\t")
            _, kind, commit = about.split()
            if kind == "commit":
                recorded[folder + name] = commit
    return recorded


def moved_submodules(recorded: dict[str, str], checked_out: dict[str, Base], survey: Survey) -> Iterator[Change]:
    """Given how they were. One moves with its checkout, and otherwise with the index around it."""
    for path in sorted({*recorded, *survey.submodules}):
        then, now = recorded.get(path, ""), survey.submodules.get(path, "")
        old = checked_out[f"{path}/"].commit if f"{path}/" in checked_out else then
        checkout = survey.bases[f"{path}/"].commit if f"{path}/" in survey.bases else ""
        new = checkout if now and checkout not in ("", old) else now if now != then else old
        if new != old:
            status = "modified" if old and new else "added" if new else "deleted"
            before, after = (f"Subproject commit {commit}\n" if commit else None for commit in (old, new))
            move = SubmoduleMove(old, new, checkout)
            yield Change(path, status, before, after, _moved_at(path, move, survey), submodule=move)


def _moved_at(path: str, move: SubmoduleMove, survey: Survey) -> float:
    disk = Disk(survey.root)
    if move.new and move.new == move.checked_out:
        folder, names = path, ["HEAD", "logs/HEAD"]
    else:
        folder, names = max((each for each in survey.bases if path.startswith(each)), key=len, default=""), ["index"]
    git_dir, _ = git_dirs(disk.absolute(folder))
    return max(disk.changed_at(os.path.join(git_dir, name)) for name in names)
