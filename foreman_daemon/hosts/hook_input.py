"""The input that a host gives a command hook."""

import json
import os
import stat
from typing import Any

from pydantic import BaseModel

from foreman_daemon.core.events import Json
from foreman_daemon.hosts.wire import Identity, object_in, text_in


class HookInput(BaseModel):
    """Unknown keys are ignored: each release of a host adds some."""

    session_id: Identity
    cwd: str
    hook_event_name: str
    transcript_path: str | None = None
    turn_id: str | None = None
    prompt_id: str | None = None
    agent_id: str | None = None
    parent_agent_id: str | None = None
    prompt: str | None = None
    tool_name: str | None = None
    tool_use_id: str | None = None
    tool_input: Any = {}
    tool_response: Any = None
    tool_result: Any = None
    error: Any = None
    is_interrupt: bool | None = None
    stop_hook_active: bool | None = None
    last_assistant_message: str | None = None
    prompt_response: Any = None
    background_tasks: list[Any] | None = None
    session_crons: list[Any] | None = None
    notification_type: Any = None
    message: Any = None
    details: Any = None
    reason: Any = None
    timestamp: Any = None

    @property
    def turn(self) -> str:
        return self.turn_id or self.prompt_id or ""

    @property
    def failed(self) -> bool:
        return self.hook_event_name == "PostToolUseFailure"

    @property
    def output(self) -> str:
        return response_text(self.error if self.failed else self.tool_response)


def response_text(response: Any) -> str:
    """The text of a tool's result. A result of some other shape is kept as JSON, so that two can be told apart."""
    text = text_in(response.get("content") if isinstance(response, dict) else response)
    return text or (json.dumps(response, ensure_ascii=False) if response else "")


def read_tail(path: str, limit: int) -> bytes:
    """The last `limit` bytes of a file that a host names. Empty unless it is a regular file that can be read."""
    try:
        if not stat.S_ISREG(os.stat(path).st_mode):
            return b""
        with open(path, "rb") as file:
            file.seek(max(0, file.seek(0, os.SEEK_END) - limit))
            return file.read(limit)
    except (OSError, ValueError):
        return b""


def last_entries(path: str | None, limit: int) -> list[Json]:
    """The lines in the last `limit` bytes of a transcript. One that is cut or half written is left out."""
    lines = read_tail(path or "", limit).split(b"\n")
    return [entry for line in lines if (entry := object_in(line.decode("utf-8-sig", "replace")))]
