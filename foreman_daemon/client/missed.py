"""Notes what a pause kept from us: that a prompt ended the job before it, and when the agent's calls ran.

A note is a file with a hash of the session for its name. It holds the id of the prompt, or times. No text is kept.
"""

import contextlib
import hashlib
import json
import os
import time
from typing import Any

from foreman_daemon.client.layout import Layout
from foreman_daemon.client.wrappers import own_words

KEPT_FOR = 30 * 24 * 3600  # Seconds.
_PROMPTS = ("UserPromptSubmit", "BeforeAgent", "input", "prompt", "beforeRequest")
_BEFORE_CALL = ("PreToolUse", "BeforeTool", "tool_call", "beforeTool")
_AFTER_CALL = ("PostToolUse", "PostToolUseFailure", "AfterTool", "tool_result", "afterTool")
MOST_NOTED = 2**20  # Bytes of times.
CLOCK_TICK = 0.01


def note_missed(layout: Layout, body: bytes) -> None:
    """For any event of any host. A pause is the way out of every fault, so nothing here may fail."""
    with contextlib.suppress(OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
        document = json.loads(body)
        event = document.get("event", document)
        name = event.get("hook_event_name", event.get("type"))
        os.makedirs(layout.missed_prompts, 0o700, exist_ok=True)
        if name in (*_BEFORE_CALL, *_AFTER_CALL):
            with open(
                f"{_note_of(layout, document['session_id'])}.calls", "a", encoding="ascii", opener=_privately
            ) as note:
                note.write(f"{'<' if name in _BEFORE_CALL else '>'}{time.time()}\n" * (note.tell() < MOST_NOTED))
        if name not in _PROMPTS or not _begins_a_job(event):
            return
        with open(_note_of(layout, document["session_id"]), "w", encoding="utf-8", opener=_privately) as note:
            note.write(document.get("turn_id") or document.get("prompt_id") or document.get("work_id") or "")
        for entry in list(os.scandir(layout.missed_prompts)):
            if entry.stat().st_mtime < time.time() - KEPT_FOR:
                os.unlink(entry.path)


def take_missed(layout: Layout, session_id: str) -> str | None:
    """The id of the session's last missed prompt, once. It is empty if the host gave none."""
    if not os.access(path := _note_of(layout, session_id), os.F_OK):
        return None
    with contextlib.suppress(OSError), open(path, encoding="utf-8", errors="replace") as note:
        os.unlink(path)
        return note.read(1000)
    return None


def take_missed_calls(layout: Layout, session_id: str) -> list[tuple[float, float]]:
    """When each began and ended, once. Of a call whose beginning or end was seen, only the other is known."""
    if not os.access(path := f"{_note_of(layout, session_id)}.calls", os.F_OK):
        return []
    calls: dict[float, float] = {}
    with contextlib.suppress(OSError, ValueError), open(path, encoding="ascii") as note:
        os.unlink(path)
        for line in note:
            began = float(line[1:]) - CLOCK_TICK if line[0] == "<" or not calls else next(reversed(calls))
            calls[began] = float(line[1:])
    return list(calls.items())


def _begins_a_job(event: dict[str, Any]) -> bool:
    if event.get("source") == "extension":
        return False
    adds = event.get("amends") or event.get("streamingBehavior") or event.get("agent_id")
    return not adds and bool(own_words(event.get("prompt") or event["text"]))


def _note_of(layout: Layout, session_id: str) -> str:
    name = hashlib.blake2b(session_id.encode(errors="replace"), digest_size=12).hexdigest()
    return f"{layout.missed_prompts}/{name}"


def _privately(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)
