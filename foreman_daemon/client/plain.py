"""Pi's answer without its details, as `@thruwire/foreman-pi` must have it.

That bridge takes any other key for a broken supervisor, and shows `system_message` in place of `reason`, to the agent
too. It acts on advice where ours only shows it.
"""

import json

_FINISHES = ("agent_before_settle", "onYield")  # Advice continues the agent, with no limit.
_DURABLE_CALL = "beforeTool"  # Advice refuses the call.


def plain_answer(answer: bytes, envelope: bytes) -> bytes:
    fields = json.loads(answer)
    action, reason, message = fields["action"], fields.get("reason", ""), fields.get("system_message", "")
    # A halt's message begins with the reason's own points, worded for the user.
    more = [line for line in message.splitlines() if line.partition("): ")[0] not in reason]
    whole = "\n".join([reason, *more])
    if action == "inject_context":
        event = json.loads(envelope.decode("utf-8-sig", "replace"))["event"]["type"]
        if event in _FINISHES or (event == _DURABLE_CALL and message == reason):
            action, message = "allow", whole
    plain = {"action": action, "reason": reason} | ({"system_message": whole} if message else {})
    return json.dumps(plain, ensure_ascii=False, separators=(",", ":")).encode("utf-8", "replace")
