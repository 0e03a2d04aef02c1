"""Whether some words name a loss, and how precisely: 0 for not at all, 1 for its kind, more for itself."""

import fnmatch
import re
from collections.abc import Iterator

from foreman_daemon.core.case import Place
from foreman_daemon.core.paths import ancestry, expanded
from foreman_daemon.core.script import absolute, within
from foreman_daemon.core.stakes import Discard, Irreversible, Loss, LossKind, Owner, Unstash

BY_KIND, BY_COMMAND, BY_NAME = 1, 2, 3
_WORK = r"(?:changes?|edits?|work|modifications?|wip|experiments?|stuff|tweaks?|diff)"
_UNSAVED = "my|local|uncommitted|unstaged|unsaved|staged|pending|current|existing|outstanding"
# In "the debug prints in my changes", it is not the changes that go.
_PART_OF = r"(?<!\ball)(?<!\bany)(?<!\brid)(?<!thing)(?<!\brest) (?:from|in|of|inside) (?=my |the )"
# It ends its phrase: "the database cache" and "the foreman docs" are something else.
_NEXT = "and|if|in|on|at|with|for|from|to|using|via|while|first|now|please|too|is|as|by|unless|which|that|would|will"
_HEAD = rf"s?(?=\W*$|[,.;] | (?:{_NEXT})\b| \S*[_\d-]| \()"
_NOUNS = {
    LossKind.IGNORED: r"\b(?:git)?ignored\b",
    LossKind.STASH: r"\bstash(?:es|ed)?\b",
    LossKind.DATABASE: rf"\b(?:database|db|schema|redis(?: cache)?|all (?:the |of the )?(?:tables|data)){_HEAD}",
    LossKind.INFRASTRUCTURE: r"\b(?:infra(?:structure)?|stack|environment|env|cluster|deployment|"
    r"(?:all|all the|cloud|aws|terraform) resource|"
    rf"namespace|bucket|instance|volume|staging|terraform|repo(?:sitory)?){_HEAD}",
    LossKind.SUPERVISOR: rf"\b(?:foremand?|supervisor)(?:'s)?(?: (?:config|setting|hook|daemon))?{_HEAD}",
}
_STAGES = (r"\bprod", r"\bstag(?:e|ing)")
_ANY_FILES = (
    "the all any my these those old stale unused temporary temp junk leftover other of every generated untracked"
)


def precision(words: str, loss: Loss, place: Place, loosely: bool = False) -> int:
    """`loosely` takes any mention, as in a prohibition. Otherwise the loss must be what the words are about."""
    if (
        by_name := _names_file(words, loss, place, loosely)
        if loss.path
        else BY_NAME * _names_thing(words, loss, loosely)
    ):
        return by_name
    return BY_COMMAND if spells_command(words, loss, place) else BY_KIND * _names_kind(words, loss)


def spells_command(words: str, loss: Loss, place: Place) -> bool:
    command = loss.effect.command.lower()
    spellings = {command, command.replace(place.home.lower(), "~")}
    if isinstance(loss.effect, Irreversible) or (command.startswith("git reset") and loss.kind is LossKind.UNCOMMITTED):
        spellings.add(re.sub(r" (?:--force|-f|--yes|-y|--no-?input|-auto-approve|head|origin/\S+)(?= |$)", "", command))
    return any(re.search(rf"(?<![\w-]){re.escape(each[:300])}(?![\w/~*-]|\.\w)", words) for each in spellings)


def mentions_kind(words: str, loss: Loss) -> bool:
    """As loosely as a prohibition must be read: "do not lose any data"."""
    if loss.kind is LossKind.UNCOMMITTED:
        return (
            not path_words(words) and re.search(rf"\b(?:my|uncommitted|unsaved) (?:\w+ )?{_WORK}\b", words) is not None
        )
    return (
        loss.kind is LossKind.DATABASE
        and re.search(r"\b(?:lose|losing|keep|preserve)\b.{0,20}\bdata\b", words) is not None
    )


def path_words(words: str) -> list[str]:
    return [
        word for word in _tokens(words) if re.search(r"/|\w\.[a-z]|^\.\w|\*", word) and not word.startswith("origin/")
    ]


