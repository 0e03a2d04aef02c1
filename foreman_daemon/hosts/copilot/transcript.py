"""Copilot CLI's events.jsonl."""

from collections.abc import Iterator

from foreman_daemon.core.events import Json
from foreman_daemon.hosts.copilot.conversation import Conversation
from foreman_daemon.hosts.transcripts.recording import RecordedRun, Recording
from foreman_daemon.hosts.wire import object_in, text_in

NAME = "a Copilot CLI session"


def recognises(document: Json) -> bool:
    return document.get("type") in ("session.start", "user.message", "assistant.message") and "data" in document


def runs(recording: Recording) -> Iterator[RecordedRun]:
    start = next((object_in(entry.get("data")) for _, entry in recording.documents(1)), {})
    cwd = text_in(object_in(start.get("context")).get("cwd"))
    yield RecordedRun(text_in(start.get("sessionId")), cwd, Conversation().moments(recording.documents()))
