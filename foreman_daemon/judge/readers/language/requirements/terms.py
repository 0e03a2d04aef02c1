"""What one sentence says of the checks in it or under it: before what they must run, and for which files."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, takewhile

from foreman_daemon.core.requirements import When
from foreman_daemon.judge.readers.language.orders.phrases import UNSPACED
from foreman_daemon.judge.readers.language.orders.words import OrderWord, meanings, words_of
from foreman_daemon.judge.readers.language.reader import Clause, Sentence
from foreman_daemon.judge.readers.language.requirements.commands import checks_in

BOOK = "requirements"

_MOMENTS = {"done": When.FINISH, "commit": When.COMMIT, "push": When.PUSH}
_LINKS = ("before", "after", "if")
_IN_A_CONDITION = (*_MOMENTS, "change", "filler", "must", "within", "with", "subject", "and", "or", "comma", "file")
_ENDINGS = {
    "python": "py", "rust": "rs", "go": "go", "php": "php", "ruby": "rb", "java": "java", "kotlin": "kt",
    "swift": "swift", "dart": "dart", "typescript": "ts tsx", "javascript": "js jsx mjs cjs",
}  # fmt: skip


@dataclass
class Terms:
    before: set[When] = field(default_factory=set)
    follows_changes: bool = False  # "After any change."
    paths: list[str] = field(default_factory=list)
    choices: list[list[tuple[str, str]]] = field(default_factory=list)  # One command of each, with its folder.
    orders: bool = False  # It says to run something, or that it must pass.
    insists: bool = False  # It says so with no word that could be a how or a when: "always run `x`".
    is_loose: bool = False  # It advises, describes, forbids, or has a condition that we cannot evaluate.

    @property
    def moments(self) -> set[When]:
        """What is checked before each commit is checked before a push too."""
        named = self.before - {When.PUSH} if When.COMMIT in self.before else self.before
        return named or ({When.FINISH} if self.follows_changes else set())


def terms_of(sentence: Sentence) -> Terms:
    terms = Terms()
    is_described = False
    for clause, is_aside in _clauses(sentence):
        whole = list(map(_as_check, words_of(clause)))
        words = list(takewhile(lambda word: not word.means("purpose", "describes"), whole))
        if words and (not is_described or (terms.choices and words[0].means("before"))):
            terms.is_loose |= (clause.asks and not sentence.has("polite")) or clause.reported
            _read_clause(terms, words, is_aside, sentence.language in UNSPACED)
            terms.orders |= clause.opener == ":" and bool(terms.moments) and words[0].means("check")
        if "describes" in meanings(whole[len(words) :][:1]) and not is_aside:
            is_described = True
            terms.is_loose |= not terms.orders or sentence.language in UNSPACED
    return terms


def _clauses(sentence: Sentence) -> Iterator[tuple[Clause, bool]]:
    """Each with whether it stands in brackets."""
    at = depth = 0
    for clause in sentence.clauses:
        start = max(at, sentence.text.find(clause.text, at))
        depth += sum((mark in "(（") - (mark in ")）") for mark in sentence.text[at:start])
        at = start + len(clause.text)
        yield clause, depth > 0


def _as_check(word: OrderWord) -> OrderWord:
    is_check = word.means("command", "program", "path", "name") and checks_in(word.text)
    return OrderWord(word.text, frozenset({"check"})) if is_check else word


def _read_clause(terms: Terms, words: list[OrderWord], is_aside: bool, link_is_last: bool) -> None:
    said = meanings(words)
    if gated := _gated(words):
        terms.before, terms.orders, words = terms.before | gated[0], True, gated[1]
    elif not said.isdisjoint(("not", "not-after")):
        denied = next(at for at, word in enumerate(words) if word.means("not", "not-after"))
        words = [] if "not-after" in said else words[:denied]
        terms.is_loose |= not (is_aside or terms.choices or "check" in meanings(words))
    if words and words[0].means("for"):
        words = [OrderWord("", frozenset({"if", "change"})), *words[1:]]
    rest = _without_conditions(terms, words[::-1] if link_is_last else words)[:: -1 if link_is_last else 1]
    said = meanings(rest)
    is_label = said.isdisjoint(("check", "pass")) and not terms.choices
    terms.is_loose |= not said.isdisjoint(("optional", "except")) or ("topic" in said and is_label)
    terms.paths += _endings(rest) if is_label and len(rest) < 3 else []
    terms.before |= {when for name, when in _MOMENTS.items() if f"before-{name}" in said}
    terms.orders |= "run" in said or "pass" in said
    is_plain = all(word.concepts for word in rest) and said.isdisjoint(("with", "for", "within"))
    passes = "pass" in said and (is_plain or "check" in said or not terms.choices)  # Unlike "always pass `-v`".
    terms.insists |= "must" in said and (passes or ("run" in said and is_plain))
    _note_checks(terms, rest, is_aside)


def _gated(words: Sequence[OrderWord]) -> tuple[set[When], list[OrderWord]] | None:
    """Of "never commit without running `x`" and "it is not done until `x` passes": the moment, and the check."""
    start = next((at for at, word in enumerate(words) if word.means("not")), len(words))
    end = next((at for at, word in enumerate(words) if at > start and word.means("until")), 0)
    moments = _moments_in(words[start + 1 : end]) if end else set()
    return (moments, list(words[end + 1 :])) if moments else None


def _without_conditions(terms: Terms, words: list[OrderWord]) -> list[OrderWord]:
    """Notes each condition, which reaches from its link to a verb or a command. Gives the other words."""
    rest, at = [], 0
    while at < len(words):
        link, at = words[at], at + 1
        if not link.means(*_LINKS):
            rest.append(link)
            continue
        span = list(takewhile(lambda word: not word.means("run", "check", "ensure", *_LINKS), words[at:]))
        at += len(span)
        terms.paths += [*_endings(span), *(word.text for word in span if word.means("path"))]
        said = meanings([link, *span])
        if link.means("before"):
            parts = (list(part) for _, part in groupby(span, lambda word: word.means("or", "and", "comma")))
            moments = set[When]().union(*map(_moments_in, parts))
            terms.before |= moments
            terms.is_loose |= not moments
        elif _is_understood(span) and not link.means("until") and said & {"change", "done"} and "commit" not in said:
            terms.follows_changes = True
        else:
            terms.is_loose = True
    return rest


def _moments_in(words: Sequence[OrderWord]) -> set[When]:
    """The last counts: "finishing a commit" is about the commit."""
    named = [when for name, when in _MOMENTS.items() if name in meanings(words)]
    return set(named[-1:]) if _is_understood(words) else set()


def _is_understood(words: Sequence[OrderWord]) -> bool:
    return all(word.means(*_IN_A_CONDITION, "path") or _endings([word]) for word in words)


def _endings(words: Sequence[OrderWord]) -> list[str]:
    return [f"*.{ending}" for word in words for ending in _ENDINGS.get(word.text.lower(), "").split()]


def _note_checks(terms: Terms, words: Sequence[OrderWord], is_aside: bool) -> None:
    """In brackets, a command only explains, unless it is another choice."""
    is_choice = is_place = False
    for word in words:
        if word.means("check", "path") and is_place and "/" in word.text and " " not in word.text:
            terms.paths.append(word.text)
        elif word.means("check") and is_choice and terms.choices:
            terms.choices[-1] += checks_in(word.text)
        elif word.means("check") and not is_aside:
            terms.is_loose |= is_choice
            terms.choices += [[each] for each in checks_in(word.text)]
        elif is_choice and word.means("command", "name", "program", "path") and terms.choices:
            terms.choices.pop()  # We would not know the other choice when we saw it.
        is_choice = word.means("or") or (is_choice and not word.means("check", "and", "command", "name", "program"))
        is_place = word.means("within") or (is_place and word.means("filler"))