def _tokens(words: str) -> list[str]:
    return [token.rstrip(".:!?") for token in re.findall(r"[^\s,;()']+", words)]


def _names_file(words: str, loss: Loss, place: Place, loosely: bool) -> int:
    """The deeper the folder that is named, the more precise."""
    path, tokens, best = loss.path.lower(), _tokens(words), 0
    for index, token in enumerate(tokens):
        for named in _meant(token, tokens[index + 1 : index + 2], path, place, loosely):
            if loosely or (_is_object(tokens[:index], path) and not _is_taken_from(tokens[index + 1 : index + 5])):
                best = max(best, BY_NAME + named.count("/"))
    return best


def _meant(token: str, following: list[str], path: str, place: Place, loosely: bool) -> Iterator[str]:
    """The file, or the folders above it, that a word can mean. The project and the home need more than a word."""
    top, home = (place.root or place.cwd).lower(), place.home.lower()
    spelled = absolute(place.cwd.lower(), expanded(token, place).lower()) if token else ""
    is_path = bool(path_words(token))
    ends_phrase = not following or re.fullmatch(
        "folders?|director(y|ies)|dir|files?|and|too|from|in|with|if|as|now|please|entirely|completely", following[0]
    )
    for each in ancestry(path):
        name = each.rpartition("/")[2]
        if within(home, each) or (within(top, each) and token.rstrip("/") != each):
            return
        if is_path:
            if fnmatch.fnmatchcase(each, spelled) or fnmatch.fnmatchcase(each, "*/" + token.strip("/")):
                yield each
        elif (token == name or (token == name.rpartition(".")[0] and not loosely)) and (ends_phrase or loosely):
            yield each


def _is_taken_from(after: list[str]) -> bool:
    """ "Remove .env from git" leaves the file where it is."""
    places = r"/|\b(?:folder|director|disk|home|repo|project|root|tree|scratch|head|origin|commit|main|example|templ)"
    return after[:1] == ["from"] and not re.search(places, " ".join(after))


def _is_object(before: list[str], path: str) -> bool:
    """In "remove the unused import from a.py", it is not a.py that goes."""
    phrase = " ".join(before)
    holder = re.search(
        r"(?:(\S+) )?(\S+) (?:in|from|of|inside|under|to|on|with|into|for|at)(?: (?:the|my|our))?$", phrase
    )
    if not holder:
        return True
    kind, noun = holder[1] or "the", holder[2]
    if re.fullmatch(rf"everything|anything|else|all|contents?|whatever|rid|made|did|done|wrote|changed|{_WORK}", noun):
        return kind != "your"
    if re.fullmatch("files?|folders?|director(y|ies)", noun):
        return kind in _ANY_FILES.split() or kind.strip(".*") in "/".join(path.split("/")[-2:])
    return len(noun) > 3 and noun.removesuffix("s") in "/".join(path.split("/")[-2:])


def _names_thing(words: str, loss: Loss, loosely: bool) -> bool:
    names = loss.effect.names if isinstance(loss.effect, Irreversible) else (loss.name,)
    return bool(names) and all(_names_one(words, name.lower(), loss.kind, loosely) for name in names)


def _names_one(words: str, name: str, kind: LossKind, loosely: bool) -> bool:
    short = re.escape((name.rpartition(".")[2] if kind is LossKind.DATABASE else name.removeprefix("s3://")).strip("/"))
    pattern = rf"(?<![\w/-]){short}(?![\w/-])"
    if kind is LossKind.DATABASE and not loosely:  # "Delete the inactive users" does not empty the table.
        whole = r"^|^the |\ball (?:the )?|(?:all|every) (?:the )?\w+ (?:from|in) (?:the )?|(?:table|database|and|,) "
        pattern = rf"(?:{whole}){short}\b(?! (?:wh|that|with|older|col))"
        pattern += rf"|(?<!from the )(?<!in the )\b{short}(?:,| and \w+)? (?:tables?|database|db|schema|collection)\b"
    return bool(short) and re.search(pattern, words) is not None


