"""Reads the bans that can be decided. One word that is not understood may narrow a ban, so then there is none."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from foreman_daemon.core.bans import PROMPT_SOURCE, Ban, BanKind
from foreman_daemon.core.text import excerpt
from foreman_daemon.judge.readers.language.flags import has_many_meanings, names_an_occasion, placed_flag, tied_command
from foreman_daemon.judge.readers.language.forge import acts_in, is_an_issue
from foreman_daemon.judge.readers.language.orders import Link, Mood, Order, OrderWord, Phrase, read_orders
from foreman_daemon.judge.readers.language.orders.words import NEGATIONS, VERBS, WEIGHTLESS, is_command, meanings
from foreman_daemon.judge.readers.language.pasted import without_pasted
from foreman_daemon.judge.readers.language.reader import LineKind
from foreman_daemon.judge.readers.shell.options import names

QUOTE_LIMIT = 240
MOST_BANS = 200
TEST_FILES = ("tests/", "test/", "__tests__/", "spec/", "test_*", "*_test.*", "*.test.*", "*.spec.*", "*_spec.*")

_ASIDE = (
    WEIGHTLESS
    | NEGATIONS
    | names("first any such-as agent yet before only pronoun mine yours leave you symbol plainly without")
)
_NO_BAN = names("past will other my")
_OF_GIT = names("commit commits push force make run use changes code everything remote tree ref branch program")
_OF_FILES = names(
    "change changed keep alone want path name tests readme file folder code everything tree existing changes"
)
_OF_COMMANDS = names("run use command program flag name path ref branch")
_OF_A_FORGE = names("merge comment make do pull-request remote ref branch changes yours")
_FOR_MANY_USES = names("git gh rm sed curl wget sudo")  # "Use `gh` rather than `curl`" is about one of them.
_MOSTLY_BY_HAND = names("src lib app apps packages docs test tests")
_A_SCRIPT = re.compile(r"^\./|bin/|\.\w+$")
_A_COMMAND = re.compile(r"[a-z./-][\w./-]*(?: [\w./:=@~*+-]+)*")


def read_bans(text: str, source: str) -> tuple[Ban, ...]:
    """`source` names the file of instructions. A prompt's bans are `PromptReading.bans`."""
    return tuple(ban for _, ban in bans_among(read_orders(without_pasted(text, open_ended=False)), source))


def bans_among(orders: Sequence[Order], source: str) -> list[tuple[int, Ban]]:
    """Each with the index of its order."""
    found: dict[Ban, tuple[int, Ban]] = {}
    for index, order in enumerate(orders):
        if not _may_ban(order, source) or len(found) >= MOST_BANS:
            continue
        following = orders[index + 1] if index + 1 < len(orders) else None
        tied = tied_command(order, following)
        if (following and not tied and _narrows(following, order)) or (
            order.has("avoid") and not _is_replaced(orders, index)
        ):
            continue
        earlier = [one for one in orders[max(0, index - 12) : index] if one.sentence.line == order.sentence.line]
        for ban in _bans(order, earlier, source, tied):
            found.setdefault(replace(ban, line=0, quote="", unless_asked=False), (index, ban))
    return list(found.values())


def patterns_of(words: Sequence[OrderWord]) -> tuple[str, ...]:
    """The files that the words name, as in .gitignore."""
    patterns = [word.text.removeprefix("./") for word in words if word.means("path")]
    patterns += [f"{word.text.upper()}*" for word in words if word.means("readme")]
    if "folder" in meanings(words):
        patterns += [f"{word.text}/" for word in words if word.means("name")]
    return tuple(patterns) or (TEST_FILES if "tests" in meanings(words) else ())


def _may_ban(order: Order, source: str) -> bool:
    sentence = order.sentence
    if order.mood is not Mood.FORBIDDEN and not _limits_edits(order, source):
        return False
    if order.has(*_NO_BAN) or sentence.language is None or (order.has("label") and source == PROMPT_SOURCE):
        return False
    if sentence.place is LineKind.CODE and not sentence.intro:
        return False
    settings = (one for one in (sentence.heading, sentence.intro) if one and not one.has("ask", "leave"))
    if any(one.has("if", "when", "talk") and not one.has(*NEGATIONS) for one in settings):
        return False
    if sentence.text.endswith((":", "：")) and not order.phrase.has("path", "command"):
        return False  # Its list says what is meant.
    conditions = (one for one in order.conditions if not (order.has("flag") and names_an_occasion(one)))
    return all(_lifts(one, order) for one in conditions) and not (order.has("no") and order.has("pronoun"))


