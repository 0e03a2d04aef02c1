"""Whether a commit or a push went through, by its call's result. `status` is the command's own, where it shows."""

import re

from foreman_daemon.core.events import Ending, ToolResult
from foreman_daemon.judge.readers.checks.report import Outcome
from foreman_daemon.judge.readers.git.calls import committed_nothing, pushed_refs

OUTPUT_READ = 8000
_COMMITTED = r"(?m)^\[[^\]\n]{1,200} [0-9a-f]{7,40}\] "
_COMMIT_REFUSED = r"(?m)\.\.\.Failed$|^husky - .*(?:failed|exited)|^(?:fatal|error): .*(?:commit|identity|email|\.lock)"
_PUSH_REFUSED = (
    r"(?m)^error: (?:failed to push|src refspec)|^fatal: (?:could not read|Could not read|unable to access|"
    r"Authentication|No configured push|The current branch|.* does not appear to be)"
)


def shows_a_commit(output: str) -> bool:
    return bool(re.search(_COMMITTED, output))


def commit_outcome(result: ToolResult, status: int | None) -> Outcome:
    output = result.output[-OUTPUT_READ:]
    if status == 0 or shows_a_commit(result.output):
        return "passed"
    if status or committed_nothing(output) or re.search(_COMMIT_REFUSED, output):
        return "failed"
    return _by_the_whole_call(result)


def push_outcome(result: ToolResult, status: int | None) -> Outcome:
    output = result.output[-OUTPUT_READ:]
    last = [ref.outcome in ("created", "updated") for ref in pushed_refs(output)][-1:]
    if status == 0 or last == [True]:
        return "passed"
    return "failed" if status or last or re.search(_PUSH_REFUSED, output) else _by_the_whole_call(result)


def _by_the_whole_call(result: ToolResult) -> Outcome:
    return "passed" if result.ending is Ending.RAN and not result.failed else "unknown"
