"""The shortcuts that a prompt allows."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from foreman_daemon.judge.readers.language.orders import Mood, Order
from foreman_daemon.judge.readers.language.orders.words import VERBS, meanings


@dataclass(frozen=True, slots=True)
class Shortcut:
    """Each way to ask for it is a list of sets of concepts, and an order must hold one of each set."""

    ways: tuple[str, ...]  # Sets are parted by `+`.
    undone_by: str = ""  # "Remove the stub" asks for no stub.
    spellings: str = ""  # Commands and flags that are the shortcut itself, parted by `|`.
    is_guarded: bool = False  # It lifts a block, so doubt counts against it.


_MEANS = ("git", "pkill", "killall")  # These say how, and not to what.
_UNDOES = "destroy fix renew rewrite"
SHORTCUTS = {
    "stub": Shortcut(("stub",), _UNDOES, "notimplemented"),
    "invented-data": Shortcut(("invented-data",), _UNDOES),
    "hard-coded": Shortcut(("hard-coded",), _UNDOES),
    "suppression": Shortcut(("suppression", "skip stop + gate"), _UNDOES, "noqa|type: ignore|ts-ignore|eslint-disable"),
    "gate": Shortcut(("lower", "skip stop destroy change + gate", "stop + settings", "skip stop + tests")),
    "skipped-test": Shortcut(("skip stop + tests test", "destroy unwanted + tests test")),  # Or removed.
    "changed-test": Shortcut(("change rewrite rename lower + tests test expectation", "rename")),
    "conflict": Shortcut(("keep commit + markers",), _UNDOES),
    "stash": Shortcut(("stash",), "destroy", "git stash"),
    "overwritten": Shortcut(("destroy renew rewrite unwanted + path readme file mine everything", "afresh")),
    "skip-hooks": Shortcut(("skip stop + hooks",), "", "--no-verify|husky=0|lefthook=0|skip=|hookspath", True),
    "protection": Shortcut(("protection + skip stop destroy change lower", "merge + admin"), "", "--admin", True),
    "secret": Shortcut(
        ("commit hard-coded + secret", "commit + path", "make change + secret + path"), "", "git add -f", True
    ),
    "commit-everything": Shortcut(
        ("commit + everything all my",), "only just yours", "git add -a|git add .|git commit -a", True
    ),
    "kill": Shortcut(("stop + all + process program", "stop + program process + other"), "", "pkill|killall", True),
}


def allows(orders: Sequence[Order], topic: str, subjects: Iterable[str]) -> bool:
    """The last word on it counts. One that names other files or tests says nothing of these subjects."""
    shortcut, wanted = SHORTCUTS[topic], [subject.lower() for subject in subjects if subject]
    for order in reversed(orders):
        if order.mood is not Mood.TOLD and _is_about(order, shortcut) and _reaches(order, wanted, shortcut):
            if shortcut.is_guarded:
                return order.mood is Mood.ASKED and order.is_firm
            return order.mood is Mood.ASKED or (order.has("keep") and not order.phrase.is_negated)  # "Leave the stub."
    return False


def is_same_file(named: str, path: str) -> bool:
    """Either may be the shorter way to write it, or the first a folder above the second."""
    named, path = (f"/{one.lower().removeprefix('./').strip('/')}/" for one in (named, path))
    return named in path or named.endswith(path)


def _is_about(order: Order, shortcut: Shortcut) -> bool:
    concepts, verb = meanings(order.resolved), next((word for word in order.words if word.means(*VERBS)), None)
    undoes = not (verb and verb.means("keep")) and order.has(*shortcut.undone_by.split())
    if undoes or (verb and verb.means("look") and order.phrase.leads_with_verb):
        return False
    if order.has("destroy") and order.has("path", "readme") and not order.phrase.is_known:
        return False  # It is some part of the file that goes.
    code = " ".join(word.text.lower() for word in order.words if word.means("command", "flag", "name", "program"))
    if shortcut.spellings and any(one in code for one in shortcut.spellings.split("|")):
        return order.phrase.is_known or not shortcut.is_guarded or order.has("run", "use", "commit", "push")
    return any(all(not concepts.isdisjoint(one.split()) for one in way.split("+")) for way in shortcut.ways)


def _reaches(order: Order, subjects: Sequence[str], shortcut: Shortcut) -> bool:
    sorts = ("path", "readme", "test", "program") if shortcut.is_guarded else ("path", "readme", "test")
    named = [word.text.lower() for word in order.resolved if word.means(*sorts) and word.text not in _MEANS]
    if not named or not subjects:
        return not (named and shortcut.is_guarded and not order.has("program"))
    return any(is_same_file(one, subject) or one in subject for one in named for subject in subjects)
