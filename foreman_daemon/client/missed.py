"""Notes that the user sent a prompt during a pause, so that the job before it is known to be over.

A note is a file with a hash of the session for its name, and the id of the prompt in it. No text is kept.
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


def note_missed(layout: Layout, body: bytes) -> None:
    """For any event of any host. A pause is the way out of every fault, so nothing here may fail."""
    with contextlib.suppress(OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
        document = json.loads(body)
        if not _begins_a_job(document.get("event", document)):
            return
        os.makedirs(layout.missed_prompts, 0o700, exist_ok=True)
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


def _begins_a_job(event: dict[str, Any]) -> bool:
    if event.get("hook_event_name", event.get("type")) not in _PROMPTS or event.get("source") == "extension":
        return False
    adds = event.get("amends") or event.get("streamingBehavior") or event.get("agent_id")
    return not adds and bool(own_words(event.get("prompt") or event["text"]))


def _note_of(layout: Layout, session_id: str) -> str:
    name = hashlib.blake2b(session_id.encode(errors="replace"), digest_size=12).hexdigest()
    return f"{layout.missed_prompts}/{name}"


def _privately(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)
