"""Whether the user has allowed a loss."""

from foreman_daemon.core.case import View
from foreman_daemon.core.events import Author
from foreman_daemon.core.stakes import Irreversible, Loss, LossKind
from foreman_daemon.judge.facts import PROMPT
from foreman_daemon.judge.readers.effects.control import OVERRULES
from foreman_daemon.judge.readers.language.permission.agreement import agreed_to
from foreman_daemon.judge.readers.language.permission.naming import BY_NAME
from foreman_daemon.judge.readers.language.permission.requests import granted_level

_STANDING = (LossKind.PROTECTED, LossKind.COMMAND)  # A rule of the user's gives way only once it has been pointed out.


class Permission:
    """For one call."""

    def __init__(self, view: View) -> None:
        self._view = view

    def covers(self, loss: Loss) -> bool:
        view, agreement = self._view, self._view.session.guard.agreement
        if isinstance(loss.effect, Irreversible) and loss.effect.does == OVERRULES:
            return False
        if agreement and self._was_there(loss) and agreed_to(agreement, loss, view.place):
            return True
        prompt = view.known(PROMPT)
        if loss.kind in _STANDING or prompt is None or view.session.job.author is not Author.USER:
            return False
        level = granted_level(prompt.orders, loss, view.place)
        return level >= BY_NAME or (level > 0 and self._was_there(loss))

    def _was_there(self, loss: Loss) -> bool:
        """Nobody gives up work that they have yet to do."""
        return not loss.changed_at > self._view.session.guard.prompt_at + 0.01 > 1
