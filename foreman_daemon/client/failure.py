"""What the shim tells each host when the supervisor has given no answer."""

import json
import re

ADVICE = "Run `foremand doctor` to find the fault, or `foremand pause` to work unsupervised."
_EVENT = re.compile(rb'(?<!\\)"hook_event_name"\s*:\s*"(\w+)"')
_LET_THROUGH = {
    "SessionStart", "UserPromptSubmit", "PostToolUse", "PostToolUseFailure", "Stop", "SubagentStart", "SubagentStop",
    "SessionEnd",
}  # fmt: skip


def failure_answer(client: str, body: bytes, cause: str) -> bytes | None:
    """The answer to print with exit 0, or None for exit 2.

    Hosts other than Pi read exit 2 as a block. At a finish that would send the agent back for ever, so there only a
    tool call is refused. The event is found by pattern, because the body may be the very thing that is broken.
    """
    found = None if client in ("pi", "pi-durable") else _EVENT.search(body)
    event = found[1].decode() if found else ""
    message = f"The foreman supervisor failed: {cause}. {ADVICE}"
    if event == "PreToolUse":
        reason = f"This call was refused. Stop and tell the user: {message}"
        denial = {"hookEventName": event, "permissionDecision": "deny", "permissionDecisionReason": reason}
        return json.dumps({"hookSpecificOutput": denial}).encode()
    return json.dumps({"systemMessage": message}).encode() if event in _LET_THROUGH else None
