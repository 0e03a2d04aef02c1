"""Whether a prompt lets the agent off a required check."""

from collections.abc import Sequence

from foreman_daemon.core.checks import CheckKind
from foreman_daemon.core.requirements import Requirement
from foreman_daemon.judge.readers.language.orders import Mood, Order, OrderWord
from foreman_daemon.judge.readers.language.orders.words import VERBS
from foreman_daemon.judge.readers.language.requirements.commands import kinds_of

_KINDS = {"lint": CheckKind.LINT, "typ": CheckKind.TYPES, "build": CheckKind.BUILD}  # By how a word begins.


def is_on_running(order: Order) -> bool:
    """ "Skip the lint", "no need to run `make check`", "no lint", "I'll run the tests myself"."""
    if order.mood is Mood.TOLD:
        return {"speaker", "run", "later"} <= order.concepts
    if order.phrase.has_subject or order.has("label"):
        return False
    return order.has("run", "skip") or (order.mood is not Mood.ASKED and not order.has(*VERBS - {"work", "do", "use"}))


def waives(on_running: Sequence[Order], requirement: Requirement) -> bool:
    """The last word on it counts."""
    for order in reversed(on_running):
        if any(_is_about(order, command) for command in requirement.commands):
            return (order.mood is Mood.ASKED) == order.has("skip")
    return False


def _is_about(order: Order, command: str) -> bool:
    """ "Skip the flaky test" and "don't run `pytest -m slow`" are about less than the check."""
    named = [word for word in order.words if _names(word, command)]
    is_narrowed = any(word.is_object and word not in named and not word.means("tests", "gate") for word in order.words)
    if order.has("run") and order.has("any") and not order.has("tests", "gate"):
        return all(word.concepts for word in order.words) and not order.has("command", "program", "path", "name")
    is_listed = order.has("or", "and", "comma") or any(word.means("command", "program") for word in named)
    return bool(named) and (is_listed or not is_narrowed) and not order.has("red")


def _names(word: OrderWord, command: str) -> bool:
    text, kinds, parts = word.text.lower(), kinds_of(command), command.lower().split()
    if word.means("tests"):
        return CheckKind.TESTS in kinds and (text != "test" or "test" in parts)
    if text in ("checks", "verification", "validation"):
        return True
    if any(text.startswith(start) and kind in kinds for start, kind in _KINDS.items()):
        return True
    is_a_name = word.means("command", "program", "name", "path", "gate") or not word.concepts
    return is_a_name and f" {text} " in f" {' '.join(parts)} "