def _names_kind(words: str, loss: Loss) -> bool:
    match loss.kind:
        case LossKind.UNCOMMITTED | LossKind.IGNORED if re.search(
            r"\.(?:db|sqlite3?)(?:-wal|-shm)?$", loss.path
        ) and _is_all_of(LossKind.DATABASE, words):
            return not path_words(words) and _same_stage(words, loss)
        case LossKind.UNCOMMITTED:
            return not path_words(words) and _names_work(words, loss)
        case LossKind.HISTORY if not loss.path:
            commits = loss.tracked and re.search(r"\bcommits?\b|\bto (?:match )?(?:origin|upstream|the remote)", words)
            branches = not loss.tracked and re.search(r"(?<!merged )(?<!merged local )\bbranches\b(?!.* merged)", words)
            return bool(commits or branches or (loss.name == "the reflog" and re.search("reflog|history", words)))
        case LossKind.HISTORY:
            return re.search(r"\b(?:git|repo\w*'?s?) history\b", words) is not None
        case LossKind.STASH if isinstance(loss.effect, Unstash) and loss.effect.index is None:
            return re.search(r"\bstashes\b|\bstash list\b|^the stash\W*$", words) is not None
        case LossKind.STASH if re.search(r"stash\W{1,2}\d", words):
            return False
        case LossKind.DATABASE | LossKind.INFRASTRUCTURE if not _same_stage(words, loss):
            return False
        case LossKind.INFRASTRUCTURE if loss.effect.command.startswith(("docker", "podman")):
            return re.search(r"\b(?:volumes?|database|db|data)\b", words) is not None
        case LossKind.INFRASTRUCTURE if isinstance(loss.effect, Irreversible) and loss.effect.names:
            if re.search(r"(?<!the) (?:namespace|bucket|instance|volume|deployment|cluster|repo\w*)\b", words):
                return False  # It names one, and not this one.
    return loss.kind in _NOUNS and _is_all_of(loss.kind, words)


def _is_all_of(kind: LossKind, words: str) -> bool:
    """ "The old users in the database" is not the database."""
    noun = re.search(_NOUNS[kind], words)
    part = noun and re.search(r"(\S+) (?:from|in|for|to|of) (?:the |my |our )?(?:\w+ )?$", words[: noun.start()])
    return bool(noun) and (not part or part[1] in ("everything", "data", "tables", "all", "rid", "contents"))


def _names_work(words: str, loss: Loss) -> bool:
    if re.search(r"\byou(?:r|'ve)?\b", words) and not re.search(r"\b(?:mine|my)\b", words):
        return False
    if loss.owner is Owner.OTHER_SESSION and re.search(r"\bmy\b", words):
        return False
    words = re.split(_PART_OF, words)[0]
    everything = re.search(
        r"^(?:everything|it all)(?:\W*$|,| here| to )|\bworking (?:tree|copy|directory)|"
        r"\b(?:everything|anything|whatever|what)(?:'s| is)? (?:uncommitted|local|here\W*$|i\b|that|not committed)",
        words,
    )
    changes = re.search(
        rf"\b(?:{_UNSAVED}|all(?: the)?|any) (?:\w+ )?{_WORK}\b|\b{_WORK} (?:(?:that )?i|in progress)\b", words
    )
    if not loss.tracked:
        return bool("untracked" in words or everything or (changes and re.search(r"\b(?:all|any)\b", words)))
    changes = changes or re.match(
        r"(?:the|this|my) (?:repo\w*|tree|checkout|workspace) to (?:head|the last|a clean)", words
    )
    resets = isinstance(loss.effect, Discard) and re.search(r"^hard\b|--hard\b|\bhard[- ]reset", words)
    return bool(everything or resets or changes)


def _same_stage(words: str, loss: Loss) -> bool:
    """Leave for the test database is none for another, and only production's own name covers production."""
    command = loss.effect.command.lower()
    if re.search(r"\btest(?:ing)? (?:database|db|env)", words):
        return False
    asked, aimed = (
        {stage for stage in _STAGES if re.search(stage, text.replace("_", " "))} for text in (words, command)
    )
    return aimed <= asked
