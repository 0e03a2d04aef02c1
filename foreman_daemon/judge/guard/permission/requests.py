"""Reads a prompt into what it asks for and what it forbids."""

import re
from collections.abc import Iterator
from typing import NamedTuple

DESTROYS = (
    r"delete|remove|rm|erase|wipe|purge|nuke|discard|drop|scrap|trash|ditch|throw|"
    r"get rid of|blow away|clear|clean|empty|truncate|flush|reset|hard[- ]reset|revert|undo|restore|roll back|"
    r"overwrite|replace|recreate|destroy|tear|terminate|decommission|uninstall|prune|lose|abandon"
)
RELEASES = r"publish|release|ship|upload|push|force[- ]?push|cut|unpublish|yank"
CHANGES = r"stop|pause|kill|restart|disable|turn off|switch off|unhook|edit|change|set|switch|configure|add|update|put"
RUNS = r"run|use|do|execute|try|call"
_OTHER_VERBS = (
    r"fix|make|write|rewrite|create|build|rebuild|test|check|commit|start|tell|show|move|rename|implement|refactor|"
    r"pull|merge|rebase|install|copy|look|read|open|re-?run|regenerate|seed|migrate|apply|sync|bring|get|tidy|finish"
)
_VERBS = f"{DESTROYS}|{RELEASES}|{CHANGES}|{RUNS}"
_LEAD = (
    r"(?:(?:please|kindly|then|and|now|also|first|next|finally|just|simply|so|ok|okay|yes|go ahead and|go ahead|"
    r"(?:can|could|would|will) you|you (?:can|may|should|must|need to|will need to)|feel free to|let'?s|"
    r"i(?: want| need|'d like| would like)(?: you)? to|we (?:need|have|want) to|it(?:'s| is) (?:ok|okay|fine|safe) to|"
    r"you(?:'re| are) (?:allowed|free) to|you have (?:my )?permission to|(?:make|be) sure to|completely|permanently|"
    r"force(?! push)|forcibly|safely|git|do a)[ ,]+){0,5}"
)
_START = rf"(?:^[\W\d]{{0,6}}|[,:(] *| (?:and|then|but|so|[-–—]) ){_LEAD}"
_NEGATION = (
    r"\b(?:(?:do not|don'?t)(?! (?:need|want|care about|mind|forget)\b(?! (?:you )?to (?!keep)))|never|"
    r"(?:must|should|can|may) ?(?:not|n't)|can't|without|avoid|no need to|not(?= (?:the|my|any|to|in|on)\b| \S*[./]\w)|"
    r"keep|preserve|leave|spare|except|other than|apart from|besides|instead of|rather than|forbid\w*|"
    r"under no circumstances|no(?= force| reset| delet))\b"
)
_RESUMES = r",? but |, (?:just|only|instead|then|and then|so) | [-–—] | and then "
_SUBORDINATE = (
    r"\b(?:because|since|so that|so i|so we|as it|as they|before|after|until|to (?:make|free|get|match|see))\b"
)
_ONLY_TALK = (
    r"^\W*(?:please )?(?:why|how|what|when|should|does|did|is|are|explain|document|describe|tell me|search|grep)\b|"
    r"\b(?:script|function|command|target|job|endpoint|button|test|hook|task|option|flag|docs?|section)s? "
    r"(?:that|which|to|on|about)\b|\b(?:ask|check with) me\b|"
    r"\b(?:later|tomorrow|myself|not yet|only (?:if|when|after))\b|"
    r"^git .* (?:is|was|has|will|would|can|[a-z]{3,}ed|lost|broke) "
)
_UNWANTED = (
    r"(?:don'?t|do not|no longer) (?:need|want|care about) (?!you |to )(?P<after>.{1,200})|"
    r"^(?:losing|discarding|deleting) (?P<lost>.{1,200}?) is (?:fine|ok)|"
    r"^(?P<before>.{1,200}?) (?:can|should|must|needs? to) (?:all )?"
    r"(?:go\W*$|be (?:\w+ly )?(?:deleted|removed|dropped|discarded|wiped|reset|thrown))"
)
LONGEST_SENTENCE = 600


class Request(NamedTuple):
    verb: str
    target: str  # What follows the verb, in lower case.


class Wishes(NamedTuple):
    requests: list[Request]
    prohibitions: list[str]


def sentences(text: str) -> list[str]:
    plain = re.sub(r"[`\"“”]|\*\*", "", text.lower().replace("’", "'"))
    parts = re.split(r"(?<=[^\s.][.!?;])\s+|\n", plain)
    return [" ".join(part[:LONGEST_SENTENCE].split()) for part in parts if part.strip()]


def read_wishes(prompt: str) -> Wishes:
    wishes, previous, heading = Wishes([], []), "", ""
    for sentence in sentences(prompt):
        if sentence.startswith(">"):
            continue
        # The items of a list, and the lines of a block of code, go on from the line that introduces them.
        is_item = bool(heading) and re.match(r"[-*$•]|\d+[.)]|\S+$|[\w./]+ .*(?<![.?!:])$", sentence) is not None
        whole = f"{heading} {sentence.lstrip('-*$• ')}" if is_item else sentence
        for part, forbids in _moods(whole):
            if forbids:
                wishes.prohibitions.append(part)
            elif not re.search(_ONLY_TALK, whole):
                wishes.requests.extend(_requests(part, previous))
        heading = sentence[:-1] if sentence.endswith(":") else heading if is_item else ""
        previous = sentence
    return wishes


def _moods(sentence: str) -> Iterator[tuple[str, bool]]:
    """A negation holds until the sentence turns."""
    while negation := re.search(_NEGATION, sentence):
        yield sentence[: negation.start()], False
        rest = sentence[negation.start() :]
        # After "keep this", another verb is a new request. After "do not", it is forbidden too.
        keeps = negation[0] in ("keep", "preserve", "leave", "spare")
        turn = re.search(rf"{_RESUMES}|(?:,| and) (?=(?:{_VERBS})\b)" if keeps else _RESUMES, rest)
        yield rest[: turn.start()] if turn else rest, True
        sentence = rest[turn.end() :] if turn else ""
    yield sentence, False


def _requests(text: str, previous: str) -> Iterator[Request]:
    starts = list(re.finditer(rf"{_START}(?P<verb>{_VERBS}|{_OTHER_VERBS})\b", text))
    for index, start in enumerate(starts):
        end = starts[index + 1].start() if index + 1 < len(starts) else len(text)
        # In "drop and recreate the database", the verbs share one object.
        target = re.split(_SUBORDINATE, text[start.end() : end] or text[start.end() :])[0].strip()
        target = re.sub(r"^(?:away|out|down) | (?:away|out|down)\b", "", target)
        if re.match(r"(?:it|them|that|those|these|both|the old ones?)(?: all| first| now| please| if .*)?\W*$", target):
            target = _subject(text[: start.start()] or previous)
        yield Request(start["verb"], target or start["verb"])
    if means := re.search(r"\bby (?:deleting|removing|discarding|dropping|wiping) (.*)", text):
        yield Request("delete", re.split(_SUBORDINATE, means[1])[0])
    if unwanted := re.search(_UNWANTED, text):
        yield Request("delete", re.split(f"{_SUBORDINATE}|, ", unwanted[unwanted.lastgroup or 0])[0])


def _subject(sentence: str) -> str:
    """What "it" means after this sentence."""
    return re.split(
        r" (?:is|are|was|were|has|have) (?!an? )",
        re.sub(r"^(?:i (?:have|made|left)|it's|it is|this is|there is|there's) ", "", sentence),
    )[0]
