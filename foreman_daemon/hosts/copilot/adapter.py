"""Copilot CLI's events. They look like Claude Code's, but a subagent has a session id of its own."""

import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import datetime

from foreman_daemon.core.events import Call, Envelope, Finish, Json, Operation, Prompt, SessionKey, ToolResult, Waiting
from foreman_daemon.hosts.copilot.conversation import Conversation
from foreman_daemon.hosts.copilot.tools import SAVED, operation_of, result_of, results_in
from foreman_daemon.hosts.hook_adapter import HookAdapter
from foreman_daemon.hosts.hook_input import HookInput, last_entries, read_tail
from foreman_daemon.hosts.recent import Recent
from foreman_daemon.hosts.wire import object_in, text_in, validated

TAIL_LIMIT = 64 * 1024
TRANSCRIPT_WINDOW = 2**20
LATEST_WRITE = 3  # Seconds after a finish, by which the transcript has reached it.


class CopilotAdapter(HookAdapter):
    block_replaces_result = echoes_send_backs = True
    shows_stop_reason = False

    def __init__(self, client: str) -> None:
        super().__init__(client)
        self._sessions: Recent[str] = Recent()  # By subagent. One that another has started names only that one.

    def parse(self, document: Json, variables: Mapping[str, str]) -> Envelope | None:
        if document.get("hook_event_name") == "Notification" and "sessionId" in document:  # Its only such spelling.
            document = {"session_id": document["sessionId"], **document}
        if _is_an_editors(document) or not (envelope := super().parse(document, variables)):
            return None
        hook = validated(self.input, document)
        if isinstance(envelope.event, Finish):
            finish = None if hook.agent_id else _recorded_finish(hook)
            # Without the message, an honest report would be sent back too.
            return replace(envelope, event=finish) if finish else None
        if isinstance(envelope.event, Waiting) and (session := self._sessions.get(hook.session_id, "")):
            return replace(envelope, key=SessionKey(self.client, session), subagent=hook.session_id)
        if not (hook.agent_id and hook.parent_agent_id):
            return envelope
        session = self._sessions.get(hook.parent_agent_id, hook.parent_agent_id)
        self._sessions.keep(hook.agent_id, session)
        return replace(envelope, key=SessionKey(self.client, session))

    def operation(self, name: str, arguments: Json) -> Operation:
        return operation_of(name, arguments)

    def result(self, call: Call, hook: HookInput) -> ToolResult:
        response = object_in(hook.tool_result)
        text = text_in(response.get("text_result_for_llm")) or hook.output
        saved = read_tail(found[1], TAIL_LIMIT) if (found := SAVED.match(text)) else b""
        failed = hook.failed or response.get("result_type", "success") != "success"
        return result_of(call, text, failed, saved.decode(errors="replace"))

    def prompt(self, text: str, hook: HookInput, variables: Mapping[str, str]) -> Prompt:
        return replace(super().prompt(text, hook, variables), results=results_in(text))

    def context(self, name: str, text: str) -> Json:
        return super().context(name, text) if name == "PreToolUse" else {"additionalContext": text}


def _is_an_editors(document: Json) -> bool:
    """VS Code runs the same hooks, with tools of its own, and may name no session or folder. It must not be refused."""
    named = {"session_id", "cwd"} <= document.keys()
    return "timestamp" in document and not named and not text_in(document.get("tool_name"))[:1].isupper()


def _recorded_finish(hook: HookInput) -> Finish | None:
    """The message is only in the transcript, which is written a moment late."""
    stopped_at = _seconds(hook.timestamp)
    deadline = min(stopped_at, time.time()) + LATEST_WRITE
    while entries := last_entries(hook.transcript_path, TRANSCRIPT_WINDOW):
        if _seconds(entries[-1].get("timestamp")) >= stopped_at or time.time() > deadline:
            break
        time.sleep(0.02)
    moments = Conversation().moments(enumerate(entries))
    finish = next((each.event for each in reversed(list(moments))), None)
    return finish if isinstance(finish, Finish) else None


def _seconds(timestamp: object) -> float:
    with suppress(ValueError, OverflowError):
        return datetime.fromisoformat(str(timestamp)).timestamp()
    return 0


ADAPTER = CopilotAdapter("copilot")
