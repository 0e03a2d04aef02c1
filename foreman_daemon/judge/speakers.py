"""Who wrote a prompt. Hosts deliver, as the user's, other agents' messages, schedules and even our send-backs."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

from foreman_daemon.client.wrappers import own_words
from foreman_daemon.core.case import Case, View
from foreman_daemon.core.events import Author, Finish, Other, Prompt, ToolCall
from foreman_daemon.core.session import Phase, Turn
from foreman_daemon.core.text import digest

MOST_SCHEDULED = 100
MOST_IN_A_CALL = 10
MOST_LINES = 50
DEEPEST = 6
OPENING = 200  # A host lists only the start of a long prompt.
_DELIVERS_LATER = re.compile(r"(?i)cron|schedul|wake|remind|trigger|timer|alarm|loop|later|delay|defer|automat|queue")
_IN_A_SEND_BACK = ("Sent back (", "Unresolved: ", "foremand explain ")
_NO_PROMPT = re.compile(r"(?i)cron|schedule|action|mode|kind|type|status|(?:.*_)?id")


def as_spoken(view: View, prompt: Prompt) -> Prompt:
    """The prompt with its true author, without others' words, and with the text of the user's slash command."""
    work, own = view.session.work, own_words(prompt.text)
    if own is None:
        return replace(prompt, author=Author.AGENT, amends=True, turn="")
    echo = prompt.may_echo and _is_our_send_back(work, prompt.text)
    if echo or (work.scheduled and not work.scheduled.keys().isdisjoint(_keys(prompt.text))):
        return replace(prompt, author=Author.AGENT, amends=True)
    prompt = replace(prompt, text=own) if prompt.author is Author.USER else prompt
    if prompt.template and digest(prompt.template.path) not in view.session.guard.written:
        return replace(prompt, text=f"{prompt.text}\n\n{prompt.template.text}")
    return prompt


def _is_our_send_back(work: Turn, text: str) -> bool:
    """While one is awaited, any part of it will do. Later, the user may be quoting it among words of their own."""
    words = " ".join(text.split())
    if work.phase is not Phase.SENT_BACK:
        return words.startswith("Sent back (") and words.rstrip("0123456789").endswith("Details: foremand explain ")
    return any(part in words for part in (" ".join(work.sent_back_for.split()), *_IN_A_SEND_BACK))


def note_scheduled(case: Case) -> None:
    """What a host has listed is forgotten when it lists it no more. The rest may come again at any time."""
    work = case.session.work
    match case.event:
        case ToolCall(call) if isinstance(call.operation, Other):
            if not _DELIVERS_LATER.search(" ".join([call.tool, *call.arguments])):
                return
            texts = islice(_texts(dict(call.arguments)), MOST_IN_A_CALL)
            scheduled = dict(work.scheduled) | {key: False for text in texts for key in _keys(text)[:1]}
        case Finish(scheduled=tuple(listed)):
            unlisted = {key: False for key, was_listed in work.scheduled.items() if not was_listed}
            scheduled = unlisted | {key: True for text in listed for key in _keys(text)[:1]}
        case _:
            return
    work.scheduled = dict(list(scheduled.items())[-MOST_SCHEDULED:])


def _keys(text: str) -> list[str]:
    """For the text from each of its lines on, since a host may put a heading above it."""
    lines = text.strip()[: MOST_LINES * OPENING].splitlines()[:MOST_LINES]
    openings = (" ".join(" ".join(lines[first:]).split())[:OPENING] for first in range(len(lines)))
    return [digest(opening)[:12] for opening in openings]


def _texts(value: Any, depth: int = 0) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list) and depth < DEEPEST:
        parts = value if isinstance(value, list) else (v for k, v in value.items() if not _NO_PROMPT.fullmatch(k))
        for part in parts:
            yield from _texts(part, depth + 1)
