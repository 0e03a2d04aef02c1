"""Which tools a child gets."""

import re
from collections.abc import Sequence
from typing import Any

from foreman_daemon.core.errors import Invalid
from foreman_daemon.core.text import excerpt

READ = ("read", "grep", "find", "ls")
MODIFY = (*READ, "bash", "edit", "write")
PI_DEFAULTS = {"read", "bash", "edit", "write"}
PRESETS = {"none": (), "read": READ, "modify": MODIFY}
JACK, SPAWN, MESSAGE = "jack", "subagent", "agent_message"
DELEGATING = (JACK, SPAWN, "subagent_wait", "subagent_status", "subagent_cancel", "subagent_delete")
ANSWERING = ("jack_subagent_result", "jack_subagent_fail")


def tool_names(given: Any) -> list[str]:
    """From a list, or from comma-separated text."""
    names = given.split(",") if isinstance(given, str) else given
    if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
        raise Invalid("tools: expected a list of names, or names with commas between them")
    names = [name.lower() if name.lower() in MODIFY else name for name in map(str.strip, names) if name]
    for name in names:
        # In Pi's --tools a star is a pattern, and a sign adds to its defaults.
        if not re.fullmatch(r"\w[\w.:-]{0,127}", name):
            raise Invalid(f"tools: {excerpt(name, 200)!r} is not the name of a tool")
    return list(dict.fromkeys(names))


def ordinary(tools: Sequence[str]) -> list[str]:
    return [name for name in tools if name not in (MESSAGE, *DELEGATING, *ANSWERING)]


def grant(wanted: Sequence[str], ceiling: Sequence[str] | None, may_delegate: bool) -> list[str]:
    """Those of `wanted` that the parent has. A script has no tools of its own, and sets no `ceiling`."""
    if ceiling is not None and set(ceiling) >= PI_DEFAULTS and not {"edit", "write"} & set(wanted):
        ceiling = [*ceiling, *READ]  # A default Pi searches with bash, and these do nothing that bash could not.
    barred = ANSWERING if may_delegate else (*ANSWERING, *DELEGATING)
    return [name for name in dict.fromkeys(wanted) if name not in barred and (ceiling is None or name in ceiling)]
