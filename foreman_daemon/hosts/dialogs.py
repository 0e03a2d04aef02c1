"""The hosts' question dialogs, as what the agent said and what the user replied."""

from collections.abc import Sequence
from typing import Any

from foreman_daemon.core.events import Exchange, Json, Option
from foreman_daemon.hosts.wire import object_in, objects_in, text_in

MOST_QUESTIONS = 10
MOST_OPTIONS = 20


def questions_in(arguments: Any) -> list[Json]:
    return objects_in(arguments.get("questions"))[:MOST_QUESTIONS] if isinstance(arguments, dict) else []


def exchange(question: Json, answers: Sequence[Any]) -> Exchange:
    """An answer that is no option's label was typed."""
    offered = _options_of(question)
    said = [text for answer in answers if (text := text_in(answer).strip())]
    if question.get("multiSelect") or question.get("multiple"):
        said = [part for text in said for part in _parted(text, offered)]
    picked = tuple(Option(text, offered[text]) for text in said if text in offered)
    typed = ". ".join(text for text in said if text not in offered)
    return Exchange(text_in(question.get("question")), typed, picked[:MOST_OPTIONS])


def _options_of(question: Json) -> dict[str, str]:
    """The description of each, by its label."""
    listed = question.get("options") or question.get("choices")
    entries = listed[:MOST_OPTIONS] if isinstance(listed, list) else []
    options = [{"label": each} if isinstance(each, str) else object_in(each) for each in entries]
    return {text_in(one.get("label", one.get("value"))).strip(): text_in(one.get("description")) for one in options}


def _parted(answer: str, labels: dict[str, str]) -> list[str]:
    """Several picks come joined by commas, which a label may hold too. What was typed comes last."""
    parts: list[str] = []
    while len(parts) < MOST_OPTIONS:
        forms = {form: label for label in labels if label for form in (label, f'"{label}"')}
        if not (form := max((each for each in forms if f"{answer}, ".startswith(f"{each}, ")), key=len, default="")):
            break
        parts.append(forms[form])
        answer = answer[len(form) + 2 :]
    return [*parts, answer] if answer else parts
