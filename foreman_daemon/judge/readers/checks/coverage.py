"""Whether a run's selection takes in a given test."""

import posixpath
import re
from collections.abc import Iterator

from foreman_daemon.core.evidence import RunScope
from foreman_daemon.core.ledger import FailedTest
from foreman_daemon.judge.readers.checks.report import Named
from foreman_daemon.judge.readers.checks.runners import RUNNERS

LANGUAGES = {runner.name: runner.language for runner in RUNNERS if runner.language}

_TEST_FOLDER = r"(?:tests?|testing|specs?|__tests__|t)"
_WHOLE_SUITE = rf"(?:src/)?(?:{_TEST_FOLDER}|src)(?:/\*[^/]*){{0,2}}|\.|all|\*\*/\*[^/]*|[^/]+\.slnx?"


def is_narrowed(selection: RunScope) -> bool:
    """Whether it asks for less than all the tests of the folder that it runs in. `tests/` stands for them all."""
    if selection.task or selection.filters or selection.excluded:
        return True
    folder = selection.folder.rstrip("/") + "/"
    targets = [posixpath.normpath(target).removeprefix(folder) for target in selection.targets]
    return bool(targets) and not any(re.fullmatch(_WHOLE_SUITE, one) or f"{one}/" == folder for one in targets)


def includes(wider: RunScope, other: RunScope) -> bool:
    """Whether a run of the one takes in every test of the other."""
    is_around = f"{other.folder}/".startswith(f"{wider.folder}/") and wider.language in ("", other.language)
    return wider == other or (is_around and not is_narrowed(wider) and not other.task)


def own_name(name: str) -> str:
    """The name as the test's source has it: no class, suite, module, parameter or subtest."""
    title = re.split(r" [>›] ", name.partition(" > [")[0])[-1]
    code = re.match(r"[\w.:$+]+(?=$|[\[(/])", title)
    return re.split(r"[.:]", code[0])[-1] if code else title


def is_same(test: Named, failure: FailedTest) -> bool:
    """Runners, and one runner's options, differ in how much of a test's place they print."""
    if not (test.name and failure.name):
        return bool(test.file) and test == (failure.file, failure.name)
    if test.file and failure.file and not _one_ends_other(_parts(test.file), _parts(failure.file)):
        return False
    return _one_ends_other(_parts(test.name), _parts(failure.name))


def excludes(selection: RunScope, failure: FailedTest) -> bool:
    denied = [word for pattern in selection.filters for word in re.findall(r"(?:\bnot |!~?=?)([\w.#]+)", pattern)]
    return bool(failure.label) and any(_fits(word, failure) for word in [*selection.excluded, *denied])


def covers(selection: RunScope, failure: FailedTest, origin: RunScope) -> bool:
    """Whether a run of `selection` runs the test, which failed in a run of `origin`."""
    if selection == origin:
        return True
    if selection.language and origin.language and selection.language != origin.language:
        return False
    if (selection.task and origin.task not in ("", selection.task)) or excludes(selection, failure):
        return False
    if not failure.label and not set(selection.excluded) <= set(origin.excluded):
        return False
    # An option such as `--lf` or `-p core` says nothing of names, and is mostly there to run the failure again.
    wider = [each for each in selection.filters if origin.filters and all(each in one for one in origin.filters)]
    filters = [each for each in selection.filters if each not in origin.filters and each[:1] != "-"] * (not wider)
    return _reaches(selection, failure, origin) and (not filters or any(_chooses(one, failure) for one in filters))


def _reaches(selection: RunScope, failure: FailedTest, origin: RunScope) -> bool:
    if not selection.targets or not (failure.label or is_narrowed(selection)):
        inside = selection.folder.startswith(origin.folder + "/") and _parts(selection.folder)[-1] in _parts(
            failure.file
        )
        return inside or not selection.folder or f"{origin.folder}/".startswith(selection.folder + "/")
    targets = [_parts(re.sub(r":\d+$|\*.*", "", target)) for target in selection.targets]

    def reached(place: list[str]) -> bool:
        return any(_leads_to(target, place) for target in targets)

    if failure.label and reached(_parts(failure.file) + _parts(failure.name)):
        return True
    return bool(origin.targets) and all(reached(_parts(target)) for target in origin.targets)


def _leads_to(target: list[str], place: list[str]) -> bool:
    """The target is found within the place, or names it from further up the tree."""
    if any(place[start : start + len(target)] == target for start in range(len(place))):
        return True
    return any(target[start:] == place[: len(target) - start] for start in range(len(target)))


def _chooses(pattern: str, failure: FailedTest) -> bool:
    for choice in re.split(r" or |[|,]", pattern):
        wanted = [term for term in choice.split(" and ") if not term.strip("( ").startswith("not ")]
        if failure.label and all(_fits(term, failure) for term in wanted):
            return True
    return False


def _fits(pattern: str, failure: FailedTest) -> bool:
    """Loosely, and never as a regular expression: the pattern is the agent's text."""
    label = " ".join(_parts(failure.label)).lower()
    return all(word in label for word in _parts(re.sub(r"^\w+[~=]|[\^$*\\]", " ", pattern).lower()))


def _parts(text: str) -> list[str]:
    return [part for part in re.findall(r"[\w-]+", text[:400]) if part != "py"]


def _one_ends_other(one: list[str], other: list[str]) -> bool:
    length = min(len(one), len(other))
    return length > 0 and one[-length:] == other[-length:]


def places_of(selection: RunScope) -> Iterator[str]:
    """The files and folders of which it runs every test: by a path, a pattern, a project's file or a dotted module."""
    for target in () if selection.task or selection.filters or selection.excluded else selection.targets:
        place = posixpath.normpath(re.sub(r"/(?:\.\.\.|(?:\*\*/)?(?:test_?)?\*[.\w]*|\*\*|[^/]+proj)$", "", target))
        for name in (place, place.replace(".", "/"), place.replace(".", "/") + ".py"):
            yield posixpath.join(selection.folder, name)
