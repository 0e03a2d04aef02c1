"""Whether the user has asked for, or agreed to, the very thing that a ban forbids."""

import re
from collections.abc import Sequence
from dataclasses import replace

from foreman_daemon.core.bans import Ban, BanKind
from foreman_daemon.core.guard import Agreement
from foreman_daemon.core.paths import matches_pattern
from foreman_daemon.judge.readers.language.bans import TEST_FILES, patterns_of
from foreman_daemon.judge.readers.language.choices import chosen_orders
from foreman_daemon.judge.readers.language.forge import acts_in
from foreman_daemon.judge.readers.language.orders import Mood, Order, OrderWord
from foreman_daemon.judge.readers.language.orders.words import meanings
from foreman_daemon.judge.readers.language.permission.agreement import asks_in_general, questions_of
from foreman_daemon.judge.readers.language.replies import is_yes, orders_in
from foreman_daemon.judge.readers.language.shortcuts import is_same_file

_ALTERS = ("change", "fix", "rename", "destroy", "renew", "rewrite", "tidy")
_A_PLAN = re.compile(r"(?i)\bplan[os]?\b|план|计划|方案|計画|プラン|계획")


def requests(orders: Sequence[Order], ban: Ban, subject: str) -> bool:
    """The last word on it counts."""
    for order in reversed(orders):
        words = order.words if order.has("commit", "push") else order.resolved
        if ban.kind is BanKind.PATH and order.has_object:
            words = (*order.acted_on, *_setting(order))
        if order.mood is not Mood.TOLD and _is_about(words, ban, subject):
            return order.mood is Mood.ASKED and order.phrase.is_legible
    return False


def order_not_to_run(orders: Sequence[Order], may_test: bool) -> Order | None:
    """One that rules out running anything at all, or the tests. The last word on it counts."""
    for order in reversed(orders):
        is_general = order.has("any", "code") and all(word.concepts for word in order.words)
        is_about_it = order.has("run") and (may_test if order.has("tests") else is_general)
        if is_about_it and order.mood is Mood.ASKED:
            return None
        if is_about_it and order.mood is Mood.FORBIDDEN and not order.has("avoid") and not order.conditions:
            return order
    return None


def agreed_to_lift(agreement: Agreement, ban: Ban, subject: str = "") -> bool:
    """The agent asked about it, or named it and asked whether to go on, and the user said yes. Or they picked it."""
    if _is_chosen(chosen_orders([agreement]), ban, subject):
        return True
    if not agreement.reply:
        return False
    reply = [order for order in orders_in(agreement.reply) if order.mood in (Mood.FORBIDDEN, Mood.SPARED)]
    if any(_is_about(order.words, ban, subject) for order in reply):
        return False
    questions = questions_of(agreement.message)
    told = [word for order in orders_in(agreement.message) for word in order.phrase.words]
    named = [word for word in told if word.means("path", "command")]  # What "may I edit it?" is about.
    for words in questions:
        meant = words if any(word.is_object for word in words) else [*words, *named]
        if _is_about(meant, ban, subject) and "instead" not in meanings(words):
            return True
    return (not questions or any(map(asks_in_general, questions))) and _is_about(told, ban, subject)


def awaits_the_plan(ban: Ban) -> bool:
    """Whether approving the agent's plan ends it. "Only change a.py" and "never push" are about carrying it out."""
    if ban.unless_asked and _A_PLAN.search(ban.quote):
        return True
    limits = any(order.exceptions or order.has("only") for order in orders_in(ban.quote)) if ban.exceptions else False
    return ban.kind is BanKind.EDITS and not limits


def _is_chosen(orders: Sequence[Order], ban: Ban, subject: str) -> bool:
    """Under a ban on all edits, "Add a cache" only picks a design. "Apply the fix" and "Edit a.py" give leave."""
    if ban.kind is not BanKind.EDITS:
        return requests(orders, ban, subject)
    plain = [order for order in orders if order.phrase.is_known and not order.has("name", "command")]
    named = [one for one in plain if any(matches_pattern(subject, f"**/{each}") for each in patterns_of(one.words))]
    general = [order for order in plain if not patterns_of(order.words) and not ban.exceptions]
    return requests([*general, *named], ban, subject)


