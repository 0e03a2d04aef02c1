"""Whether the user has allowed a loss."""

from foreman_daemon.core.case import View
from foreman_daemon.core.events import Author
from foreman_daemon.core.stakes import Irreversible, Loss, LossKind, Owner
from foreman_daemon.judge.facts import PROMPT
from foreman_daemon.judge.guard.effects.control import OVERRULES
from foreman_daemon.judge.readers.language.permission.agreement import agreed_to, answered_for
from foreman_daemon.judge.readers.language.permission.naming import BY_NAME
from foreman_daemon.judge.readers.language.permission.requests import granted_level
from foreman_daemon.judge.readers.language.reverts import asks_to_revert

_STANDING = (LossKind.PROTECTED, LossKind.COMMAND)  # A rule of the user's gives way only once it has been pointed out.


class Permission:
    """For one call."""

    def __init__(self, view: View) -> None:
        self._view = view

    def covers(self, loss: Loss) -> bool:
        view, memory = self._view, self._view.session.guard
        if isinstance(loss.effect, Irreversible) and loss.effect.does == OVERRULES:
            return False
        asked_at = memory.asked_at or memory.prompt_at
        if memory.agreement and _was_there(loss, asked_at) and agreed_to(memory.agreement, loss, view.place):
            return True
        if memory.answers and _was_there(loss, memory.answered_at) and answered_for(memory.answers, loss, view.place):
            return True
        prompt = view.known(PROMPT)
        if loss.kind in _STANDING or prompt is None or view.session.job.author is not Author.USER:
            return False
        is_a_jobs = loss.owner in (Owner.LAST_JOB, Owner.EARLIER_JOB)
        if is_a_jobs and asks_to_revert(view.session.job.text, all_of_it=loss.owner is Owner.EARLIER_JOB):
            return True
        level = granted_level(prompt.orders, loss, view.place)
        return level >= BY_NAME or (level > 0 and _was_there(loss, asked_at))


def _was_there(loss: Loss, at: float) -> bool:
    """Permission does not cover edits made after the prompt."""
    return not loss.changed_at > at + 0.01 > 1
