"""What the rules about bans share."""

from foreman_daemon.core.bans import PROMPT_SOURCE, Ban
from foreman_daemon.core.case import View
from foreman_daemon.core.events import Author
from foreman_daemon.judge.facts import PROMPT
from foreman_daemon.judge.readers.language.lifting import agreed_to_lift

ASK_TO_LIFT = "tell the user why you need it and ask; a yes in their next message lifts this block for this job."


def is_lifted(view: View, ban: Ban, subject: str) -> bool:
    """The user has said yes to it, or their prompt asks for what a standing ban forbids."""
    if any(agreed_to_lift(agreement, ban, subject) for agreement in view.session.instructions.agreements):
        return True
    prompt = view.known(PROMPT) if ban.source != PROMPT_SOURCE and view.session.job.author is Author.USER else None
    return bool(prompt and prompt.requests(ban, subject))


def cited(ban: Ban) -> str:
    where = "The prompt" if ban.source == PROMPT_SOURCE else f"{ban.source}:{ban.line}"
    return f'{where} says: "{ban.quote.rstrip(".")}".'
