"""The adapter of a host with command hooks. It speaks Claude Code's format, and a host overrides what it does not."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, ClassVar

from foreman_daemon.core.errors import Invalid
from foreman_daemon.core.events import (
    Author,
    Call,
    Died,
    End,
    Envelope,
    Event,
    Finish,
    Interrupt,
    Json,
    Notice,
    Operation,
    Prompt,
    SessionKey,
    Start,
    ToolCall,
    ToolResult,
    Waiting,
)
from foreman_daemon.core.text import clip, digest
from foreman_daemon.core.verdict import Action, Verdict
from foreman_daemon.hosts.hook_input import HookInput
from foreman_daemon.hosts.wire import objects_in, text_in, validated, working_directory

RESULT_LIMIT = 6000  # Codex cuts what a hook says at about 10 KB.
END_YOUR_TURN = "Make no more tool calls. End your turn, and tell the user why you were stopped."
_LASTING_TASKS = ("shell", "monitor", "teammate")  # Any other kind, such as a subagent, ends and wakes the agent.


class HookAdapter(ABC):
    # The host's name for each event that we supervise. `install` wires these, and any other is answered with `{}`.
    events: ClassVar[Mapping[str, type[Event]]] = {
        "SessionStart": Start,
        "UserPromptSubmit": Prompt,
        "PreToolUse": ToolCall,
        "PostToolUse": ToolResult,
        "PostToolUseFailure": ToolResult,
        "Stop": Finish,
        "SessionEnd": End,
        "Notification": Waiting,
    }
    input: ClassVar[type[HookInput]] = HookInput
    halts_at: ClassVar[tuple[str, ...]] = ()  # The tool events at which it obeys `continue: false`.
    # The types of notification that ask the user something. Others, such as that of an idle prompt, hold up no turn.
    questions: ClassVar[tuple[str, ...]] = ("permission_prompt", "elicitation_dialog", "elicitation_url_dialog")
    block_replaces_result: ClassVar[bool] = False
    shows_stop_reason: ClassVar[bool] = True  # The user reads the `stopReason` of a halt.
    hears_before_calls: ClassVar[bool] = True  # The agent reads the context that comes with a call that is let run.
    echoes_send_backs: ClassVar[bool] = False  # The reason of a send-back comes in again as a prompt, unmarked.

    def __init__(self, client: str) -> None:
        self.client = client

    @abstractmethod
    def operation(self, name: str, arguments: Json) -> Operation: ...

    @abstractmethod
    def result(self, call: Call, hook: HookInput) -> ToolResult: ...

    def call(self, name: str, arguments: Any, call_id: str | None = None) -> Call:
        arguments = arguments if isinstance(arguments, dict) else {"input": arguments}
        return Call(name, self.operation(name, arguments), arguments, call_id or "")

    def parse(self, document: Json, variables: Mapping[str, str]) -> Envelope | None:
        name = document.get("hook_event_name")
        if isinstance(name, str) and name not in self.events:
            return None  # Among them SubagentStop, which is not the parent's finish.
        hook = validated(self.input, document)
        working_directory(hook.cwd)
        if (event := self._event(hook, variables)) is None:
            return None
        # A steer comes under the id of the turn that it interrupts, so the id alone does not name a prompt.
        work_id = digest(hook.turn, event.text.strip()) if isinstance(event, Prompt) and hook.turn else None
        key = SessionKey(self.client, hook.session_id)
        first_finish = isinstance(event, Finish) and not hook.stop_hook_active
        distinct = bool(hook.tool_use_id or hook.timestamp) or first_finish or isinstance(event, Start | End)
        return Envelope(key, hook.cwd, event, work_id, subagent=hook.agent_id or "", distinct=distinct)

    def _event(self, hook: HookInput, variables: Mapping[str, str]) -> Event | None:
        kind = self.events[hook.hook_event_name]
        if kind is Prompt:
            if hook.prompt is None:
                raise Invalid(f"prompt: {hook.hook_event_name} needs the text of the prompt")
            return self.prompt(hook.prompt, hook, variables)
        if kind is Finish:
            return self.finish(hook)
        if kind is Waiting:
            return self.question(hook)
        if kind is Died:  # A subagent's error is only a result to its parent.
            return None if hook.agent_id else Died(hook.last_assistant_message or text_in(hook.error))
        if kind is Interrupt:
            return Interrupt(denied=hook.reason == "permission_denied")
        if kind in (Start, End):
            return Start() if kind is Start else End()
        if not hook.tool_name:
            raise Invalid(f"tool_name: {hook.hook_event_name} needs the name of a tool")
        call = self.live_call(self.call(hook.tool_name, hook.tool_input, hook.tool_use_id), hook)
        return ToolCall(call) if kind is ToolCall else self.result(call, hook)

    def live_call(self, call: Call, hook: HookInput) -> Call:
        """The call, with what only a hook can add, and a transcript cannot."""
        return call

    def prompt(self, text: str, hook: HookInput, variables: Mapping[str, str]) -> Prompt:
        if hook.agent_id:
            return Prompt(text, Author.AGENT, amends=True)
        picture_only = not text.strip()
        return Prompt(text, amends=picture_only, turn=hook.turn, may_echo=self.echoes_send_backs)

    def question(self, hook: HookInput) -> Waiting | None:
        return Waiting(text_in(hook.message)) if hook.notification_type in self.questions else None

    def finish(self, hook: HookInput) -> Finish:
        # Anyone's Stop hook sets `stop_hook_active`. Where turns have ids, our own count of continuations is the truth.
        # So it is where a send-back is seen to return.
        continued = bool(hook.stop_hook_active) and not (hook.turn or self.echoes_send_backs)
        tasks = [task for task in objects_in(hook.background_tasks) if task.get("status") in ("running", "pending")]
        waiting = any(task.get("type") not in _LASTING_TASKS and "command" not in task for task in tasks)
        commands = tuple(command for task in tasks if (command := text_in(task.get("command"))))
        crons = hook.session_crons
        scheduled = None if crons is None else tuple(text_in(cron.get("prompt")) for cron in objects_in(crons))
        return Finish(hook.last_assistant_message or "", continued, waiting, commands, scheduled)

    def render(self, document: Json, envelope: Envelope, verdict: Verdict) -> Json:
        name, event = document["hook_event_name"], envelope.event
        if isinstance(event, Interrupt | End | Notice):
            return {}
        # Context at a finish would make Claude Code go on, so there a warning is for the user alone.
        unheard = isinstance(event, Finish) or (isinstance(event, ToolCall) and not self.hears_before_calls)
        warns_user = verdict.action is Action.STEER and unheard
        answer = {} if warns_user else self._answer(name, event, verdict)
        turn_ends = verdict.action is Action.HALT and not isinstance(event, ToolCall | ToolResult)
        shown = verdict.for_user if warns_user or (turn_ends and not self.shows_stop_reason) else ""
        if message := "\n".join(filter(None, [shown, verdict.receipt, verdict.notice])):
            answer["systemMessage"] = message
        return answer

    def _answer(self, name: str, event: Event, verdict: Verdict) -> Json:
        """Never `allow`, which would skip the host's own question to the user, and never `ask`, which Codex ignores."""
        if verdict.action is Action.ALLOW:
            return {}
        if verdict.action is Action.STEER:
            return self.context(name, verdict.reason)
        if verdict.action is Action.BLOCK:
            return self._refusal(event, verdict.reason)
        if not isinstance(event, ToolCall | ToolResult):
            return self.halt(verdict.for_user)
        # The host shows every refusal, so only the context has the whole reason. Where it cannot halt here, the halt
        # stays in force: each later call is refused, and the finish ends the turn.
        answer = self._refusal(event, f"Halted ({verdict.rule}): [id {verdict.decision_id}] {END_YOUR_TURN}")
        for key, value in self.context(name, verdict.reason).items():
            answer[key] = answer[key] | value if key in answer else value
        return answer | self.halt(verdict.for_user) if name in self.halts_at else answer

    def _refusal(self, event: Event, reason: str) -> Json:
        if isinstance(event, ToolCall):
            return self.denial(reason)
        if isinstance(event, ToolResult) and self.block_replaces_result:
            status = "" if event.exit_code is None else f" (exit code {event.exit_code})"
            reason += f"\n\nThe call did run{status}. Its result:\n{clip(event.output, RESULT_LIMIT)}"
        return {"decision": "block", "reason": reason}

    def denial(self, reason: str) -> Json:
        """Refuses a call. The shim has a copy, in client/wire.py."""
        denial = {"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": reason}
        return {"hookSpecificOutput": denial}

    def context(self, name: str, text: str) -> Json:
        """Tells the agent something at the event `name`, and stops nothing."""
        return {"hookSpecificOutput": {"hookEventName": name, "additionalContext": text}}

    def halt(self, reason: str) -> Json:
        return {"continue": False, "stopReason": reason}
