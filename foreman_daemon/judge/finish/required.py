"""Which of the checks that the user requires are due at an event, and which of those have surely not run."""

import posixpath
from collections.abc import Iterator, Sequence
from dataclasses import replace

from foreman_daemon.core.case import View
from foreman_daemon.core.events import Finish, ToolCall
from foreman_daemon.core.paths import matches_pattern
from foreman_daemon.core.project_checks import Part
from foreman_daemon.core.requirements import Requirement, When
from foreman_daemon.core.script import is_below
from foreman_daemon.core.settings import Level
from foreman_daemon.judge.finish.standing import standing_of
from foreman_daemon.judge.finish.tree_runs import TreeRuns, WantedPart
from foreman_daemon.judge.readers import paths
from foreman_daemon.judge.readers.checks.purposes import OWN_JOB, CheckPurpose
from foreman_daemon.judge.readers.git.calls import GitCall, read_git
from foreman_daemon.judge.readers.language.requirements.commands import simple_command

RULE_ID = "required-check-not-run"


def shipping(view: View) -> dict[When, GitCall]:
    """The commit and the push that a call is about to make, if a check is required before them."""
    wanted = {each.when for each in view.session.instructions.requirements} - {When.FINISH}
    if (
        not (wanted and view.script and isinstance(view.event, ToolCall))
        or view.settings.rules.get(RULE_ID) is Level.OFF
    ):
        return {}
    calls = [git for command in view.script.commands if (git := read_git(command)) and not command.remote]
    steps = [(When.COMMIT, git) for git in calls if git.commits and git.verb == "commit"]
    steps += [(When.PUSH, git) for git in calls if git.pushes and any(each.source for each in git.refspecs)]
    return {when: git for when, git in steps if when in wanted}


def weighs_the_work(view: View) -> bool:
    """Whether the job's changes and results have to be looked at."""
    return isinstance(view.event, Finish) or bool(shipping(view))


def parts_of(requirement: Requirement) -> list[Part]:
    commands = filter(None, map(simple_command, requirement.commands))
    return [Part(tuple(map(str, each.argv)), requirement.folder) for each in commands]


def unmet_in(tree: TreeRuns, requirements: Sequence[Requirement], files: Sequence[str]) -> Iterator[Requirement]:
    """`files` are the work in question."""
    for each in requirements if tree.checks.is_the_jobs else ():
        concerned = [path for path in files if _concerns(each, path)]
        if concerned and all(_is_missing(tree, each, part, concerned) for part in parts_of(each)):
            yield each


def _concerns(requirement: Requirement, path: str) -> bool:
    is_named = any(matches_pattern(path, pattern) for pattern in requirement.paths)
    return is_below(path, requirement.folder) and (is_named if requirement.paths else paths.is_versioned(path))


def _is_missing(tree: TreeRuns, requirement: Requirement, command: Part, files: Sequence[str]) -> bool:
    """A run that failed, or could not start, counts: other rules ask what came of it."""
    began, edits, root = standing_of(tree.view).began, tree.view.session.ledger.edits, tree.evidence.root
    for part in tree.wanted(tree.leaves(command)):
        takes_any = requirement.is_pasted or bool(requirement.paths)
        read = [path for path in files if part.reads(path, with_settings=takes_any)]
        edited = (edits.get(posixpath.join(root, path)) for path in read)
        changed_at = max((edit.at for edit in edited if edit), default=began)
        runs = tree.runs_of(_widened(tree, part, command, requirement), read)
        if read and not any(tree.has_met(run, read, changed_at) for run, _ in runs):
            return True
    return False


def _widened(tree: TreeRuns, part: WantedPart, command: Part, requirement: Requirement) -> WantedPart:
    """Some tests will do for a pasted failure. A task that we cannot read may be made of whatever it is named for."""
    purposes = [replace(each, is_narrow=each.is_narrow or requirement.is_pasted) for each in part.purposes]
    if all(each.name == OWN_JOB for each in purposes) and tree.leaves(command) == (command,):
        purposes += map(CheckPurpose, ("lint", "format", "types"))
    return replace(part, purposes=tuple(purposes))
