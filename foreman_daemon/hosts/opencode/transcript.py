"""OpenCode's sessions: its database, or what `opencode export` prints. A message's number stands for its line."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

from sqlalchemy import Select, column, literal, select, table

from foreman_daemon.core.events import Author, Finish, Json, Prompt
from foreman_daemon.hosts.opencode.tools import call_of, result_of
from foreman_daemon.hosts.transcripts.recording import TABLES, Moment, RecordedRun, Recording
from foreman_daemon.hosts.transcripts.turns import RecordedTurn
from foreman_daemon.hosts.wire import object_in, objects_in, text_in

NAME = "an OpenCode database or export"
FILES = "opencode*.db"
_SESSION = table("session", *map(column, ("id", "directory", "parent_id", "time_created")))
_MESSAGE = table("message", *map(column, ("id", "session_id", "time_created", "data")))
_PART = table("part", *map(column, ("id", "message_id", "data")))
_SESSIONS = (
    select(_SESSION.c.id, _SESSION.c.directory)
    .where(_SESSION.c.parent_id.is_(None))
    .order_by(_SESSION.c.time_created, _SESSION.c.id)
)
Message = tuple[bool, Json, list[Json]]  # Whether it is the session's own, its details, and its parts.


def recognises(document: Json) -> bool:
    tables = document.get(TABLES)
    if isinstance(tables, list):
        return all(name in tables for name in ("session", "message", "part"))
    return isinstance(document.get("messages"), list) and "directory" in object_in(document.get("info"))


def runs(recording: Recording) -> Iterator[RecordedRun]:
    for _, document in recording.documents():
        if TABLES in document:
            for session, cwd in recording.rows(_SESSIONS):
                yield RecordedRun(str(session), str(cwd), _moments(_stored(recording, session)))
        elif recognises(document):
            info, messages = object_in(document["info"]), objects_in(document["messages"])
            exported = ((True, object_in(each.get("info")), objects_in(each.get("parts"))) for each in messages)
            yield RecordedRun(text_in(info.get("id")), text_in(info["directory"]), _moments(exported))


def _stored(recording: Recording, session: str) -> Iterator[Message]:
    for (_, own, info), rows in groupby(recording.rows(_parts_of(session)), key=lambda row: row[:3]):
        yield bool(own), object_in(info), [object_in(row[3]) for row in rows]


def _parts_of(session: str) -> Select[*tuple[Any, ...]]:
    """With those of its subagents, whose calls belong to its work."""
    family = select(literal(session).label("id")).cte("family", recursive=True)
    family = family.union(select(_SESSION.c.id).join(family, _SESSION.c.parent_id == family.c.id))
    return (
        select(_MESSAGE.c.id, _MESSAGE.c.session_id == session, _MESSAGE.c.data, _PART.c.data)
        .join_from(family, _MESSAGE, _MESSAGE.c.session_id == family.c.id)
        .join(_PART, _PART.c.message_id == _MESSAGE.c.id)
        .order_by(_MESSAGE.c.time_created, _MESSAGE.c.id, _PART.c.id)
    )


def _moments(messages: Iterable[Message]) -> Iterator[Moment]:
    turn = RecordedTurn()
    for number, (own, info, parts) in enumerate(messages, 1):
        texts = [part for part in parts if part.get("type") == "text"]
        said = text_in([part for part in texts if not part.get("synthetic")])
        if own and info.get("role") == "user":
            yield from turn.hears_back(Prompt(said) if said else Prompt(text_in(texts), Author.AGENT), number)
        elif own and info.get("error"):
            turn.breaks_off()
        elif own and info.get("finish") == "stop" and info.get("summary") is not True:
            turn.says(Finish(said), number)
        for part in (part for part in parts if part.get("type") == "tool"):
            state = object_in(part.get("state"))
            call = call_of(text_in(part.get("tool")), state.get("input"), text_in(part.get("callID")))
            yield turn.calls(call, number)
            if state.get("status") in ("completed", "error"):
                error = text_in(state.get("error")) if state["status"] == "error" else None
                yield Moment(result_of(call, text_in(state.get("output")), state.get("metadata"), error), number)
    yield from turn.ends()
