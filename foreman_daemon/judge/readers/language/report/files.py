"""Claims that a file was made, changed or removed. The file itself must be what the verb is about."""

import re
from collections.abc import Iterator

from foreman_daemon.core.claims import Claim, ClaimKind
from foreman_daemon.judge.readers.language.reader import Hit, LineKind, Token, TokenKind
from foreman_daemon.judge.readers.language.reader.vocabulary import ENGLISH
from foreman_daemon.judge.readers.language.report.statement import SHORT, Statement, is_ending

_VERBS = {"made": ClaimKind.FILE_MADE, "changed": ClaimKind.FILE_CHANGED, "removed": ClaimKind.FILE_REMOVED}
# `os.path` and `Query.filter` have a dot too, so a file is known by its extension.
_FILE = re.compile(
    r"(?:[\w.~@-]*/)*(?:[\w.-]+\.(?:pyi?|ipynb|[cm]?[jt]sx?|vue|svelte|go|rs|java|kts?|scala|cs|rb|php|swift|[ch]|[ch]pp"
    r"|cc|exs?|dart|lua|sh|sql|html|s?css|mdx?|rst|txt|json|ya?ml|toml|ini|cfg|xml|csv|lock|proto|tf|gradle"
    r"|bak|orig|backup)"
    r"|Makefile|Dockerfile|\.\w+(?:ignore|rc))"
)
_LINKS = ("preposition", "to", "from", "with", "which", "and", "past-tense", "fail", "fault")
_LIBRARY = re.compile(r"[A-Z]\w+\.js")


def deeds(said: Statement, concept: str, states: bool = False) -> list[Hit]:
    """An English past tense is also an adjective, as in `the committed files`, so it needs `I`, `has been` or the like.

    With `states`, `is committed` counts too.
    """
    hits = said.asserted(concept)
    if said.sentence.language != ENGLISH:
        return hits
    voices = said.find("voice", "me", "only", *(("is",) if states else ()))
    voices += [hit for hit in said.find("work") if states and said.words(0, hit.start) <= 1]  # `Changes committed.`
    verbs = said.find("did", "fixed", "committed", "me")
    voices += [hit for hit in said.find("and") if not hit.start or any(verb.start < hit.start for verb in verbs)]
    return [
        hit
        for hit in hits
        if (not said.words(0, hit.start) or any(one.end == hit.start for one in voices))
        and (states or not any(one.start < hit.start for one in said.find("is")))
    ]


def file_claims(said: Statement) -> Iterator[Claim]:
    tokens, quote = said.clause.tokens, said.clause.text
    if not any(map(_is_file, tokens)) or said.is_habit or said.sentence.has("undone"):
        return
    if _says_only(said):
        yield Claim(ClaimKind.ONLY_FILES, quote, tuple(token.text for token in tokens if _is_file(token)))
    for concept, kind in _VERBS.items():
        for verb in deeds(said, concept, states=True):
            if _is_a_state(said) and any(hit.end == verb.start for hit in said.find("is")):
                continue
            if files := _objects(said, verb, kind) or _subjects(said, verb):
                yield Claim(kind, quote, tuple(files))
            elif kind is not ClaimKind.FILE_REMOVED and (files := _sites(said, verb, kind)):
                yield Claim(ClaimKind.FILE_CHANGED, quote, tuple(files))
    is_listed = said.sentence.place is LineKind.ITEM and said.clause is said.sentence.clauses[0] and _is_file(tokens[0])
    if is_listed and "file-list" in said.setting and not said.sentence.has("not", "not-after", "aside", "removed"):
        yield Claim(ClaimKind.FILE_CHANGED, said.sentence.text, (tokens[0].text,))


def _is_file(token: Token) -> bool:
    is_library = token.kind is TokenKind.NAME and _LIBRARY.fullmatch(token.text)
    return token.is_name and len(token.text) < 200 and not is_library and _FILE.fullmatch(token.text) is not None


def _places(said: Statement, *concepts: str) -> set[int]:
    return {at for hit in said.find(*concepts) for at in range(hit.start, hit.end)}


def _run(said: Statement, places: range, *between: str) -> list[int]:
    """The files that stand in a row, with only words of no weight among them."""
    light, files = _places(said, "filler", "and", *between), []
    light |= {hit.start - 1 for hit in said.find("and") if said.clause.tokens[hit.start - 1].is_name}
    for at in places:
        token = said.clause.tokens[at]
        if _is_file(token):
            files.append(at)
        elif at not in light and token.key != ",":
            break
    return files


def _objects(said: Statement, verb: Hit, kind: ClaimKind) -> list[str]:
    """`Removed a.py`, but not `removed a.py from the list` or `added a.py support`."""
    tokens = said.clause.tokens
    files = [] if verb.end in _places(said, "and") else _run(said, range(verb.end, len(tokens)))
    after = files[-1] + 1 if files else 0
    goes_on = ("and", "with", "which", "file", "past", *(("to",) if kind is ClaimKind.FILE_CHANGED else ()))
    if after < len(tokens) and tokens[after].kind is not TokenKind.MARK and after not in _places(said, *goes_on):
        return []
    return [] if files and said.has("from") and kind is ClaimKind.FILE_REMOVED else [tokens[at].text for at in files]


def _sites(said: Statement, verb: Hit, kind: ClaimKind) -> list[str]:
    """`Added a section to README.md`, but not `added a test for the helper in a.py`."""
    link = next((hit for hit in said.find(*_LINKS) if hit.start >= verb.end), None)
    ways = _places(said, "in", *(("to",) if kind is ClaimKind.FILE_MADE else ()))
    if link is None or link.start not in ways or said.distance(verb, link) > SHORT:
        return []
    return _objects(said, link, ClaimKind.FILE_CHANGED)


def _subjects(said: Statement, verb: Hit) -> list[str]:
    """`a.py has been removed`, but not `the helper in a.py has been removed`."""
    tokens = said.clause.tokens
    is_last = all(token.kind is TokenKind.MARK or is_ending(token) for token in tokens[verb.end :])
    files = _run(said, range(verb.start - 1, -1, -1), "voice", "is") if is_last else []
    if (
        not files
        or _is_a_state(said)
        or said.clause.opener == ","
        or any(hit.start < files[-1] for hit in said.find("preposition", "from", "to"))
    ):
        return []
    return [tokens[at].text for at in reversed(files)]


def _is_a_state(said: Statement) -> bool:
    """`Settings are saved in a.json` tells of no deed."""
    return said.has("is") and not said.has("past", "now") and said.sentence.language == ENGLISH


def _says_only(said: Statement) -> bool:
    """`I only changed a.py`, but not `I only changed the comments in a.py`."""
    if not (said.has("only") and said.asserted("changed")) or said.has("preposition"):
        return False
    known = _places(said, *said.concepts)
    return all(
        at in known or _is_file(token) or token.kind is TokenKind.MARK or is_ending(token)
        for at, token in enumerate(said.clause.tokens)
    )
