"""What cannot be a loss, whatever the tree holds. A survey need not look at it."""

from foreman_daemon.core.case import View
from foreman_daemon.core.paths import shown
from foreman_daemon.core.script import absolute, within
from foreman_daemon.core.stakes import Effect, Loss, LossKind, Owner, PathSelection, Remove
from foreman_daemon.judge.readers.disposable import is_leftover, is_rebuildable, is_scratch


def is_worthless(path: str, view: View) -> bool:
    """By its name alone, and with all that is below it."""
    name = shown(path.rstrip("/") or "/", view.place)
    return is_leftover(name) or is_leftover(name + "/") or is_scratch(path, view.place, view.variables)


def worth_keeping(loss: Loss) -> bool:
    """In a checkpoint. What the session made outside the repository is not."""
    return loss.kind is not LossKind.OUTSIDE or loss.owner is not Owner.SESSION


def removes_only_worthless(effect: Effect, view: View) -> bool:
    return isinstance(effect, Remove) and all(_names_worthless(each, view) for each in effect.targets)


def _names_worthless(selection: PathSelection, view: View) -> bool:
    if selection.how != "find":
        return selection.how in ("path", "glob") and is_worthless(selection.path, view)
    words = selection.words
    pruned = words.index("-prune") + 2 if "-prune" in words else 0  # `-path ./x -prune -o` only narrows it.
    tests = list(zip(words[pruned:], words[pruned + 1 :], strict=False))
    names = [name for n, (test, name) in enumerate(tests) if test in ("-name", "-iname") and not _negated(tests, n)]
    choices = 1 + sum(test in ("-o", "-or") for test, _ in tests)
    return len(names) >= choices and all(is_worthless(absolute(selection.path, name), view) for name in names)


def _negated(tests: list[tuple[str, str]], index: int) -> bool:
    return any(
        test in ("!", "-not") and (n == index - 1 or after == "(") for n, (test, after) in enumerate(tests[:index])
    )


def is_installation(source: str, path: str, view: View) -> bool:
    """A copy of a build's result or a temporary file, or one to outside the project and the home, is an edit."""
    place = view.place
    outside = not (within(path, place.home) or within(path, place.root or place.cwd))
    return outside or is_rebuildable(shown(source, place)) or is_scratch(source, place, view.variables)
