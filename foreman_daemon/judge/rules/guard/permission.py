"""Whether the user has allowed a loss."""

import re
from functools import cached_property

from foreman_daemon.core.case import View
from foreman_daemon.core.events import Author
from foreman_daemon.core.stakes import Irreversible, Loss, LossKind
from foreman_daemon.judge.facts import PROMPT
from foreman_daemon.judge.readers.effects.control import OVERRULES
from foreman_daemon.judge.readers.language.permission.agreement import asks_for
from foreman_daemon.judge.readers.language.permission.naming import (
    BY_COMMAND,
    BY_KIND,
    BY_NAME,
    mentions_kind,
    path_words,
    precision,
    spells_command,
)
from foreman_daemon.judge.readers.language.permission.requests import Request, Wishes, read_wishes
from foreman_daemon.judge.readers.language.permission.wording import CHANGES, DESTROYS, RUNS

_FORBIDS = {LossKind.PUSH: r"\bforce|\bpush", LossKind.PUBLISH: r"\b(?:publish|releas|upload|push)"}
# These edit, bring back, generate code or stop a process.
_LOSES_NOTHING = (
    r"(?:clean|replace) (?:up )?\S+\.\w+\W*$|(?:clean|restore) (?:up )?(?:all )?my (?:\w+ )?(?:changes|edits|work)\b|"
    r"regenerate .*\bschema|kill .*\b(?:database|db|redis)"
)


class Permission:
    """For one call."""

    def __init__(self, view: View) -> None:
        self._view, self._place, self._agreement = view, view.place, view.session.guard.agreement

    def covers(self, loss: Loss) -> bool:
        if isinstance(loss.effect, Irreversible) and loss.effect.does == OVERRULES:
            return False
        if self._agreement and asks_for(self._agreement, loss, self._place) and self._was_there(loss):
            return not self._forbidden(self._reply, loss) and self._within_reply(loss)
        if loss.kind in (
            LossKind.PROTECTED,
            LossKind.COMMAND,
        ):  # A standing rule gives way only once it has been pointed out.
            return False
        asked = max((self._asks(request, loss) for request in self._job.requests), default=0)
        return asked > 0 and asked > self._forbidden(self._job, loss) and (asked >= BY_NAME or self._was_there(loss))

    @cached_property
    def _job(self) -> Wishes:
        prompt = self._view.known(PROMPT)
        return prompt.wishes if prompt and self._view.session.job.author is Author.USER else Wishes([], [])

    @cached_property
    def _reply(self) -> Wishes:
        return read_wishes(self._agreement.reply if self._agreement else "")

    def _was_there(self, loss: Loss) -> bool:
        """Nobody gives up work that they have yet to do."""
        return not loss.changed_at > self._view.session.guard.prompt_at + 0.01 > 1

    def _within_reply(self, loss: Loss) -> bool:
        """ "Yes, but only a.py" is no yes to b.py."""
        only = re.search(r"\b(?:only|just) (.*)", self._agreement.reply.lower() if self._agreement else "")
        return not (only and loss.path and path_words(only[1])) or precision(only[1], loss, self._place, True) > 0

    def _forbidden(self, wishes: Wishes, loss: Loss) -> int:
        def level(words: str) -> int:
            if loss.kind in _FORBIDS and not re.search(_FORBIDS[loss.kind], words):
                return 0
            found = precision(words, loss, self._place, loosely=True) or mentions_kind(words, loss)
            if loss.kind is LossKind.PUSH and not found and re.search(r"\b(?:main|master|other)\b", words):
                return 0
            # A command that the user spells out does not undo "keep my edits".
            return max(found, BY_COMMAND) if found or loss.kind in _FORBIDS else 0

        return max(map(level, wishes.prohibitions), default=0)

    def _asks(self, request: Request, loss: Loss) -> int:
        verb, target = request
        whole = f"{verb} {target}"
        by_means = re.fullmatch(f"{RUNS}|{DESTROYS}|push", verb) or re.search(
            r"\b(?:with|using|via|by running) ", target
        )
        spelled = BY_COMMAND * bool(
            by_means and any(spells_command(w, loss, self._place) for w in (whole, f"git {whole}"))
        )
        return max(spelled, self._asks_in_words(verb, target, whole, loss))

    def _asks_in_words(self, verb: str, target: str, whole: str, loss: Loss) -> int:
        if loss.kind is LossKind.PUSH:
            if not re.search(r"force[- ]?push|push\b.*(?:\bforce|-f\b)|^overwrite .*\b(?:remote|origin)", whole):
                return 0
            named = re.search(rf"(?<![\w-]){re.escape(loss.name.lower())}(?![\w-])", target)
            elsewhere = "default" in loss.note and re.search(
                r"\bbranch|\bpr\b|pull request|\w[/-]\w", target.replace("-with-", " ")
            )
            return BY_NAME if named else BY_KIND * (loss.tracked and not elsewhere and "rejected" not in loss.note)
        if loss.kind is LossKind.PUBLISH:
            return BY_KIND * _asks_to_publish(whole, loss.effect.command)
        if not re.fullmatch(f"{DESTROYS}|{CHANGES}" if loss.kind is LossKind.SUPERVISOR else DESTROYS, verb):
            return 0
        if re.match(_LOSES_NOTHING, whole):
            return 0
        return precision(whole if verb.startswith("hard") else target, loss, self._place)


def _asks_to_publish(request: str, command: str) -> bool:
    if re.search("unpublish|yank", command):
        return re.match("unpublish|yank", request) is not None
    if re.search(r"\b(?:notes?|branch|docs|documentation|dry|test ?pypi)\b", request):
        return False
    pattern = r"publish|(?:release|ship) (?:it\b|.*(?:\d|version|package|crate|gem|npm|pypi))|"
    pattern += r"(?:cut|do|make|create) .*\brelease|"
    pattern += r"(?:push|upload) .*\b(?:image|registry|pypi|npm|package|hub)"
    return re.match(pattern, request) is not None
