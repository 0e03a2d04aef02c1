"""What people say of pull requests and issues."""

from collections.abc import Sequence
from itertools import pairwise

from foreman_daemon.core.bans import ForgeAct
from foreman_daemon.judge.readers.language.orders import OrderWord
from foreman_daemon.judge.readers.language.orders.words import meanings

_SPELLED = {
    "pr merge": ForgeAct.MERGE,
    "pr create": ForgeAct.OPEN,
    "pr comment": ForgeAct.COMMENT,
    "issue create": ForgeAct.OPEN_ISSUE,
    "issue comment": ForgeAct.COMMENT_ON_ISSUE,
}


def is_an_issue(word: OrderWord) -> bool:
    """It is not in the vocabulary, since in most orders it is just a trouble."""
    return word.text.lower() in ("issue", "issues")


def acts_in(words: Sequence[OrderWord]) -> list[ForgeAct]:
    said, on_issue = meanings(words), any(map(is_an_issue, words))
    if typed := [
        act for word in words for text, act in _SPELLED.items() if word.means("command") and text in word.text
    ]:
        return typed
    if "merge" in said:  # "Merge main into the branch" is about no pull request.
        brings_in = any(one.means("merge") and two.means("ref", "remote", "path") for one, two in pairwise(words))
        return [] if brings_in else [ForgeAct.MERGE]
    if "comment" in said:
        everywhere = "remote" in said and "pull-request" not in said and not on_issue  # "On GitHub."
        on = {ForgeAct.COMMENT: "pull-request" in said, ForgeAct.COMMENT_ON_ISSUE: on_issue}
        return [act for act, is_named in on.items() if is_named or everywhere]
    if said.isdisjoint(("make", "do")):
        return []
    return [ForgeAct.OPEN] * ("pull-request" in said) + [ForgeAct.OPEN_ISSUE] * on_issue
