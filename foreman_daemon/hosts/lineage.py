"""Tells from a caller's environment whether an agent, and not the user, started its host."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from foreman_daemon.core.errors import Invalid
from foreman_daemon.core.events import Author, SessionKey

# The crew sets it for a child, to the JSON of the parent's `[client, session_id]`.
PARENT_VARIABLE = "FOREMAN_PARENT_SESSION"
# Each of the crew has it, a job of `foremand run` too. By it, all that one has started is found.
MARK_VARIABLE = "FOREMAN_CREW_TURN"


@dataclass(frozen=True, slots=True)
class Lineage:
    """The variables that show a process to come from the shell of a host's agent."""

    variable: str = ""  # The host sets it for the commands that its agent runs.
    nested: str | None = None  # If its own hooks get that too: one that they do not get, or "" when there is none.
    names_session: bool = False  # The value is a session's id, which that session's own hooks may have.
    attended: str = ""  # It is 1 while someone is typing, even if an agent once opened the terminal.


def parent_of(variables: Mapping[str, str]) -> SessionKey | None:
    if not variables.get(PARENT_VARIABLE):
        return None
    try:
        return SessionKey(*map(str, json.loads(variables[PARENT_VARIABLE])))
    except (ValueError, TypeError):
        raise Invalid(f"{PARENT_VARIABLE} is not the JSON of [client, session_id]; unset it") from None


def author_of(own: Lineage, others: Iterable[Lineage], variables: Mapping[str, str], session_id: str) -> Author:
    """Who writes the prompts of a session, in a host whose lineage is `own`."""
    if variables.get(PARENT_VARIABLE):
        return Author.AGENT
    if variables.get(own.attended) == "1":
        return Author.USER
    mark = variables.get(own.variable if own.nested is None else own.nested)
    nested = mark and not (own.names_session and mark == session_id)
    return Author.AGENT if nested or any(variables.get(other.variable) for other in others) else Author.USER
