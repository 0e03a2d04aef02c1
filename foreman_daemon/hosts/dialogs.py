"""The hosts' question dialogs, as what the agent said and what the user replied."""

import re
from collections.abc import Sequence
from typing import Any

from foreman_daemon.core.events import Exchange, Json
from foreman_daemon.hosts.wire import objects_in, text_of

MOST_QUESTIONS = 10
_RECOMMENDED = re.compile(r" ?\(recommended\)$", re.IGNORECASE)


def questions_in(arguments: Any) -> list[Json]:
    return objects_in(arguments.get("questions"))[:MOST_QUESTIONS] if isinstance(arguments, dict) else []


def exchange(question: Json, answers: Sequence[Any]) -> Exchange:
    """The description of a chosen option is the agent's wording, so it goes with the question."""
    said = [text for answer in answers if (text := text_of(answer).strip())]
    chosen = [option for option in objects_in(question.get("options")) if option.get("label") in said]
    told = [text_of(option.get("description")) for option in chosen]
    asked = "\n".join(filter(None, [*told, text_of(question.get("question"))]))
    return Exchange(asked, ". ".join(_RECOMMENDED.sub("", text) for text in said))
