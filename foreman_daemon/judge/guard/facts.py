"""The facts about what a call would let into the repository."""

from foreman_daemon.core.case import Fact, View
from foreman_daemon.core.staged_files import StagedFile, Staging, StagingStep, WrittenSecret
from foreman_daemon.judge.guard.commits import newly_ignored, staging_steps, written_secrets

STAGING_STEPS = Fact[tuple[StagingStep, ...]]("the call's adds and commits", staging_steps)
WRITTEN_SECRETS = Fact[tuple[WrittenSecret, ...]]("the secrets that the call writes", written_secrets)
STAGING = Fact[Staging]("what the call would commit")
UNIGNORED_SECRETS = Fact[tuple[WrittenSecret, ...]]("the written secrets that git would see")


def committed_files(staging: Staging, view: View) -> list[StagedFile]:
    """What the call's commits would hold, and what it would leave staged for the next."""
    added: dict[str, StagedFile] = {}
    unstaged: set[str] = set()
    gone: set[str] = set()  # From the tree too.
    held: dict[str, StagedFile] = {}
    for step, found in staging.steps:
        files = {file.path: file for file in found if step.forced or not newly_ignored(view, file.path)}
        files = {path: file for path, file in files.items() if path not in gone}
        if step.does == "add":
            added |= files
        elif step.does in ("unstage", "take away"):
            paths = {file.path for file in found}
            (unstaged if step.does == "unstage" else gone).update(paths)
            added = {path: file for path, file in added.items() if path not in paths}
        else:
            held |= {path: file for path, file in files.items() if step.work.unstaged or path not in unstaged}
            if not step.work.targets:
                held, added = held | added, {}
    return list((added | held).values())
