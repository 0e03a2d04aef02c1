"""The adapter for hosts with command hooks. They differ only in their tools and in which answers they obey."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from foreman_daemon.core.errors import Invalid
from foreman_daemon.core.events import (
    Author,
    Call,
    End,
    Envelope,
    Event,
    Finish,
    Json,
    Operation,
    Prompt,
    SessionKey,
    Start,
    ToolCall,
    ToolResult,
)
from foreman_daemon.core.text import clip, digest
from foreman_daemon.core.verdict import Action, Verdict
from foreman_daemon.hosts.hook_input import HookInput
from foreman_daemon.hosts.lineage import author_of
from foreman_daemon.hosts.notifications import late_results
from foreman_daemon.hosts.wire import validated, working_directory

EVENTS = ("SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "PostToolUseFailure", "Stop", "SessionEnd")
NOTIFICATION = "<task-notification>"
RESULT_LIMIT = 6000  # Codex cuts what a hook says at about 10 KB.
END_YOUR_TURN = "Make no more tool calls. End your turn, and tell the user why you were stopped."


@dataclass(frozen=True, slots=True)
class HookHost:
    client: str
    operation: Callable[[str, Json], Operation]
    result: Callable[[Call, HookInput], ToolResult]
    halts_at: tuple[str, ...] = ()  # The tool events at which it obeys `continue: false`.
    block_replaces_result: bool = False

    def call(self, name: str, arguments: Any, call_id: str | None = None) -> Call:
        arguments = arguments if isinstance(arguments, dict) else {"input": arguments}
        return Call(name, self.operation(name, arguments), arguments, call_id or "")

    def parse(self, document: Json, variables: Mapping[str, str]) -> Envelope | None:
        name = document.get("hook_event_name")
        if isinstance(name, str) and name not in EVENTS:
            return None  # Among them SubagentStop, which is not the parent's finish.
        hook = validated(HookInput, document)
        event = self._event(hook, variables)
        # A steer comes under the id of the turn that it interrupts, so the id alone does not name a prompt.
        work_id = digest(hook.turn, event.text.strip()) if isinstance(event, Prompt) and hook.turn else None
        key = SessionKey(self.client, hook.session_id)
        return Envelope(key, working_directory(hook.cwd), event, work_id, subagent=hook.agent_id or "")

    def _event(self, hook: HookInput, variables: Mapping[str, str]) -> Event:
        match hook.hook_event_name:
            case "SessionStart":
                return Start()
            case "SessionEnd":
                return End()
            case "UserPromptSubmit":
                return self._prompt(hook, variables)
            case "Stop":
                return _finish(hook)
        if not hook.tool_name:
            raise Invalid(f"tool_name: {hook.hook_event_name} needs the name of a tool")
        call = self.call(hook.tool_name, hook.tool_input, hook.tool_use_id)
        return ToolCall(call) if hook.hook_event_name == "PreToolUse" else self.result(call, hook)

    def _prompt(self, hook: HookInput, variables: Mapping[str, str]) -> Prompt:
        if hook.prompt is None:
            raise Invalid("prompt: UserPromptSubmit needs the text of the prompt")
        if hook.prompt.lstrip().startswith(NOTIFICATION):
            return Prompt(hook.prompt, Author.AGENT, amends=True, results=late_results(hook.prompt))
        if hook.agent_id:
            return Prompt(hook.prompt, Author.AGENT, amends=True)
        author, picture_only = author_of(self.client, variables, hook.session_id), not hook.prompt.strip()
        return Prompt(hook.prompt, author, amends=picture_only, turn=hook.turn)

    def render(self, document: Json, envelope: Envelope, verdict: Verdict) -> Json:
        name, event = document["hook_event_name"], envelope.event
        if isinstance(event, End):
            return {}
        # Context at a finish would make Claude Code go on, so there a warning is for the user alone.
        warns_user = verdict.action is Action.STEER and isinstance(event, Finish)
        answer = {} if warns_user else self._answer(name, event, verdict)
        shown = verdict.reason if warns_user or verdict.action is Action.HALT else ""
        if message := f"{shown}\n{verdict.notice}".strip():
            answer["systemMessage"] = message
        return answer

    def _answer(self, name: str, event: Event, verdict: Verdict) -> Json:
        """Never `allow`, which would skip the host's own question to the user, and never `ask`, which Codex ignores."""
        reason, halt = verdict.reason, {"continue": False, "stopReason": verdict.reason}
        if verdict.action is Action.ALLOW:
            return {}
        if verdict.action is Action.STEER:
            return {"hookSpecificOutput": {"hookEventName": name, "additionalContext": reason}}
        if not isinstance(event, ToolCall | ToolResult):
            return halt if verdict.action is Action.HALT else {"decision": "block", "reason": reason}
        if verdict.action is not Action.HALT:
            return self._refusal(event, reason)
        if name in self.halts_at:
            return self._refusal(event, reason) | halt
        # The halt stays in force: each later call is refused, and the finish ends the turn.
        return self._refusal(event, f"{reason}\n{END_YOUR_TURN}")

    def _refusal(self, event: ToolCall | ToolResult, reason: str) -> Json:
        if isinstance(event, ToolCall):
            denial = {"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": reason}
            return {"hookSpecificOutput": denial}
        if self.block_replaces_result:
            status = "" if event.exit_code is None else f" (exit code {event.exit_code})"
            reason += f"\n\nThe call did run{status}. Its result:\n{clip(event.output, RESULT_LIMIT)}"
        return {"decision": "block", "reason": reason}


def _finish(hook: HookInput) -> Finish:
    # Anyone's Stop hook sets `stop_hook_active`. Where turns have ids, our own count of continuations is the truth.
    continued = bool(hook.stop_hook_active) and not hook.turn
    waiting = any(isinstance(task, dict) and task.get("status") == "running" for task in hook.background_tasks or ())
    return Finish(hook.last_assistant_message or "", continued, waiting)
