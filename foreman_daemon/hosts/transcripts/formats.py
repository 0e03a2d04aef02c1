"""Tells the formats of recorded runs apart, by content."""

from collections.abc import Iterator
from typing import Protocol, cast

from foreman_daemon.core.errors import Invalid
from foreman_daemon.core.events import Json
from foreman_daemon.hosts.registry import HOSTS
from foreman_daemon.hosts.transcripts import corpus
from foreman_daemon.hosts.transcripts.recording import RecordedRun, Recording

LINES_TRIED = 200


class TranscriptFormat(Protocol):
    """A module: a host's `transcript.py`. If its files are not JSON lines, it also has `FILES`, a pattern of names."""

    NAME: str

    def recognises(self, document: Json) -> bool: ...
    def runs(self, recording: Recording) -> Iterator[RecordedRun]: ...


FORMATS: dict[str, TranscriptFormat] = {
    client: cast(TranscriptFormat, module) for client, host in HOSTS.items() if (module := host.part("transcript"))
}
FORMATS["corpus"] = corpus
FILE_NAMES = ("*.jsonl", "*.jsonl.gz", *(name for each in FORMATS.values() if (name := getattr(each, "FILES", ""))))


def format_of(recording: Recording) -> str:
    """The first lines may be broken, or say nothing."""
    for _, document in recording.documents(LINES_TRIED):
        for name, reader in FORMATS.items():
            if reader.recognises(document):
                return name
    *others, last = (reader.NAME for reader in FORMATS.values())
    raise Invalid(f"not {', '.join(others)} or {last}")
