"""A job that was done out of sight: its diff and the results of checks are all that is known of it."""

from collections.abc import Mapping
from dataclasses import replace

from foreman_daemon.core.case import Case, Place, Unknown
from foreman_daemon.core.changes import Changes
from foreman_daemon.core.events import Call, Finish, Other, Prompt, ToolResult
from foreman_daemon.core.settings import Settings
from foreman_daemon.judge.engine import open_case
from foreman_daemon.judge.facts import CHANGES
from foreman_daemon.judge.finish.facts import NAMED_FILES, TEST_TEXTS, UNWATCHED
from foreman_daemon.judge.playback import Playback
from foreman_daemon.supervisor.facts.finish import named_files, nearby_tests

BEGAN, CHANGED, WORKED, ENDED = 1, 2, 3, 4  # The job's clock.


def finish_of(place: Place, settings: Settings, start: str, message: str, variables: Mapping[str, str]) -> Case:
    """It began at the commit `start`. It may have done anything, so no claim is false for want of a call."""
    playback = Playback(place, settings, rules=())
    playback.session.started_at = BEGAN
    playback.judge(Prompt("Work on this branch."), at=BEGAN)
    playback.judge(ToolResult(Call("subagent", Other())), at=WORKED)
    playback.session.job.head, playback.session.job.baseline = start, f"clean:{start}"
    playback.session.job.owns_all_commits = True
    return open_case(Case(playback.session, Finish(message), place, ENDED, settings, variables))


def provide_diff(case: Case, changes: Changes) -> Changes:
    """Returns the changes on the job's clock."""
    changes = replace(changes, files=tuple(replace(each, changed_at=CHANGED) for each in changes.files))
    case.provide(CHANGES, changes)
    case.provide(UNWATCHED, True)
    if not isinstance(files := named_files.look_up(case), Unknown):
        case.provide(NAMED_FILES, {name: file and replace(file, changed_at=0) for name, file in files.items()})
    case.provide(TEST_TEXTS, nearby_tests.texts_of_tests(case))
    return changes