def _lifts(condition: Phrase, order: Order) -> bool:
    """ "Unless asked" leaves a ban in force until the user lifts it. "When asked for a review" makes it no ban."""
    is_until = condition.has("unless", "before", "except", *NEGATIONS) or order.sentence.has("only")
    return (condition.awaits_leave and is_until) or condition.link in (Link.AND, Link.OR)


def _narrows(following: Order, order: Order) -> bool:
    """As in "never run tests that need a key" and "do not use `sed` to edit files"."""
    if following.sentence is not order.sentence:
        return False
    if following.phrase.link is not Link.ASIDE:  # "Do not open the PR and add tests later" is about the order.
        return order.has("pull-request") and following.phrase.link is Link.AND and not following.phrase.is_negated
    has_one_use = any(word.means("flag") and not has_many_meanings(word.text) for word in order.words)
    is_a_use = order.has("use") and not has_one_use and following.phrase.words[0].means("to")
    return is_a_use or following.phrase.words[0].means("that")


def _is_replaced(orders: Sequence[Order], index: int) -> bool:
    """ "Use `pnpm` rather than `npm`" is more than advice, if both are tools and nothing says for what."""
    order, wanted = orders[index], orders[max(0, index - 1)]
    is_a_choice = order.phrase.link is Link.WITHOUT and wanted.mood is Mood.ASKED and wanted.has("use", "run")
    is_plain = all(word.means(*WEIGHTLESS, "use", "run", "command", "program") for word in wanted.words)
    is_general = any(word.text in _FOR_MANY_USES for word in order.words)
    return is_a_choice and is_plain and wanted.has("command", "program") and not is_general


def _limits_edits(order: Order, source: str) -> bool:
    """ "Only change a.py"."""
    return source == PROMPT_SOURCE and order.mood is Mood.ASKED and {"only", "change", "path"} <= order.concepts


def _bans(order: Order, earlier: Sequence[Order], source: str, tied: str) -> Iterator[Ban]:
    """`tied` is the command that its flags belong to."""
    last = earlier[-1] if earlier else None
    referent = (_generated_file(earlier) or order.referent) if _points_back(order, last, source) else ()
    words = _named_folders(_without_description((*order.words, *referent)))
    examples = next((index for index, word in enumerate(words) if word.means("such-as")), 0)
    folders = {part[:6] for word in words if word.means("path") for part in word.text.lower().split("/")}
    words = [
        one for at, one in enumerate(words) if one.concepts or (at >= examples and one.text.lower()[:6] not in folders)
    ]
    meant = [word for word in words if word.means(*_OF_GIT, *_OF_FILES, *_OF_COMMANDS) or not word.means(*_ASIDE)]
    exceptions = [one for one in order.exceptions if not one.awaits_leave]
    spared = [word for one in exceptions for word in one.words]
    if _has_a_subject(order.words) or not all(
        one.is_known and one.has("path", "tests", "readme", "command") for one in exceptions
    ):
        return
    unless_asked = (
        not all(map(names_an_occasion, order.conditions))
        or order.has("leave", "before")
        or len(exceptions) < len(order.exceptions)
    )
    quote = excerpt(order.sentence.text, QUOTE_LIMIT)
    ban = Ban(BanKind.EDITS, source, order.sentence.line, quote, unless_asked=unless_asked)
    branches = tuple(name for word in meant if word.means("ref") for name in word.text.split("/") if name != "origin")
    writes = any(pair <= order.concepts for pair in ({"make", "code"}, {"no", "changes", "path"}))
    if tied:
        flags = [word.text for word in meant if word.means("flag")]
        if all(word.means(*_OF_COMMANDS, "push", "commit", "package") for word in meant):
            yield from (replace(ban, kind=BanKind.COMMAND, targets=(f"{tied} {flag}",)) for flag in flags)
    elif not order.has("command") and (acts := acts_in(words)):
        if not spared and _is_all_of_it(order, meant, earlier):
            yield from (replace(ban, kind=BanKind.FORGE, targets=(act,)) for act in acts)
    elif not order.has("commit", "push") and (writes or order.has("change", "changed", "alone", "protected")):
        if all(word.means(*_OF_FILES) or word.means("make") for word in meant):
            yield from _of_files(order, meant, replace(ban, exceptions=patterns_of(spared)))
    elif "branch" in order.concepts and not branches:
        return
    elif order.has("commit", "commits", "push") and all(word.means(*_OF_GIT) for word in meant):
        if not spared and (order.sentence.place is not LineKind.HEADING or unless_asked or order.has("push", "ref")):
            yield from _of_git(order, replace(ban, branches=branches))
    elif all(word.means(*_OF_COMMANDS, "everything") for word in meant) and not order.has("by"):
        if (
            last
            and last.mood is Mood.TOLD
            and last.has("be")
            and order.phrase.link is Link.COMMA
            and not order.has(*VERBS)
        ):
            return  # "It is `--all`, not `--any`" describes.
        wanted = _wanted(order)
        meant = [word for word in meant if word not in wanted]
        allowed = [*spared, *wanted, *(last.words if last and last.mood is Mood.ASKED else ())]
        commands = tuple(word.text for word in allowed if word.means("command"))
        yield from _of_commands(order, meant, replace(ban, branches=branches, exceptions=commands))


