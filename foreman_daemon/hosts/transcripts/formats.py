"""Tells the formats of recorded runs apart, by content."""

from collections.abc import Iterator
from typing import Protocol

from foreman_daemon.core.errors import Invalid
from foreman_daemon.core.events import Json
from foreman_daemon.hosts.transcripts import claude, codex, corpus, pi
from foreman_daemon.hosts.transcripts.recording import RecordedRun, Recording

LINES_TRIED = 200


class TranscriptFormat(Protocol):
    def recognises(self, document: Json) -> bool: ...
    def runs(self, recording: Recording) -> Iterator[RecordedRun]: ...


FORMATS: dict[str, TranscriptFormat] = {"pi": pi, "codex": codex, "claude": claude, "corpus": corpus}


def format_of(recording: Recording) -> str:
    """The first lines may be broken, or say nothing."""
    for _, document in recording.documents(LINES_TRIED):
        for name, reader in FORMATS.items():
            if reader.recognises(document):
                return name
    raise Invalid("not a Pi session, a Codex rollout, a Claude Code transcript or runs in the corpus format")
