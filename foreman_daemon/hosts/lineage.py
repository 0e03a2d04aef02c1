"""Tells from a caller's environment whether an agent, and not the user, started its host."""

import json
from collections.abc import Mapping

from foreman_daemon.core.errors import Invalid
from foreman_daemon.core.events import Author, SessionKey

# The crew sets it for a child, to the JSON of the parent's `[client, session_id]`.
PARENT_VARIABLE = "FOREMAN_PARENT_SESSION"
_SHELL_VARIABLES = ("PI_SESSION_ID", "CODEX_THREAD_ID", "LANGSMITH_LANGGRAPH_API_VARIANT")  # Pi, Codex, Deep Agents


def parent_of(variables: Mapping[str, str]) -> SessionKey | None:
    if not variables.get(PARENT_VARIABLE):
        return None
    try:
        return SessionKey(*map(str, json.loads(variables[PARENT_VARIABLE])))
    except (ValueError, TypeError):
        raise Invalid(f"{PARENT_VARIABLE} is not the JSON of [client, session_id]; unset it") from None


def author_of(client: str, variables: Mapping[str, str], session_id: str = "") -> Author:
    """Who writes the prompts of this host.

    Each host gives its shell tool a variable that it does not give its hooks. So a hook that has one belongs to a run
    that was started from an agent's shell.
    """
    if variables.get(PARENT_VARIABLE):
        return Author.AGENT
    if client == "claude" and variables.get("CLAUDE_CODE_SESSION_ATTENDED") == "1":
        return Author.USER  # Someone is typing, even if an agent once opened this terminal.
    # Claude Code gives CHILD_SESSION to its own hooks too. CLAUDECODE tells nothing: editors set it in their terminals.
    from_claude = "CLAUDE_CODE_EXECPATH" if client == "claude" else "CLAUDE_CODE_CHILD_SESSION"
    marks = (variables.get(name) for name in (*_SHELL_VARIABLES, from_claude))
    return Author.AGENT if any(mark and mark != session_id for mark in marks) else Author.USER