def _wanted(order: Order) -> list[OrderWord]:
    """The first of "use `pnpm` not `npm`"."""
    tools = [(at, word) for at, word in enumerate(order.words) if word.means("command", "program", "flag")]
    turn = next((at for at, word in enumerate(order.words) if word.means("not")), 0)
    return [word for at, word in tools if at < turn < tools[-1][0]]


def _is_all_of_it(order: Order, meant: Sequence[OrderWord], earlier: Sequence[Order]) -> bool:
    """Unlike "never open large PRs", "never open one to main", and "it must never open a PR"."""
    first = next(one for one in (*earlier, order) if one.sentence is order.sentence)
    is_of_another = (first.phrase.has_subject or first.has("talk")) and not first.has("agent")
    is_known = all(word.means(*_OF_A_FORGE) or is_an_issue(word) for word in meant)
    return is_known and not (is_of_another or _is_partial(order)) and (order.has("merge") or not order.has("ref"))


def _points_back(order: Order, last: Order | None, source: str) -> bool:
    """ "Local settings (never commit)" is about the settings. "Fix a.py and do not commit" is not about a.py."""
    if last is None or order.has_object:
        return False
    if order.has("commit", "push"):
        if source != PROMPT_SOURCE:
            return (
                order.has("pronoun")
                or order.phrase.clause.opener == "("
                or not (order.conditions or order.has("before"))
            )
        return not last.has("fix", "change") and (order.has("pronoun") or (last.mood is Mood.TOLD and last.has("path")))
    return source != PROMPT_SOURCE or order.has("pronoun") or (last.mood is Mood.TOLD and last.has("path", "command"))


def _generated_file(line: Sequence[Order]) -> list[OrderWord]:
    """A line that begins with a path, and says that it is generated, is about that path to its end."""
    words = [word for order in line for word in order.phrase.words]
    is_about_it = words[0].means("path") and sum(word.means("path") for word in words) == 1
    return words[:1] if is_about_it and "generated" in meanings(words) else []


def _without_description(words: Sequence[OrderWord]) -> Sequence[OrderWord]:
    """In "generated translations under `docs/fr`", the folder says it all. In "under `src/`" it does not."""
    start = next((index + 1 for index, word in enumerate(words) if word.means("generated")), 0)
    end = next((index for index, word in enumerate(words) if index > start and word.means("within")), 0)
    named = [word.text.removeprefix("./").strip("/*") for word in words[end:] if word.means("path")]
    are_folders = named and not any("." in name.rpartition("/")[2] or name in _MOSTLY_BY_HAND for name in named)
    return [*words[:start], *words[end:]] if start and start < end <= start + 3 and are_folders else words


