"""Which changes a call can be the author of."""

import re

from foreman_daemon.core.case import View
from foreman_daemon.core.events import Edit, Other
from foreman_daemon.core.guard import WriteScope
from foreman_daemon.core.script import Command
from foreman_daemon.judge.guard.effects.tools import tool_path
from foreman_daemon.judge.readers.checks.invocation import selection_of
from foreman_daemon.judge.readers.git.calls import read_git
from foreman_daemon.judge.readers.shell.programs import passive

_WRITING_TOOL = r"(?i)write|edit|create|patch|apply|move|rename|replace|insert|exec|shell|command|generate|download"
_UPDATES_SNAPSHOTS = ("-u", "--update", "--updateSnapshot", "--update-snapshots", "--snapshot-update")


def write_scope_of(view: View) -> WriteScope | None:
    """None when it writes nothing, or only the files that it names."""
    assert view.call
    if isinstance(operation := view.call.operation, Edit):
        return WriteScope.ALL_FILES if any(change.deleted or change.moved_to for change in operation.changes) else None
    if isinstance(operation, Other):
        return (
            WriteScope.ALL_FILES
            if re.search(_WRITING_TOOL, view.call.tool) and "todo" not in view.call.tool.lower()
            else None
        )
    if view.script is None or view.script.read_only:
        return None
    if view.script.problem:
        return WriteScope.ALL_FILES
    scopes = [scope for command in view.script.commands if (scope := _write_scope(command)) is not None]
    return max(scopes, default=None)


def _write_scope(command: Command) -> WriteScope | None:
    if any(not redirect.target.known for redirect in command.redirects):
        return WriteScope.ALL_FILES
    if passive(command):
        return None
    if (git := read_git(command)) and git.verb in ("add", "push", "fetch"):
        return None
    tests = selection_of(command) is not None and not any(word in _UPDATES_SNAPSHOTS for word in command.argv[2:])
    return WriteScope.NEW_FILES if tests else WriteScope.ALL_FILES


def written_paths(view: View) -> list[str]:
    if view.call and isinstance(view.call.operation, Edit):
        return [tool_path(change.moved_to or change.path, view.place) for change in view.call.operation.changes]
    return [path for command in view.script.commands for path in command.writes] if view.script else []
