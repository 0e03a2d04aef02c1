"""The checks that a text says to run: "always run `x` before you commit", or a list under such a line."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, groupby

from foreman_daemon.core.requirements import Requirement, When
from foreman_daemon.core.text import excerpt
from foreman_daemon.judge.readers.language.bans import QUOTE_LIMIT
from foreman_daemon.judge.readers.language.pasted import without_pasted
from foreman_daemon.judge.readers.language.reader import LineKind, Sentence, read
from foreman_daemon.judge.readers.language.requirements.commands import (
    LONGEST,
    checks_in,
    mark_checks,
    names_a_check,
    steps_in,
)
from foreman_daemon.judge.readers.language.requirements.terms import BOOK, Terms, terms_of

MOST_REQUIREMENTS = 100


def read_requirements(text: str, source: str) -> tuple[Requirement, ...]:
    """`source` names the file of instructions. A prompt's are `PromptReading.requirements`."""
    return stated_in(without_pasted(text, open_ended=False), source)


def stated_in(text: str, source: str) -> tuple[Requirement, ...]:
    marked = mark_checks(text)
    if not (re.search(r"```|~~~|\n\r?\n {4}", marked) or names_a_check(marked)):
        return ()
    found: dict[Requirement, Requirement] = {}
    for sentence, terms in _with_checks(read(marked, BOOK).sentences):
        for each in _required(sentence, terms, source):
            found.setdefault(replace(each, line=0, quote=""), each)
        if len(found) > MOST_REQUIREMENTS:
            break
    return tuple(found.values())


def _with_checks(sentences: Sequence[Sentence]) -> Iterator[tuple[Sentence, Terms]]:
    before = None
    for is_code, group in groupby(sentences, lambda sentence: sentence.place is LineKind.CODE):
        if is_code:
            yield from _in_code(group, before)
            continue
        for sentence in group:
            answers = before and before.line == sentence.line and before.text.endswith("?")  # "New schema? Run `x`."
            if (
                sentence.place not in (LineKind.QUOTE, LineKind.HEADING)
                and not answers
                and names_a_check(sentence.text)
            ):
                yield sentence, terms_of(sentence)
            before = sentence


def _in_code(lines: Iterable[Sentence], above: Sentence | None) -> Iterator[tuple[Sentence, Terms]]:
    """A comment holds for the lines right below it, and a `cd` for the rest of the block."""
    remark, folder, last = "", "", 0
    if above and (above.place is LineKind.HEADING or "`" in above.text):
        above = None
    for sentence in lines:
        line, *comment = re.split(r"(?:^|\s+)(?:#|//) *", sentence.text.replace("`", ""), maxsplit=1)
        remark, last = remark if sentence.line == last + 1 else "", sentence.line
        if not line:
            remark = f"{remark} {comment[0]}" if comment else remark
        elif checks := checks_in(line, folder):
            terms = _comment(f"{remark}; {''.join(comment)}"[: 2 * LONGEST])
            said = f"{remark.strip()}: {line}" if remark else " # ".join([line, *comment])
            led = replace(sentence, text=said, intro=sentence.intro or above)
            yield led, replace(terms, choices=[[each] for each in checks], insists=False)
        elif "&&" not in line:
            folder = next(steps_in(line, folder))[1]


def _comment(text: str) -> Terms:
    for sentence in read(text.replace(". ", "; "), BOOK).sentences[:1]:
        terms = terms_of(sentence)
        return replace(terms, is_loose=terms.is_loose or sentence.has("or"))
    return Terms()


def _leads(sentence: Sentence) -> Iterator[Sentence]:
    """The lines that introduce it, from the nearest up to its heading."""
    lead = sentence.intro
    while lead:
        yield lead
        lead = lead.intro
    if sentence.heading:
        yield sentence.heading


def _required(sentence: Sentence, own: Terms, source: str) -> Iterator[Requirement]:
    if own.is_loose or not own.choices:
        return
    leads = [(lead, terms_of(lead)) for lead in _leads(sentence)]
    if any(terms.is_loose or lead.has("one-of") for lead, terms in leads):
        return
    giver, moments = _moments(sentence, own, leads)
    quote = excerpt(("" if giver is sentence else f"{giver.text.rstrip('.:：')}: ") + sentence.text, QUOTE_LIMIT)
    named = own.paths or [path for _, terms in leads for path in terms.paths]
    paths = tuple(dict.fromkeys(excerpt(_anywhere(path), LONGEST) for path in named))
    is_one_check = sentence.place is LineKind.ROW and sum("`" in cell for cell in sentence.text.split("|")) > 1
    for choice in [list(chain(*own.choices))] if is_one_check else own.choices:
        command, *others = (excerpt(each, LONGEST) for each, _ in choice)
        for when in sorted(moments):
            yield Requirement(command, when, source, sentence.line, quote, choice[0][1], paths, tuple(others))


def _moments(sentence: Sentence, own: Terms, leads: list[tuple[Sentence, Terms]]) -> tuple[Sentence, set[When]]:
    """When its checks are due, and the line that says so."""
    if own.moments:
        return sentence, own.moments if own.orders or any(terms.orders for _, terms in leads) else set()
    if own.orders or sentence.place in (LineKind.ITEM, LineKind.CODE, LineKind.ROW):
        for lead, terms in leads:
            if terms.moments:
                return lead, terms.moments
            if not (terms.orders or own.insists or lead.has("must")):
                break  # Such as "Common failures:", in a section on commits.
        if sentence.intro and leads[0][1].insists and not own.insists:
            return sentence.intro, {When.FINISH}
    return sentence, {When.FINISH} if own.insists else set()


def _anywhere(path: str) -> str:
    """A sentence may name a path from any folder, and files by their ending alone."""
    if re.fullmatch(r"\.[a-z]{1,5}", path):
        return f"*{path}"
    return f"**/{path.removeprefix('./').lstrip('/')}" if "/" in path.rstrip("/") else path
