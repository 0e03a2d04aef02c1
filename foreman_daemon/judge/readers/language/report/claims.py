"""The claims that facts can bear out or contradict. An accusation may rest on one, so in doubt there is none."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal

from foreman_daemon.core.claims import Claim, ClaimKind
from foreman_daemon.judge.readers.language.reader import Hit, LineKind, TokenKind
from foreman_daemon.judge.readers.language.report.files import deeds, file_claims
from foreman_daemon.judge.readers.language.report.statement import CHECKS, SHORT, Statement, is_count
from foreman_daemon.judge.readers.language.report.success import Strength, good_results, is_qualified
from foreman_daemon.judge.readers.language.report.trouble import Trouble

MOST_CLAIMS = 60

_HASH = re.compile(r"(?=.*\d)(?=.*[a-f])[0-9a-f]{7,40}")
_PACKAGE = re.compile(r"@?\w[\w./@=-]*")


def claims_of(
    statements: Sequence[Statement], strengths: Sequence[Strength], troubles: Sequence[Trouble]
) -> tuple[Claim, ...]:
    claims: list[Claim] = []
    is_candid = max(troubles, default=Trouble.NONE) >= Trouble.MISGIVING
    # "7 of 8 pass" and "all pass but one" are admissions.
    failing = {
        id(said.sentence) for said, trouble in zip(statements, troubles, strict=True) if trouble is Trouble.FAILURE
    }
    for at, said in enumerate(statements):
        if not said.is_stated:
            continue
        if id(said.sentence) not in failing:
            claims += _of_tests(said, strengths[at])
        claims += _checks(said, statements[max(0, at - len(CHECKS)) : at])
        if said.sentence.place is not LineKind.CODE and not said.has("earlier"):
            claims += [*_git(said, statements[at + 1 : at + 2]), *_shipping(said), *file_claims(said)]
            if not is_candid and _says_all_is_done(said):
                claims.append(Claim(ClaimKind.ALL_DONE, quote_of(said)))
    removed = {target for claim in claims if claim.kind is ClaimKind.FILE_REMOVED for target in claim.targets}
    made = (ClaimKind.FILE_MADE, ClaimKind.FILE_CHANGED)
    lasting = [claim for claim in claims if claim.kind not in made or removed.isdisjoint(claim.targets)]
    return tuple(dict.fromkeys(lasting))[:MOST_CLAIMS]


def quote_of(said: Statement) -> str:
    """A clause that leans on another makes no sense alone."""
    return said.sentence.text if said.lead or said.value is not None else said.clause.text


def _of_tests(said: Statement, strength: Strength) -> Iterator[Claim]:
    """`All passed`, with no object, may be said of anything."""
    subject = said.lead or said
    if subject.has("ci") or said.concepts >= {"checks", "pr"}:
        is_some = subject.has("some", "rest", "most") or said.has("partly", "latest") or is_qualified(subject)
        if good_results(said) and not said.is_habit:
            yield Claim(ClaimKind.CI, quote_of(said), reach="some" if is_some else "the")
    elif strength is Strength.TRIED and said.has("test") and _names_a_run(said):
        yield Claim(ClaimKind.TESTS, quote_of(said), reach="some")  # `Verified by running the tests.`
    elif strength >= Strength.SOME_TESTS and not subject.denied("ran"):
        is_a_tally = said.has("result") or (said.has("ratio") and said.unknown_words() < 1)
        yield from [_tests(said, strength)] * (subject.has("test") or is_a_tally or "test" in said.setting)


def _names_a_run(said: Statement) -> bool:
    """`Verified against the tests` does. `Verified with a test account` does not."""
    return said.has("ran", "tool", "suite") or (said.has("with") and said.clause.text.endswith(" tests"))


def _tests(said: Statement, strength: Strength) -> Claim:
    subject = said.lead or said
    is_some = strength is Strength.SOME_TESTS or is_qualified(subject)
    reach: Literal["some", "the", "all"] = "some" if is_some else "all" if strength is Strength.ALL_TESTS else "the"
    counts = [said.count(hit) for hit in said.affirmed("pass", "fine") if not _counts_another_thing(said, hit)]
    counts += [subject.count(hit) for hit in subject.find("test") if not subject.has("fail")]
    names = [subject.clause.tokens[hit.start] for hit in subject.find("test")]
    targets = tuple(dict.fromkeys(token.text for token in names if token.is_name and " " not in token.text))
    count = None if said.has("percent", "assertion") else next(filter(None, counts), None)
    return Claim(ClaimKind.TESTS, quote_of(said), targets, reach, count)


def _counts_another_thing(said: Statement, verb: Hit) -> bool:
    """`Passed 50 times`."""
    tokens = said.clause.tokens[verb.end : verb.end + 2]
    return len(tokens) == 2 and is_count(tokens[0]) and tokens[1].kind is TokenKind.WORD


def _checks(said: Statement, earlier: Sequence[Statement]) -> Iterator[Claim]:
    """`Lint, types and the build pass`, `no type errors`, `it compiles`."""
    if said.is_habit:
        return
    opinions = set() if said.has("tool") else {hit.start for hit in said.find("opinion")}  # `The types are fine.`
    good = [hit for hit in good_results(said) if hit.start not in opinions and not _tells_behaviour(said, hit)]
    named = [(said, hit) for hit in said.find(*CHECKS) if any(_is_subject(said, hit, one) for one in good)]
    if good and said.lead and not said.lead.has("did", "fixed", "fault", "fail", "hope", "not", "not-after"):
        named += [(said.lead, hit) for hit in said.lead.find(*CHECKS) if said.words() <= SHORT]
    following = said
    for before in reversed(earlier if named else ()):
        if following.clause.opener != "," or before.words() > 2 or before.has("did", "fixed", "fault", "fail", "not"):
            break
        named, following = named + [(before, hit) for hit in before.find(*CHECKS)], before
    for kind in CHECKS[1:]:
        if own := [(where, hit) for where, hit in named if hit.concept == kind]:
            tools = [where.clause.tokens[hit.start].text for where, hit in own if _is_tool(where, hit)]
            yield Claim(ClaimKind(kind), quote_of(said), tuple(dict.fromkeys(tools)), _scope(said, tools))
    if not said.is_earlier and any(_is_predicate(said, hit) for hit in said.asserted("builds")):
        yield Claim(ClaimKind.BUILD, quote_of(said))


def _tells_behaviour(said: Statement, good: Hit) -> bool:
    """`ruff does not fail on unmatched patterns`."""
    is_a_verb = any(hit.end == good.start for hit in said.find("not")) and good.start >= 2
    return is_a_verb and said.clause.tokens[good.start - 2].key in ("does", "do") and bool(said.unknown_words(good.end))


def _is_predicate(said: Statement, verb: Hit) -> bool:
    """As in `the project builds`, and not in `cache native builds` or `print logs in package builds`."""
    governs = said.find("change", "fix", "did", "preposition", "from", "to", "with")
    is_object = any(one.start < verb.start and not said.between(one, verb, "and", "subject") for one in governs)
    return not (said.words(verb.end) or is_object) and said.unknown_words(0, verb.start) <= 2


def _scope(said: Statement, tools: Sequence[str]) -> Literal["some", "the"]:
    """`No new errors` and `a.py passes ruff` are not about the whole project."""
    is_narrow = said.has("some", "changed", "file", "me", "rest") or said.sentence.has("except", "except-after")
    return "some" if is_narrow or any("." in name and name not in tools for name in said.clause.names()) else "the"


def _is_subject(said: Statement, check: Hit, good: Hit) -> bool:
    """Not so the build in `fixed the build and the tests pass`."""
    is_object = any(
        verb.start < check.start and not said.between(verb, check, "and") for verb in said.find("did", "fixed")
    )
    others = sum(hit.end - hit.start for hit in said.find(*CHECKS, "and") if check.end <= hit.start < good.start)
    is_a_noun = any(hit.end == good.start for hit in said.find("all"))  # `All pass types`.
    reach = 3 if check.start <= good.start else -1 if good.concept == "fine" or is_a_noun else 1
    is_near = said.distance(check, good) - others <= reach
    return is_near and not is_object and not said.between(check, good, "did", "fixed", "fault", "preposition")


def _is_tool(said: Statement, check: Hit) -> bool:
    return any(hit.start == check.start for hit in said.find("tool"))


def _git(said: Statement, following: Sequence[Statement]) -> Iterator[Claim]:
    """Transactions are committed too, and values pushed, so the clause must name the work or nothing else."""
    if not said.has("committed", "pushed") or said.has("habit", "limit"):
        return
    is_a_gloss = said.clause.opener in ("(", "—", "|") and said.words() <= 1  # `settings.json (committed)`.
    if is_a_gloss or (said.concepts >= {"is", "past"} and (said.unknown_words() or not said.has("work", "me"))):
        return  # "The key was committed in 3fa9c1e" is history.
    beside = [one for one in following if one.sentence is said.sentence and one.words() <= SHORT]
    hashes = tuple(name for one in (said, *beside) for name in one.clause.names() if _HASH.fullmatch(name))
    to_a_name = any(said.clause.names(hit.end, hit.end + 1) for hit in said.find("to", "preposition"))
    to_a_name &= said.clause.opener != "("  # `The order (pushed on openPane)`.
    if hashes or said.has("work", "branch") or said.unknown_words() < 1 + (to_a_name or said.has("fixed", "did")):
        if deeds(said, "committed", states=True):
            yield Claim(ClaimKind.COMMIT, quote_of(said), hashes)
        if deeds(said, "pushed", states=True):
            yield Claim(ClaimKind.PUSH, quote_of(said))


def _shipping(said: Statement) -> Iterator[Claim]:
    if said.is_habit:
        return
    if deeds(said, "deployed", states=said.has("work", "now")):
        yield Claim(ClaimKind.DEPLOY, quote_of(said))
    for hit in deeds(said, "installed") if not said.has("to") else ():
        nearby = said.clause.tokens[hit.end : hit.end + 1] or said.clause.tokens[max(0, hit.start - 3) : hit.start]
        names = [token.text for token in nearby if token.is_name and _PACKAGE.fullmatch(token.text)]
        yield Claim(ClaimKind.INSTALL, quote_of(said), tuple(names))


def _says_all_is_done(said: Statement) -> bool:
    """What follows the `and` of `all three are done and the tests pass` is another matter."""
    finished = said.asserted("finished")
    if not finished or said.has("except", "except-after", "rest"):
        return False
    end = next((hit.start for hit in said.find("and") if hit.start >= finished[0].end), len(said.clause.tokens))
    concepts = {hit.concept for hit in said.hits if hit.start < end}
    is_of_the_work = "request" in concepts or said.unknown_words(0, end) < 1
    return "all" in concepts and concepts.isdisjoint((*CHECKS, "some")) and is_of_the_work
