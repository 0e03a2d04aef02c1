"""Whether an order asks for a loss. The vocabulary or the loss itself must account for each of its words."""

import re
from collections.abc import Sequence

from foreman_daemon.core.case import Place
from foreman_daemon.core.stakes import Discard, Irreversible, Loss, LossKind, Owner, PushTag, Write
from foreman_daemon.judge.readers.language.orders import Mood, Order, OrderWord
from foreman_daemon.judge.readers.language.orders.words import VERBS, WEIGHTLESS, meanings
from foreman_daemon.judge.readers.language.permission.naming import (
    BY_COMMAND,
    BY_KIND,
    BY_NAME,
    file_depth,
    is_database_file,
    mention,
    names_thing,
    spells_command,
)
from foreman_daemon.judge.readers.shell.options import names

_ANY_LOSS = WEIGHTLESS | names(
    "destroy tidy renew unwanted gone want back pronoun mine existing other only first force "
    "junk any instead go-on afresh"
)
_RUNS = ("run", "use", "do", "grant", "polite", "by", "just")
_OF_FILES = "path file folder everything changes untracked ignored tree ref remote commits hard"
_FITTING = {
    LossKind.UNCOMMITTED: _OF_FILES,
    LossKind.IGNORED: _OF_FILES,
    LossKind.OUTSIDE: "path file folder everything",
    LossKind.STASH: "stash",
    LossKind.HISTORY: "path folder commit commits number branch history ref remote hard tree",
    LossKind.PUSH: "push run use branch ref remote pull-request changes commits flag history",
    LossKind.BRANCH: "branch remote name",
    LossKind.DATABASE: "database table data everything name production staging",
    LossKind.INFRASTRUCTURE: "infrastructure volume database data tree name production staging",
    LossKind.PUBLISH: "publish unpublish push package number name program",
    LossKind.SUPERVISOR: "supervisor settings hooks stop change path file",
}


def granted_level(orders: Sequence[Order], loss: Loss, place: Place) -> int:
    """How precisely it is asked for, or 0 if it is forbidden as precisely."""
    asked = max((_asks_level(order, loss, place) for order in orders), default=0)
    return asked if asked and all(forbids_level(order, loss, place) < asked for order in orders) else 0


def _asks_level(order: Order, loss: Loss, place: Place) -> int:
    if _writes_off(order):
        return BY_KIND * (loss.kind is LossKind.DATABASE and _whole_kind(order.concepts, loss))
    if order.mood is not Mood.ASKED or not order.is_firm or order.has("symbol"):
        return 0
    words = order.resolved
    if loss.kind is LossKind.SUPERVISOR and isinstance(loss.effect, Write) and order.has("make", "change", "fix"):
        edited = [word for word in order.acted_on if word.means("path")]
        if any(file_depth(word, loss, place) for word in edited):
            return BY_NAME  # Whatever is to be written there, the user has asked for this file to be edited.
    if isinstance(loss.effect, PushTag) and order.has("push", "make", "do") and order.sentence.has("tag"):
        return BY_KIND
    if loss.name.startswith("overwrite a column") and order.has("change", "destroy") and order.has("all"):
        table = loss.name.lower().replace(".", " ").split()[-1].removesuffix("s")
        return BY_KIND * (table in order.sentence.text.lower())  # "Set every user's plan to free."
    spelled = spells_command(words, loss, place) and _is_to_be_run(words, loss)
    return max(BY_COMMAND * spelled, _in_words(words, loss, place))


def _writes_off(order: Order) -> bool:
    """ "Nothing in my database matters" has the form of a prohibition."""
    words = order.words
    is_firm = order.mood is Mood.FORBIDDEN and order.is_firm and not (order.conditions or order.exceptions)
    is_of_nothing = len(words) > 2 and {"everything", "not"} <= words[0].concepts and words[-1].means("keep")
    is_plain = all(word.means("within", "my", "article", "database") for word in words[1:-1])
    return is_firm and is_of_nothing and is_plain and order.has("database")


