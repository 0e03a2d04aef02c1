"""A question in a host's dialog counts as the agent's message, and the answer as the user's reply to it."""

from foreman_daemon.core.case import Case
from foreman_daemon.core.events import Author, Prompt, ToolResult
from foreman_daemon.core.guard import Agreement
from foreman_daemon.core.text import clip, excerpt
from foreman_daemon.judge.memory.guard import MESSAGE_LIMIT
from foreman_daemon.judge.readers.language.replies import agreement_to


def remember(case: Case) -> None:
    """What the user says yes to takes the place of any earlier agreement, which a no may have been about."""
    match case.event:
        case ToolResult(exchanges=exchanges) | Prompt(author=Author.USER, exchanges=exchanges) if exchanges:
            texts = [[excerpt(text, MESSAGE_LIMIT) for text in (each.question, each.reply)] for each in exchanges]
            agreed = [agreement for asked, reply in texts if reply and (agreement := agreement_to(asked, reply))]
            message = clip("\n\n".join(each.message for each in agreed), 2 * MESSAGE_LIMIT)
            reply = clip("\n".join(each.reply for each in agreed), 2 * MESSAGE_LIMIT)
            case.session.guard.agreement = Agreement(message=message, reply=reply) if agreed else None
