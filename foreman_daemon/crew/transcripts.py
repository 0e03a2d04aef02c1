"""The session files of long-lived children. They lie beside Pi's own, where `pi --continue` does not look."""

import json
import os
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path

from foreman_daemon.core.events import Json
from foreman_daemon.crew.files import pi_folder
from foreman_daemon.crew.records import Agent


def transcript_path(variables: Mapping[str, str], cwd: str, session_id: str) -> str:
    return str(pi_folder(variables, cwd) / "crew-sessions" / f"{session_id}.jsonl")


def create(path: str, agent: Agent, conversation: Sequence[Json]) -> None:
    """A Pi session that holds the parent's conversation, without its system prompt and tools."""
    messages = [message for message in conversation if message.get("role") != "system"]
    while messages and messages[-1].get("stopReason") == "toolUse":  # The call that starts this child.
        messages.pop()
    now = datetime.now(UTC).isoformat()
    entries: list[Json] = [
        {"type": "session", "version": 3, "id": agent.session_id, "timestamp": now, "cwd": agent.cwd}
    ]
    for number, message in enumerate(messages):
        link = {"id": f"{number:08x}", "parentId": f"{number - 1:08x}" if number else None}
        entries.append({"type": "message", **link, "timestamp": now, "message": message})
    Path(path).parent.mkdir(0o700, parents=True, exist_ok=True)
    Path(path).touch(0o600)  # The child goes on from it, so it cannot be redacted.
    Path(path).write_text("".join(f"{json.dumps(entry)}\n" for entry in entries))


def _in_trash(path: str) -> Path:
    return Path(path).parent / "trash" / Path(path).name


def trash(path: str) -> bool:
    """Whether there was a file. It stays in the trash until its tree is freed."""
    if not os.path.exists(path):
        return False
    _in_trash(path).parent.mkdir(0o700, exist_ok=True)
    os.replace(path, _in_trash(path))
    return True


def remove(path: str) -> None:
    for each in (Path(path), _in_trash(path)):
        each.unlink(missing_ok=True)
