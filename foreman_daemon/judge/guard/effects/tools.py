"""File tools, and the MCP tools whose name and arguments say plainly what they do."""

import re
from collections.abc import Iterator

from foreman_daemon.core.case import Place
from foreman_daemon.core.events import Call, Edit
from foreman_daemon.core.paths import expanded
from foreman_daemon.core.script import absolute
from foreman_daemon.core.stakes import Copy, Effect, Irreversible, LossKind, PathSelection, Remove, Write
from foreman_daemon.judge.guard.effects.databases import is_disposable, wipes

_STORES = r"(database|db|table|collection|bucket|volume|cluster|project|repo(sitory)?|stack|namespace|instance)s?"


def tool_path(path: str, place: Place) -> str:
    """Hosts expand a leading `~` in a file tool's path."""
    return absolute(place.cwd, expanded(path, place))


def edit_effects(tool: str, edit: Edit, place: Place) -> Iterator[Effect]:
    for change in edit.changes:
        path, spelled = tool_path(change.path, place), f"{tool} {change.path}"
        if change.deleted:
            yield Remove(spelled, (PathSelection("path", path),))
            continue
        yield Write(spelled, path, change.content, replacements=change.replacements, whole=change.content is not None)
        if change.moved_to:
            yield Copy(spelled, path, tool_path(change.moved_to, place), moves=True)


def other_tool_effects(call: Call, place: Place) -> Iterator[Effect]:
    name = re.sub(r"(?<=[a-z])(?=[A-Z])|-", "_", call.tool.rpartition("__")[2]).lower()
    texts = {key: value for key, value in call.arguments.items() if isinstance(value, str)}
    file = texts.get("path") or texts.get("file_path")
    if file and not texts.keys() & {"repo", "owner", "bucket"}:
        if re.fullmatch(r"(delete|remove)(_(file|directory|dir|folder|path))?", name):
            yield Remove(f"{call.tool} {file}", (PathSelection("path", tool_path(file, place)),))
        elif re.fullmatch(r"(write|edit|create)_file", name):
            yield Write(f"{call.tool} {file}", tool_path(file, place), texts.get("content"))
    elif re.search(r"sql|query|execute|migration", name) and not re.search(r"search|explain|docs", name):
        sql = texts.get("sql") or texts.get("query") or texts.get("statement") or ""
        yield from (Irreversible(call.tool, LossKind.DATABASE, does, (table,)) for does, table in wipes(sql))
    elif found := re.search(rf"(?:^|_)(delete|drop|destroy|reset)_{_STORES}$", name):
        subjects = tuple(value[:100] for value in texts.values())[:4]
        kind = LossKind.DATABASE if found[2] in ("database", "db", "table", "collection") else LossKind.INFRASTRUCTURE
        if not is_disposable(" ".join(subjects)):
            yield Irreversible(call.tool, kind, f"{found[1]} the {found[2]} {' '.join(subjects)}".rstrip(), subjects)
