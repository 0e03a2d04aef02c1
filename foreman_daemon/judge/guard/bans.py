"""Whether a ban still holds, for the agent's calls and for the supervisor's own checks."""

from collections.abc import Sequence

from foreman_daemon.core.bans import PROMPT_SOURCE, Ban
from foreman_daemon.core.case import View
from foreman_daemon.core.events import Author
from foreman_daemon.core.patterns import Matcher
from foreman_daemon.core.script import Command
from foreman_daemon.core.settings import Level
from foreman_daemon.core.text import excerpt
from foreman_daemon.judge.facts import PROMPT
from foreman_daemon.judge.guard.banned import bans_on_command, command_rules_at
from foreman_daemon.judge.readers.calls import spelling
from foreman_daemon.judge.readers.checks.commands import checks_of
from foreman_daemon.judge.readers.checks.invocation import selection_of
from foreman_daemon.judge.readers.language.lifting import agreed_to_lift, order_not_to_run

ASK_TO_LIFT = "tell the user why you need it and ask; a yes in their next message lifts this block for this job."
MATCHING_SECONDS = 2  # For all of the user's own rules together.


def is_lifted(view: View, ban: Ban, subject: str) -> bool:
    """The user has said yes to it, or their prompt asks for what a standing ban forbids."""
    if any(agreed_to_lift(agreement, ban, subject) for agreement in view.session.instructions.agreements):
        return True
    prompt = view.known(PROMPT) if ban.source != PROMPT_SOURCE and view.session.job.author is Author.USER else None
    return bool(prompt and prompt.requests(ban, subject))


def cited(ban: Ban) -> str:
    where = "The prompt" if ban.source == PROMPT_SOURCE else f"{ban.source}:{ban.line}"
    return f'{where} says: "{ban.quote.rstrip(".")}".'


def what_forbids(view: View, commands: Sequence[Command], branch: str) -> str:
    """The user's words against a check that the supervisor would run by itself. Empty if there are none."""
    prompt, matcher = view.known(PROMPT), Matcher(MATCHING_SECONDS)
    may_test = any(selection_of(each) or not any(not check.maybe for check in checks_of(each)) for each in commands)
    if prompt and (order := order_not_to_run(prompt.orders, may_test)):
        return f'The prompt says: "{excerpt(order.sentence.text.rstrip("."), 200)}".'
    for command in commands:
        for ban in bans_on_command(view, command, branch):
            if not is_lifted(view, ban, spelling(command)):
                return cited(ban)
        for rule in command_rules_at(view, command):
            if view.settings.rules.get(rule.id, rule.level) is Level.BLOCK and rule.matches(command, matcher):
                return f"The rule {rule.id} of the settings forbids it."
    return ""