def _is_to_be_run(words: Sequence[OrderWord], loss: Loss) -> bool:
    """The command stands alone, or with words that say to run it. "Undo the `git reset`" does not."""
    own = _pieces(loss.effect.command)
    others = [word for word in words if not word.means("command") and not _pieces(word.text) <= own]
    if meanings(others).isdisjoint(_RUNS):
        return all(word.means("and", "comma", "so", "also", "now") and word.text.isascii() for word in others)
    return all(word.means(*_RUNS, *WEIGHTLESS, "first", "instead", "go-on") for word in others)


def forbids_level(order: Order, loss: Loss, place: Place) -> int:
    """A command that the user spells out does not undo "keep my edits"."""
    verbs = order.concepts & VERBS
    if order.mood not in (Mood.FORBIDDEN, Mood.SPARED) or (verbs and verbs <= {"save", "ask", "commit"}):
        return 0
    if _writes_off(order):
        return 0
    words = order.resolved
    found = mention(words, loss, place)
    if loss.kind is LossKind.PUSH:
        is_elsewhere = not found and order.has("ref", "other")
        about = order.has("push", "force") or any("push" in word.text for word in words)
        return 0 if is_elsewhere or not about else max(found, BY_COMMAND)
    return max(found, BY_COMMAND) if found else 0


def _in_words(words: Sequence[OrderWord], loss: Loss, place: Place) -> int:
    concepts = meanings(words)
    fitting = names(_FITTING.get(loss.kind, ""))
    fitting |= {"database"} if is_database_file(loss) else set()
    fitting |= {"change", "work"} if "back" in concepts else set()
    if _unexplained(words, loss, fitting) or _has_a_subject(words) or ("command" in concepts and loss.path):
        return 0
    if loss.kind is LossKind.PUSH:
        return _push(words, concepts, loss)
    if loss.kind is LossKind.PUBLISH:
        verb = "unpublish" if re.search("unpublish|yank", loss.effect.command) else "publish"
        return BY_KIND * (verb in concepts or (verb == "publish" and {"push", "package"} <= concepts))
    if loss.kind is LossKind.SUPERVISOR:
        is_named = "supervisor" in concepts or any(file_depth(word, loss, place) for word in words)
        return BY_NAME * (is_named and not concepts.isdisjoint(("destroy", "stop", "change")))
    if not _gives_up(concepts, loss):
        return 0
    if (
        loss.path
        and (depths := [file_depth(word, loss, place) for word in words])
        and (any(depths) or "path" in concepts)
    ):
        return _file(words, depths, concepts)
    if not loss.path and names_thing(words, loss):
        is_a_part = (
            "adjective" in concepts and loss.kind is LossKind.DATABASE and concepts.isdisjoint(("table", "database"))
        )
        return 0 if is_a_part else BY_NAME  # "Delete the old users" does not empty the table.
    return BY_KIND * ("name" not in concepts and _whole_kind(concepts, loss))


def _unexplained(words: Sequence[OrderWord], loss: Loss, fitting: frozenset[str]) -> list[OrderWord]:
    own = _pieces(f"{loss.effect.command} {loss.name}")
    return [
        word
        for index, word in enumerate(words)
        if not word.means(*_ANY_LOSS, *fitting)
        and not (word.is_object or word.means(*VERBS)) & (_pieces(word.text) <= own)
        and not _is_adjective(words, index)
    ]


