"""Makes a command run fewer of its tests, as its runner's `Selector` says.

Names come from the agent's tests, so only their words are used. None can become an option, a pattern or shell.
"""

import posixpath
import re
from collections.abc import Sequence
from fnmatch import fnmatchcase

from foreman_daemon.core.script import Command
from foreman_daemon.judge.readers import paths
from foreman_daemon.judge.readers.checks.coverage import own_name
from foreman_daemon.judge.readers.checks.invocation import runner_of, selection_of
from foreman_daemon.judge.readers.checks.report import Named
from foreman_daemon.judge.readers.checks.runners.entry import Selector

LONGEST = 30_000  # Characters of a selection.
_PLAIN_PATH = r"\w[\w.@+-]*(?:/\w[\w.@+-]*)*"
_EVERYTHING = (".", "./...")


def narrowed(argv: Sequence[str], command: Command, tests: Sequence[Named], whole_files: bool) -> list[str] | None:
    """`command` is `argv` as it was read. Files are from its folder. None if it cannot be narrowed to these tests."""
    runner, scope = runner_of(command), selection_of(command)
    before, own = argv[: -len(command.argv)], tuple(argv[-len(command.argv) :])
    is_direct = own == command.argv and not command.remote and not any(re.fullmatch(r"-\w*c", each) for each in before)
    if not (runner and scope and tests and is_direct and (selector := runner.selector)):
        return None
    if whole_files and any(paths.language_of(test.file) != runner.language for test in tests):
        return None
    flags = {word.partition("=")[0] for word in command.argv}
    if runner.operands == "filters":
        is_taken = any(word[:1] != "-" for word in scope.filters)
    else:
        is_taken = bool(flags & {selector.option, "--", "-args"})
    targets = [word for word in command.argv[1:] if word in (*scope.targets, *_EVERYTHING)] if selector.operand else []
    operands = _operands(selector, tests, targets)
    by_files_alone = whole_files and "{file}" in selector.operand
    options = [] if by_files_alone else _options(selector, tests, whole_files)
    if is_taken or not (operands if by_files_alone else options) or len("".join(options + operands)) > LONGEST:
        return None
    if selector.option == "--" and "--" in flags:
        options = options[1:]
    lists = selector.lists.split() if whole_files else []
    return [*(word for word in argv if word not in targets), *lists, *options, *(operands or targets)]


def _options(selector: Selector, tests: Sequence[Named], whole_files: bool) -> list[str]:
    patterns = list(dict.fromkeys(_pattern(selector, test, whole_files) for test in tests))
    if not all(patterns):
        return []
    if selector.option == "--":
        return ["--", *patterns]
    values = [selector.either.join(patterns)] if selector.either else patterns
    return [word for value in values for word in (selector.option, value)]


def _pattern(selector: Selector, test: Named, whole_file: bool) -> str:
    if selector.module and (whole_file or not test.name):
        stem = paths.stem(test.file)
        return selector.module.format(stem) if re.fullmatch(r"\w+", stem) else ""
    words = re.findall(r"\w+", own_name(test.name), re.ASCII)
    if not words:
        return ""
    return selector.name.format(selector.gap.join(words) if selector.gap else max(words, key=len))


def _operands(selector: Selector, tests: Sequence[Named], targets: Sequence[str]) -> list[str]:
    """Empty unless the command takes in each of the files as it is. To name another would run more."""
    files = list(dict.fromkeys(test.file for test in tests))
    wanted = targets or ["."]
    are_plain = all(re.fullmatch(_PLAIN_PATH, file) and paths.is_source(file) for file in files)
    if not (selector.operand and are_plain and all(any(_takes_in(one, file) for one in wanted) for file in files)):
        return []
    return list(dict.fromkeys(selector.operand.format(file=file, folder=posixpath.dirname(file)) for file in files))


def _takes_in(target: str, file: str) -> bool:
    place = posixpath.normpath(target.removesuffix("..."))
    is_in_folder = place == "." or file.startswith(f"{place}/")
    if file.endswith(".go") and not target.endswith("..."):
        is_in_folder = place == (posixpath.dirname(file) or ".")
    is_as_deep = "**" in place or place.count("/") == file.count("/")
    return is_in_folder or (is_as_deep and fnmatchcase(file, place.replace("**/", "*")))
