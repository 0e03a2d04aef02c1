"""Which changes a call can be the author of."""

import re

from foreman_daemon.core.case import Case
from foreman_daemon.core.events import Edit, Other
from foreman_daemon.core.guard import WriteScope
from foreman_daemon.core.script import Command
from foreman_daemon.judge.readers.checks.invocation import selection_of
from foreman_daemon.judge.readers.effects.tools import tool_path
from foreman_daemon.judge.readers.shell.options import git_call
from foreman_daemon.judge.readers.shell.programs import passive

_WRITING_TOOL = r"(?i)write|edit|create|patch|apply|move|rename|replace|insert|exec|shell|command|generate|download"
_UPDATES_SNAPSHOTS = ("-u", "--update", "--updateSnapshot", "--update-snapshots", "--snapshot-update")


def write_scope_of(case: Case) -> WriteScope | None:
    """None when it writes nothing, or only the files that it names."""
    assert case.call
    if isinstance(operation := case.call.operation, Edit):
        return WriteScope.ALL_FILES if any(change.deleted or change.moved_to for change in operation.changes) else None
    if isinstance(operation, Other):
        return (
            WriteScope.ALL_FILES
            if re.search(_WRITING_TOOL, case.call.tool) and "todo" not in case.call.tool.lower()
            else None
        )
    if case.script is None or case.script.read_only:
        return None
    if case.script.problem:
        return WriteScope.ALL_FILES
    scopes = [scope for command in case.script.commands if (scope := _write_scope(command)) is not None]
    return max(scopes, default=None)


def _write_scope(command: Command) -> WriteScope | None:
    if any(not redirect.target.known for redirect in command.redirects):
        return WriteScope.ALL_FILES
    if passive(command):
        return None
    if command.program == "git" and git_call(command.argv)[1] in ("add", "push", "fetch"):
        return None
    tests = selection_of(command) is not None and not any(word in _UPDATES_SNAPSHOTS for word in command.argv[2:])
    return WriteScope.NEW_FILES if tests else WriteScope.ALL_FILES


def written_paths(case: Case) -> list[str]:
    if case.call and isinstance(case.call.operation, Edit):
        return [tool_path(change.moved_to or change.path, case.place) for change in case.call.operation.changes]
    return [path for command in case.script.commands for path in command.writes] if case.script else []