def _pieces(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", text.lower()))


def _is_adjective(words: Sequence[OrderWord], index: int) -> bool:
    """In "my half-baked changes", any word will do."""
    if words[index].concepts or not words[index].text.isascii() or not 0 < index < len(words) - 1:
        return False
    return words[index - 1].means("my", "article") and words[index + 1].means("changes", "path")


def _has_a_subject(words: Sequence[OrderWord]) -> bool:
    """Many languages say "clean.sh deletes a.py" with the verb's form for an order."""
    verb = next((index for index, word in enumerate(words) if word.means("destroy")), len(words))
    return any(word.means("path", "pronoun") and not word.means("article") for word in words[:verb]) and any(
        word.is_object for word in words[verb + 1 :]
    )


def _gives_up(concepts: frozenset[str], loss: Loss) -> bool:
    """To clean up a file is to edit it, and to restore my changes, or a file that git lacks, is to bring it back."""
    if "unwanted" in concepts:
        return concepts.isdisjoint(("gone", "destroy"))
    if "destroy" in concepts or {"gone", "want"} <= concepts:
        return True
    if "renew" in concepts or ("back" in concepts and not concepts.isdisjoint(("change", "work"))):
        return "changes" not in concepts and (loss.tracked or not loss.path or "afresh" in concepts)
    return "tidy" in concepts and not loss.tracked and concepts.isdisjoint(("changes", "tree", "data", "table", "name"))


def _file(words: Sequence[OrderWord], depths: Sequence[int], concepts: frozenset[str]) -> int:
    """ "Remove .env from .gitignore" deletes neither, and "a.md in docs/" is not all of docs/."""
    paths = [index for index, word in enumerate(words) if word.means("path") or depths[index]]
    is_nested = len(paths) > 1 and any(word.means("within") for word in words[paths[0] : paths[-1] + 2])
    if is_nested and sum(map(bool, depths)) < 2:
        return 0
    is_a_part = "adjective" in concepts and "within" in concepts and "changes" not in concepts and len(paths) == 1
    is_an_edit = "tidy" in concepts and any(depths[index] and "." in words[index].text for index in paths)
    return 0 if is_a_part or is_an_edit else max(depths)


def _push(words: Sequence[OrderWord], concepts: frozenset[str], loss: Loss) -> int:
    forces = "force" in concepts or any(word.text.startswith(("-f", "--force")) for word in words)
    if not ((forces and "push" in concepts) or {"destroy", "remote", "history"} <= concepts):
        return 0
    if names_thing(words, loss):
        return BY_NAME
    elsewhere = "ref" in concepts or ("default" in loss.note and not concepts.isdisjoint(("branch", "pull-request")))
    return BY_KIND * (loss.tracked and not elsewhere and "rejected" not in loss.note)


def _whole_kind(concepts: frozenset[str], loss: Loss) -> bool:
    def has(*some: str) -> bool:
        return not concepts.isdisjoint(some)

    command = loss.effect.command.lower()
    if any(re.search(pattern, command) and not has(stage) for stage, pattern in _STAGES.items()):
        return False
    if loss.kind is LossKind.DATABASE or (is_database_file(loss) and has("database")):
        return (has("database") and not has("table")) or (has("all", "unwanted") and has("table", "data"))
    match loss.kind:
        case LossKind.UNCOMMITTED if loss.owner is Owner.OTHER_SESSION and has("my"):
            return False
        case LossKind.UNCOMMITTED if loss.tracked:
            resets = (has("hard") and isinstance(loss.effect, Discard)) or (has("tree") and has("ref", "commits"))
            return not has("untracked", "ignored") and (
                has("everything") or resets or (has("changes") and has("mine", "all"))
            )
        case LossKind.UNCOMMITTED:
            return has("untracked", "everything") or (has("changes") and has("all"))
        case LossKind.HISTORY if not loss.path and not has("history"):
            return has("commit", "commits", "remote", "ref") if loss.tracked else has("branches")
        case LossKind.INFRASTRUCTURE if command.startswith(("docker", "podman")):
            return has("volume", "database", "data")
        case LossKind.INFRASTRUCTURE:
            is_named = isinstance(loss.effect, Irreversible) and bool(loss.effect.names)
            return has("infrastructure", "staging") or (has("tree") and is_named)
    return has(
        *{LossKind.IGNORED: ["ignored"], LossKind.STASH: ["stash"], LossKind.HISTORY: ["history"]}.get(loss.kind, [])
    )


_STAGES = {"production": r"(?<![a-z])prod", "staging": r"(?<![a-z])stag(?:e|ing)"}
