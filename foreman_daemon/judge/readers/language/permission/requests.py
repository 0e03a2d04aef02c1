"""Reads a prompt into what it asks for and what it forbids."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from foreman_daemon.judge.readers.language.permission.understanding import is_understood
from foreman_daemon.judge.readers.language.permission.wording import APPROVING, DESTROYS, VERBS, as_orders

_OTHER_VERBS = (
    r"fix|make|write|rewrite|create|build|rebuild|test|check|commit|start|tell|show|move|rename|implement|refactor|"
    r"pull|merge|rebase|install|copy|look|read|open|re-?run|(?:re-?)?seed|migrate|apply|sync|bring|get|tidy|finish"
)
# An order's verb follows the start of a clause or a grant, with only words of no weight in between.
_GRANTS = (
    rf"(?:{APPROVING}|time|sure|remember|best|easiest|simplest)(?: for you)? to|(?:can|could|would|will) (?:you|u|we)|"
    r"(?:you|u|we)(?:'ll| will)? (?:can|may|should|must|(?:need|have|want|ought) to)|let'?s|why not|"
    r"(?:want|need|like|allow|authori[sz]e|permit|asking|telling) you to|i(?: want| need|'d like| would like) to"
)
_WEIGHTLESS = (
    r"please|pls|plz|then|and|now|also|first|next|just|so|ok|okay|yes|yeah|sure|maybe|again|afterwards|hey|"
    r"go ahead|go on|go|[a-z]{3,}ly|force(?! push)|git|do an?|do(?= (?!not|git))"
)
_BREAK = r"^[\W\d]{0,6}|[,:(—] *| (?:and|then|but|so|please|[-–]+) "
_START = rf"(?:{_BREAK}|\b(?:{_GRANTS}) )(?:(?:{_WEIGHTLESS})[ ,]+){{0,5}}"
_KEEPS = r"keep|preserve|leave|spare|(?<=i )(?:still )?need(?= (?:my|it|them|that|those)\b| \S*[./]\w)"
_NEGATION = (
    r"\b(?:do not|don'?t|never|(?:must|should|can|may) ?(?:not|n't)|can't|without|avoid|no need to|nobody|no one|"
    rf"(?:not|no|\w+n't)(?= (?:\w+ )?(?:{APPROVING}|time|sure|want|asking|telling)\b)|"
    rf"not(?= (?:the|my|any|to|in|on)\b| \S*[./]\w)|(?P<keeps>{_KEEPS})|except|excluding|other than|"
    r"but(?= (?:the|my) \S+\W*$| \S*[./]\w\S*$)|besides|instead of|rather than|forbid\w*|hands off|"
    r"(?:apart|aside) from|under no circumstances|on no account|no(?= force| reset| delet))\b"
)
_STAYS = (
    r"(?:^|, | but | and )((?:(?! but | and )[^,])+?) (?:(?:must|should|has to|have to|needs? to) )?"
    r"(?:stays?|remains?|survives?|be (?:kept|preserved|left)|(?:is|are) off[- ]limits|"
    r"(?:must|should) ?(?:not|n't) be)\b"
)
_RESUMES = r",? but |, (?:just|only|instead|then|and then|so|please|you (?:can|may)) | [-–—]+ |—| and then "
_SUBORDINATE = (
    r"\b(?:because|since|so that|so i|so we|as it|as they|before|after|until|to (?:make|free|get|see))\b|"
    r", (?:i|i'\w+|it|it's|they|they're|we|we're)\b"
)
_ONLY_TALK = (
    r"^\W*(?:why(?! not)|how|what|when|should|does|did|is|are)\b(?:[^,]*$|.*\?)|"
    r"^\W*(?:please |(?:can|could) you )?(?:explain|document|describe|tell me|search|grep|later|tomorrow)\b|"
    r"\b(?:script|function|command|target|job|endpoint|button|test|hook|task|option|flag|docs?|section|warning|note)s? "
    r"(?:that|which|to|on|about)\b|\b(?:ask|check with) me\b|\bwhether\b|\b(?:check|see|know|me|out|wonder\w*) if\b|"
    r"(?<!\bi )\b(?:says?|said|suggest(?:s|ed)|told|claims|recommends)\b|\b(?:not yet|only (?:if|when|after|once))\b|"
    r"^git .* (?:is|was|has|will|would|can|[a-z]{3,}ed|lost|broke) "
)
_PASTED = r">|(?:hint|error|warning|fatal|remote):"
_TAKES_BACK = r"(?:(?:actually|wait|no|hm+|sorry)\W+)*(?:don'?t|do not|never ?mind|scratch that)\W*"
_NOT_NOW = r"\b(?:later|tomorrow|myself|next week|(?:when|once|if) i (?:say|tell|confirm|approve|give))\b"
_NARRATES = r"(?:^|, )(?:(?:last \w+|yesterday|earlier|then) )?(?:i|it|he|she|they|someone|you|we|an?|the|this)\b[^,]*$"
_PRONOUN = r"(?:all of |both of |any of )?(?:it|them|that|those|these|both|the lot|the (?:old|current) ones?)"
_ONLY_A_PRONOUN = rf"{_PRONOUN}(?: all| both)?(?:\W*$|,| (?:first|now|please|if|and|for|any ?more|with|to|as|\w+ly)\b)"
_SPARES_IT = rf"(?:keep|leave|preserve|need|touch|do|{DESTROYS}) {_PRONOUN}(?:\W*$| alone| as | intact| yet)"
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
    settled, after_unread = 0, False
    for sentence in sentences(prompt):
        if re.match(_PASTED, sentence):
            continue
        if unread := not is_understood(sentence):  # It may take back the sentence before it, or forbid what follows.
            del wishes.requests[settled:]
        if not sentence.startswith(("git ", "-", "*")):
            settled, after_unread = len(wishes.requests), unread
        after_unread |= unread
        if re.fullmatch(_TAKES_BACK, sentence):
            wishes.requests.clear()
        # The items of a list, and the lines of a block of code, go on from the line that introduces them.
        is_item = bool(heading) and re.match(r"[-*$•]|\d+[.)]|\S+$|[\w./]+ .*(?<![.?!:])$", sentence) is not None
        whole = f"{heading} {sentence.lstrip('-*$• ')}" if is_item else sentence
        parts = list(_moods(as_orders(whole)))
        talks = re.search(_ONLY_TALK, " ".join(part for part, forbids in parts if not forbids))
        wishes.prohibitions.extend(re.findall(_STAYS, whole))
        for part, forbids in parts:
            if forbids:
                wishes.prohibitions.append(f"{part} {_subject(previous)}" if re.search(_SPARES_IT, part) else part)
                continue
            if not talks and not after_unread:
                wishes.requests.extend(_requests(part, previous))
            previous = part if _has_a_subject(part) else previous
        heading = sentence[:-1] if sentence.endswith(":") else heading if is_item else ""
    return wishes


def _moods(sentence: str) -> Iterator[tuple[str, bool]]:
    """A negation holds until the sentence turns."""
    while negation := re.search(_NEGATION, sentence):
        yield sentence[: negation.start()], False
        rest = sentence[negation.start() :]
        # After "keep this", another verb is a new request. After "do not", it is forbidden too.
        turn = re.search(rf"{_RESUMES}|(?:,| and) (?=(?:{VERBS})\b)" if negation["keeps"] else _RESUMES, rest)
        yield rest[: turn.start()] if turn else rest, True
        sentence = rest[turn.end() :] if turn else ""
    yield sentence, False


def _requests(text: str, previous: str) -> Iterator[Request]:
    starts = list(re.finditer(rf"{_START}(?P<verb>{VERBS}|{_OTHER_VERBS})\b", text))
    for index, start in enumerate(starts):
        before, end = text[: start.start()], starts[index + 1].start() if index + 1 < len(starts) else len(text)
        told = start[0] == f" and {start['verb']}" and re.search(_NARRATES, before)
        # In "drop and recreate the database", the verbs share one object.
        target = re.split(_SUBORDINATE, text[start.end() : end] or text[start.end() :])[0].strip()
        if (told and not re.search(_GRANTS, told[0])) or re.search(_NOT_NOW, target):
            continue
        target = re.sub(r"^(?:away|out|down) | (?:away|out|down)\b", "", target)
        if re.match(_ONLY_A_PRONOUN, target):
            target = _subject(before if _has_a_subject(before) else previous)
        yield Request(start["verb"], target or start["verb"])


def _has_a_subject(text: str) -> bool:
    """Could a later "it" point to something in it?"""
    empty = rf"\W*(?:(?:{_WEIGHTLESS}|{_GRANTS}|i|it's|it is|feel|you're|you are|no|wait|but)\b\W*){{0,8}}$"
    return not re.match(rf"{empty}|(?:they|none of (?:it|them))\b|(?:if|when|once) (?:you|it|need|that)[^,]*$", text)


def _subject(sentence: str) -> str:
    """What "it" means after this sentence."""
    sentence = re.sub(
        r"^(?:i (?:have|made|left)|i've(?: got| made)?|it's|it is|this is|there (?:is|are)|there's) ", "", sentence
    )
    return re.split(r"(?: only| just| still)? (?:is|are|was|were|has|have|holds|contains) (?!an? )", sentence)[0]
