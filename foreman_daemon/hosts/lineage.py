"""Tells from a caller's environment whether an agent, and not the user, started its host."""

import json
from collections.abc import Mapping

from foreman_daemon.core.errors import Invalid
from foreman_daemon.core.events import Author, SessionKey

# The crew sets it for a child, to the JSON of the parent's `[client, session_id]`.
PARENT_VARIABLE = "FOREMAN_PARENT_SESSION"


def parent_of(variables: Mapping[str, str]) -> SessionKey | None:
    if not variables.get(PARENT_VARIABLE):
        return None
    try:
        return SessionKey(*map(str, json.loads(variables[PARENT_VARIABLE])))
    except (ValueError, TypeError):
        raise Invalid(f"{PARENT_VARIABLE} is not the JSON of [client, session_id]; unset it") from None


def author_of(client: str, variables: Mapping[str, str]) -> Author:
    """Who writes the prompts of this host."""
    # Pi sets PI_SESSION_ID for its shell tool only, so a hook that has it belongs to a run nested in one.
    return Author.AGENT if variables.get(PARENT_VARIABLE) or variables.get("PI_SESSION_ID") else Author.USER
