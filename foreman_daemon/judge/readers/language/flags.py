"""Which program or purpose a banned flag belongs to."""

import re
from collections.abc import Sequence

from foreman_daemon.judge.readers.language.orders import Link, Order, OrderWord, Phrase
from foreman_daemon.judge.readers.language.orders.words import PROGRAMS
from foreman_daemon.judge.readers.shell.flags import SHORT_FLAGS


def tied_command(order: Order, following: Order | None) -> str:
    """Of "`--force` with `git push`", "`git push` with `--force`" and "`--force` to push"."""
    if not order.has("flag"):
        return ""
    if occasions := [one for one in order.conditions if names_an_occasion(one)]:
        return next(filter(None, map(_program, occasions[0].words)))
    goes_on = following and following.sentence is order.sentence and following.phrase.link in (Link.BY, Link.ASIDE)
    words = [*order.words, *(following.phrase.words if following and goes_on else ())]
    if not any(word.means("by", "to", "within", "package") for word in words):
        return ""
    named = [_program(word) for word in words if _program(word)]
    return named[0] if len(named) == 1 else ""


def names_an_occasion(condition: Phrase) -> bool:
    """ "When pushing", "when you run `npm install`"."""
    is_plain = all(_program(word) or word.means("when", "if", "you", "run", "use") for word in condition.words)
    return is_plain and not condition.has("unless", "not") and sum(bool(_program(one)) for one in condition.words) == 1


def has_many_meanings(flag: str) -> bool:
    """So a ban on it for one purpose says nothing of other programs."""
    return flag in ("--force", "-f", "--yes", "-y", "--all", "-a")


def _program(word: OrderWord) -> str:
    if word.means("push", "commit"):
        return "git push" if word.means("push") else "git commit"
    last = word.text.rpartition(" ")[2]  # "To npm" is one word of the vocabulary.
    return word.text if word.means("command", "program") else last if last in PROGRAMS else ""


def placed_flag(flag: str, order: Order, before: Sequence[OrderWord]) -> str:
    """With its program, or by its long name. Empty for a letter that could mean anything."""
    sentence, is_a_letter = order.sentence, re.fullmatch(r"-[a-zA-Z]{1,3}", flag) is not None
    commands = [word.text for word in before if word.means("command")]
    if is_a_letter and commands:  # "`git add -A` or `-u`".
        return " ".join([*(word for word in commands[-1].split() if word[0] != "-"), flag])
    label = order.phrase.clause.label
    setting = " ".join(each.text for each in (sentence.heading, sentence.intro, label) if each)
    if len(programs := PROGRAMS.intersection(re.findall(r"\w+", setting.lower()))) == 1:
        return f"{min(programs)} {flag}"
    if not is_a_letter:
        return flag
    said = f"{setting} {sentence.text} force".lower()  # With nothing else to go by, `-f` is that.
    return next((name for name, (letter, _) in SHORT_FLAGS.items() if letter == flag and name[2:] in said), "")
