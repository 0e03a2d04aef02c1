"""A question in a host's dialog counts as the agent's message, and the answer as the user's reply to it."""

from foreman_daemon.core.case import Case, View
from foreman_daemon.core.events import Author, Exchange, Option, Prompt, ToolResult
from foreman_daemon.core.text import excerpt
from foreman_daemon.judge.guard.memory.history import MESSAGE_LIMIT
from foreman_daemon.judge.readers.language.choices import agreement_in

OPTION_LIMIT = 400


def remember(case: Case) -> None:
    """The answers take the place of any earlier agreement, which a no may have been about."""
    if exchanges := exchanges_in(case):
        memory = case.session.guard
        memory.agreement, memory.answered_at = None, case.now
        memory.answers = tuple(agreement for each in exchanges if (agreement := agreement_in(each)))


def exchanges_in(view: View) -> list[Exchange]:
    """Fit to be stored."""
    match view.event:
        case ToolResult(exchanges=exchanges) | Prompt(author=Author.USER, exchanges=exchanges):
            return [_redacted(each) for each in exchanges]
    return []


def _redacted(exchange: Exchange) -> Exchange:
    picked = tuple(Option(*(excerpt(text, OPTION_LIMIT) for text in option)) for option in exchange.picked)
    return Exchange(excerpt(exchange.question, MESSAGE_LIMIT), excerpt(exchange.typed, MESSAGE_LIMIT), picked)