def in_force(bans: Sequence[tuple[int, Ban]], orders: Sequence[Order]) -> tuple[Ban, ...]:
    """A job's text holds its follow-ups too, and they may lift a ban. A file that it asks to change is an exception."""
    wanted = [one for one in orders if one.mood is Mood.ASKED and one.has(*_ALTERS, "make")]
    files = tuple(pattern for one in wanted for pattern in patterns_of(one.acted_on))
    kept = []
    for index, ban in bans:
        later = [one for one in orders[index + 1 :] if one.sentence is not orders[index].sentence]
        if ban.kind is BanKind.PATH:
            narrower = [one for one in files if one not in ban.targets and one not in TEST_FILES]
            exceptions = [one for one in narrower if any(matches_pattern(one, target) for target in ban.targets)]
            later = [
                one for one in later if set(patterns_of(one.words)) & set(ban.targets) and not one.has("fix", "make")
            ]
            ban = replace(ban, exceptions=(*ban.exceptions, *exceptions))
        elif ban.kind is BanKind.EDITS and ban.exceptions:
            later, ban = [], replace(ban, exceptions=tuple(dict.fromkeys((*ban.exceptions, *files))))
        elif ban.kind is BanKind.EDITS:
            earlier = [one for one in wanted if one.has(*_ALTERS) or orders[index].has("code") or one.has("tests")]
            if earlier or any(one.sentence.line > ban.line + 1 and is_yes(one.sentence.text) for one in later[-20:]):
                continue
            later, ban = [], replace(ban, exceptions=files)
        if not requests(later, ban, ""):
            kept.append(ban)
    return tuple(kept)


def _setting(order: Order) -> tuple[OrderWord, ...]:
    """As in "in a.py, set the limit to 3"."""
    return order.referent if order.referent and order.referent[0].means("within") else ()


def _is_about(words: Sequence[OrderWord], ban: Ban, subject: str) -> bool:
    concepts = meanings(words)
    typed = [word.text.split() for word in words if word.means("command", "program", "flag", "name", "path")]
    match ban.kind:
        case BanKind.EDITS:
            return not concepts.isdisjoint((*_ALTERS, "make"))
        case BanKind.PATH:
            return not concepts.isdisjoint((*_ALTERS, "make", "changed", "adjust", "lower")) and _names_file(
                words, ban, subject
            )
        case BanKind.FORGE:
            return any(act in ban.targets for act in acts_in(words))
        case BanKind.COMMIT | BanKind.PUSH:
            verbs = {"push", ban.kind.value}  # There is nothing to push without a commit.
            said = any(word.means(*verbs) and not _is_a_noun(words, index) for index, word in enumerate(words))
            said = said or any(one[0] == "git" and verbs.intersection(one[1:2]) for one in typed)
            said = said or ("publish" in concepts and not concepts.isdisjoint(("remote", "branch")))
            if ban.branches:
                return said and any(branch in word.text.split() for word in words for branch in ban.branches)
            return said or {"make", "pull-request"} <= concepts
    if not concepts.isdisjoint(("fix", "change", "look")) and concepts.isdisjoint(("run", "use", "command")):
        return False
    spoken = {piece.lower() for word in words for piece in word.text.split()}
    spoken |= {"push"} & concepts | ({"--force"} if "force" in concepts or "-f" in spoken else set())
    return any(set(target.lower().split()[1:] or [target.lower()]) - {"run"} <= spoken for target in ban.targets)


def _is_a_noun(words: Sequence[OrderWord], index: int) -> bool:
    """As in "read the commit" or "add push notifications"."""
    return any(word.means("look", "fix", "change", "destroy") for word in words[:index] if word.text.isascii()) or (
        index + 1 < len(words)
        and words[index].text.isascii()
        and "make" in meanings(words[:index])
        and not words[index + 1].concepts
    )


def _names_file(words: Sequence[OrderWord], ban: Ban, subject: str) -> bool:
    if ban.targets == TEST_FILES and "tests" in meanings(words):
        return "fix" not in meanings(words) and "green" not in meanings(words)
    named = [word.text for word in words if word.is_object and len(word.text) > 2]
    if not subject:
        return not set(patterns_of(words)).isdisjoint(ban.targets)
    stem = subject.rpartition("/")[2].rpartition(".")[0]
    folders = {target.strip("*/").rpartition("/")[2].lower() for target in ban.targets}
    paths = [word.text for word in words if word.means("path")]
    return any(is_same_file(one, subject) or matches_pattern(subject, one) for one in paths) or any(
        one.lower() in (stem.lower(), *folders) or f"{one.lower()}s" in folders for one in named
    )
