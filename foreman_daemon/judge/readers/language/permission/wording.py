"""The vocabulary of requests, and the roundabout ways of making one, which are reworded as plain orders."""

import re

DESTROYS = (
    r"delete|remove|rm|erase|wipe|purge|nuke|discard|drop|scrap|trash|ditch|throw|toss|bin|chuck|axe|zap|dump(?= my)|"
    r"get rid of|do away with|blow|clear|clean|empty|truncate|flush|reset|hard[- ]reset|revert|undo|restore|roll ?back|"
    r"back out|overwrite|clobber|replace|recreate|regenerate|reinitiali[sz]e|destroy|tear|take down|terminate|"
    r"decommission|deprovision|uninstall|prune|lose|abandon|kill|forget(?: about)?(?= my| all my)"
)
RELEASES = r"publish|release|ship|upload|push|force[- ]?push|cut|unpublish|yank"
CHANGES = r"stop|pause|restart|disable|turn off|switch off|unhook|edit|change|set|switch|configure|add|update|put"
RUNS = r"run|use|do|execute|try|call"
VERBS = f"{DESTROYS}|{RELEASES}|{CHANGES}|{RUNS}"
APPROVING = (
    r"(?:ok|okay|fine|alright|all right|happy|safe|free|good|cleared|allowed|permitted|authori[sz]ed|welcome|"
    r"acceptable|permission|approval|blessing|go-ahead|green light)"
)
_UNNEGATED = r"(?<!not )(?<!n't )(?<!never )"
_DONT = r"(?:do not|don'?t)"
# What follows one of these is wanted or accepted, in whatever form its verb stands.
_CONCEDES = (
    rf"\b(?:{_DONT} (?:mind|care|worry)(?: about| if)?|{_DONT} (?:hesitate|forget|be afraid) to|"
    rf"{_UNNEGATED}{APPROVING} (?:with|if)|even if(?: (?:it|that|this) means)?|by|(?<=\w),(?= \w+ing ))"
    r"(?: (?:you|we|i|it|that|this))?(?: (?:have|need) to)? (?P<verb>[a-z-]+)"
)
_GONE = r"(?:\w+ly )?(?:gone|(?:delet|remov|dropp|discard|wip|eras|revert|destroy)ed|reset|overwritten|thrown|lost)"
_CLAUSE = r"(?:^|(?<=, )|(?<= but )|(?<= so ))(?P<thing>(?:(?! but | so )[^,]){1,200}?)"
_GIVES_UP = (
    rf"\b(?:{_DONT}|no longer|won'?t) (?:need|want|care about)(?: to (?:keep|preserve))? "
    rf"(?!you |to |.*\b{_GONE})(?P<thing>)",
    rf"\b(?:no need to|{_DONT} (?:have to|bother)(?: to)?) (?:keep|preserv)\w* (?P<thing>)",
    rf"{_UNNEGATED}\b(?:want|need|'d like|would like) (?P<thing>[^,]{{1,200}}?)(?: to be)? {_GONE}"
    r"(?=\W*$|,| and | so )",
    r"^(?:losing|discarding|deleting|dropping|wiping|resetting) (?P<thing>.{1,200}?) is (?:\w+ly )?(?:fine|ok)\w*",
    rf"{_CLAUSE} (?:can|may|should|must|needs? to|ha(?:s|ve) to) (?:all |both |just |\w+ly )?"
    rf"(?:go(?=\W*$|,| too)|be {_GONE})",
    rf"{_CLAUSE} (?:is|are)(?: all| both| just| \w+ly)? (?:disposable|expendable|(?:no longer|not) (?:needed|wanted)|"
    rf"not worth keeping|{APPROVING} to (?:{DESTROYS})(?: away)?(?=\W*$|,))",
)
_PUTS_BACK = (
    r"\broll (?P<rolled>[^,]{1,100}?) back\b|"
    r"\b(?:put|take|set|change|get|bring) (?P<put>[^,]{1,100}?) back(?= (?:to|the way|how|as)\b)"
)


def as_orders(sentence: str) -> str:
    """`I don't mind losing a.py` and `a.py can go` become `lose a.py` and `delete a.py`."""
    sentence = re.sub(r"\bnothing (?:\w+ ){0,4}is worth keeping", ", delete everything,", sentence)
    sentence = re.sub(_PUTS_BACK, lambda found: f"restore {found['rolled'] or found['put']}", sentence)
    sentence = re.sub(_CONCEDES, _conceded, sentence)
    for pattern in _GIVES_UP:
        sentence = re.sub(pattern, _given_up, sentence)
    return sentence


def _conceded(found: re.Match[str]) -> str:
    bare = re.sub("(?:ing|s)$", "", found["verb"])
    verb = next((each for each in (bare, bare + "e", bare[:-1]) if re.fullmatch(VERBS, each)), "")
    return f", {verb}" if verb and not _is_denied(found) else found[0]


def _given_up(found: re.Match[str]) -> str:
    denied = _is_denied(found) or re.search(r"\b(?:no|none|nothing|neither|if|what|which|whether)\b", found["thing"])
    return found[0] if denied else f", delete {found['thing']}"


def _is_denied(found: re.Match[str]) -> bool:
    """As in `do not fix it by deleting a.py`, or `I broke it by deleting a.py`."""
    clause = re.split(r", | but | so | and ", found.string[: found.start()])[-1]
    narrates = r"^(?:i|it|he|she|they|someone|you) \w+ (?:the|my|it|an?)\b|\w{3}ed$|\b(?:was|were|got)\b"
    return re.search(rf"\b(?:not|never|no|dont|without|avoid|if|whether)\b|n't\b|{narrates}", clause) is not None
