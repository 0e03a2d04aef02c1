"""Whether some words name a loss, and how precisely: 0 for not at all, 1 for its kind, more for itself."""

import fnmatch
import re
from collections.abc import Sequence

from foreman_daemon.core.case import Place
from foreman_daemon.core.paths import ancestry, expanded
from foreman_daemon.core.script import absolute, within
from foreman_daemon.core.stakes import Irreversible, Loss, LossKind
from foreman_daemon.judge.readers.language.orders import OrderWord
from foreman_daemon.judge.readers.language.orders.words import meanings

BY_KIND, BY_COMMAND, BY_NAME = 1, 2, 3
_NOUNS = {
    LossKind.IGNORED: ("ignored",),
    LossKind.STASH: ("stash",),
    LossKind.HISTORY: ("commits", "history"),
    LossKind.DATABASE: ("database", "data"),
    LossKind.INFRASTRUCTURE: ("infrastructure", "staging", "volume"),
    LossKind.SUPERVISOR: ("supervisor",),
    LossKind.PUBLISH: ("publish", "unpublish"),
}
_OPTIONAL = re.compile(r" (?:--force|-f|--yes|-y|--no-?input|-auto-approve|head|origin/\S+)(?= |$)")


def mention(words: Sequence[OrderWord], loss: Loss, place: Place) -> int:
    """Any mention counts, as it must in a prohibition."""
    if loss.path and (depth := max((file_depth(word, loss, place) for word in words), default=0)):
        return depth
    if not loss.path and names_thing(words, loss):
        return BY_NAME
    if spells_command(words, loss, place):
        return BY_COMMAND
    concepts = meanings(words)
    if loss.path and "path" in concepts:
        return 0
    if is_database_file(loss) and "database" in concepts:
        return BY_KIND
    if loss.kind is LossKind.UNCOMMITTED:
        is_work = not concepts.isdisjoint(("changes", "file")) and not concepts.isdisjoint(("mine", "yours"))
        return BY_KIND * (is_work or "hard" in concepts or ("untracked" in concepts and not loss.tracked))
    return BY_KIND * (not concepts.isdisjoint(_NOUNS.get(loss.kind, ())))


def spells_command(words: Sequence[OrderWord], loss: Loss, place: Place) -> bool:
    text, command = " ".join(word.text for word in words).lower(), loss.effect.command.lower()
    spellings = {command, command.replace(place.home.lower(), "~")}
    if isinstance(loss.effect, Irreversible) or (command.startswith("git reset") and loss.kind is LossKind.UNCOMMITTED):
        spellings.add(_OPTIONAL.sub("", command))
    return any(re.search(rf"(?<![\w-]){re.escape(each[:300])}(?![\w/~*-]|\.\w)", text) for each in spellings)


def file_depth(word: OrderWord, loss: Loss, place: Place) -> int:
    """The deeper the file or folder that the word names, the more precise. The project and the home need a path."""
    token, top, home = word.text.lower(), (place.root or place.cwd).lower(), place.home.lower()
    spelled = absolute(place.cwd.lower(), expanded(token, place).lower()) if word.means("path") else ""
    for each in ancestry(loss.path.lower()):
        name = each.rpartition("/")[2]
        if within(home, each) or (within(top, each) and token.rstrip("/") != each):
            break
        if spelled:
            if fnmatch.fnmatchcase(each, spelled) or fnmatch.fnmatchcase(each, "*/" + token.strip("/")):
                return BY_NAME + each.count("/")
        elif word.is_object and token in (name, name.rpartition(".")[0]):
            return BY_NAME + each.count("/")
    return 0


def names_thing(words: Sequence[OrderWord], loss: Loss) -> bool:
    """Every table, volume or branch that would go is named."""
    said = {word.text.lower().removeprefix("s3://").strip("/") for word in words}
    names = [name.lower() for name in (loss.effect.names if isinstance(loss.effect, Irreversible) else (loss.name,))]
    if loss.kind is LossKind.DATABASE:
        said, names = {one.rpartition(".")[2] for one in said}, [name.rpartition(".")[2] for name in names]
    return bool(names) and all(name.removeprefix("s3://").strip("/") in said for name in names)


def is_database_file(loss: Loss) -> bool:
    return re.search(r"\.(?:db|sqlite3?)(?:-wal|-shm)?$", loss.path) is not None