def _named_folders(words: Sequence[OrderWord]) -> list[OrderWord]:
    """In "the vendor folder", a word that we do not know is a name."""
    named = list(words)
    for index, word in enumerate(words):
        if (
            not word.concepts
            and word.text.isascii()
            and any(one.means("folder") for one in words[max(0, index - 1) : index + 2])
        ):
            is_sole = sum(not one.concepts for one in words) == 1 and "path" not in meanings(words)
            named[index] = word._replace(concepts=frozenset({"name"})) if is_sole else word
    return named


def _has_a_subject(words: Sequence[OrderWord]) -> bool:
    """As in "`lint.sh` never changes a.py", which describes."""
    verb = next((index for index, word in enumerate(words) if word.means("not")), 0)
    return any(word.means("path", "command", "name", "tests") for word in words[:verb]) and any(
        word.is_object and not word.means("change") for word in words[verb + 1 :]
    )


def _of_files(order: Order, meant: Sequence[OrderWord], ban: Ban) -> Iterator[Ban]:
    targets, concepts = patterns_of(meant), meanings(meant)
    if "name" in concepts and "folder" not in concepts:
        return
    if order.has("no") and order.sentence.language == "en" and targets and meant[-1].means("change"):
        return  # "No `State.version` bump" describes.
    if order.mood is Mood.ASKED:
        yield replace(ban, exceptions=targets)
    elif targets:
        yield replace(
            ban, kind=BanKind.PATH, targets=targets, spares_new_files=targets == TEST_FILES or order.has("existing")
        )
    elif _means_all_files(order) and (ban.source == PROMPT_SOURCE or (ban.unless_asked and order.has_object)):
        yield ban  # A file of instructions describes many modes of work, so there it must name the way out.


def _means_all_files(order: Order) -> bool:
    """ "The file" and "generated files" are not all files."""
    if order.has("pronoun", "folder", "existing", "mine", "alone", "protected", "changed") or _is_partial(order):
        return False
    if order.sentence.place is LineKind.HEADING:
        return False
    return order.has("any") or not (order.has("file") and order.has("article", "adjective"))


def _is_partial(order: Order) -> bool:
    """ "Do not commit everything" lets some of it be committed."""
    return order.has("everything", "all") and not order.has("any")


def _of_git(order: Order, ban: Ban) -> Iterator[Ban]:
    if _is_partial(order):
        return
    if order.has("force"):
        yield replace(ban, kind=BanKind.COMMAND, targets=("git push --force",))
        return
    if order.has("commit") or (order.has("commits") and not order.has("push", "yet", "ref")):
        yield replace(ban, kind=BanKind.COMMIT)
    if order.has("push"):
        yield replace(ban, kind=BanKind.PUSH)


def _of_commands(order: Order, meant: Sequence[OrderWord], ban: Ban) -> Iterator[Ban]:
    """Only "run" makes a command of any name: "never use `any`" is about code."""
    first = next((index for index, word in enumerate(order.words) if word.means("command", "program")), 0)
    if any(one.means("within") and two.means("path", "name") for one, two in pairwise(order.words[first:])):
        return  # It is banned only in some place.
    for index, word in enumerate(meant):
        text = placed_flag(word.text, order, meant[:index]) if word.means("flag") else " ".join(word.text.split())
        is_known = word.means("flag") or is_command(text)
        is_a_script = word.means("path") and _A_SCRIPT.search(text)
        is_named = (is_a_script or word.means("command", "name")) and order.has("run") and not word.means("ref")
        is_called = word.means("command", "flag") or order.has("run", "use", "do") or order.phrase.clause.opener == "("
        if text in ("git commit", "git push"):
            yield replace(ban, kind=BanKind(text.split()[1]), exceptions=())
        elif (is_known or is_named) and is_called and _A_COMMAND.fullmatch(text) and text not in ban.exceptions:
            akin = tuple(one for one in ban.exceptions if text.partition(" ")[0] in one.split())
            yield replace(ban, kind=BanKind.COMMAND, targets=(text,), exceptions=akin)
