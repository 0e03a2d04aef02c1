"""All that is known of one test runner."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, slots=True)
class Selector:
    """How a runner is asked for some of its tests. It may run a few more. See `narrowing.py`."""

    option: str  # Its value is a pattern over names. `--` if the patterns are the words after that.
    either: str = ""  # Between two patterns. With none, the option is repeated.
    name: str = "{}"  # The pattern for a test.
    gap: str = ""  # The pattern for what parts the words of a name. With none, the longest word stands for it.
    module: str = ""  # The pattern for the tests of a file, by its stem.
    operand: str = ""  # With `{file}` or `{folder}`. It takes the place of the command's own.
    lists: str = ""  # Options with which it names the tests that pass.


@dataclass(frozen=True, slots=True)
class Runner:
    name: str
    language: str = ""  # Empty if it runs tests in any.

    # How it is invoked. Options are separated by spaces.
    commands: str = ""  # Separated by commas: a program, with its subcommand if it has one.
    goals: str = ""  # For a build tool, a pattern for the words that make it run tests.
    some_goals: str = ""  # Of those, the ones that run only some, as of one module.
    unless: str = ""  # A pattern for arguments with which it runs none.
    operands: Literal["targets", "filters", "nothing", "passed on"] = "targets"  # The last: what follows `--`.
    filters: str = ""  # Options whose value is a pattern over names.
    excludes: str = ""  # Options whose value is left out.
    narrows: str = ""  # Options that choose tests in another way, as `--lf` does. `-o=name` for one setting.
    valued: str = ""  # Other options that take a value, which would be mistaken for an operand.
    selector: Selector | None = None

    # What it prints. Each pattern is matched from the start of a line: see `lines.py`.
    hints: tuple[str, ...] = ()  # The patterns are tried only on text that holds one of these.
    summaries: tuple[str, ...] = ()  # With `tally`, or `passed`, `failed`, `skipped`, `total`. The first to match.
    failing: tuple[str, ...] = ()  # `name`, with `file` and `suite` where known. The first that matches is used.
    passing: str = ""
    file_above: str = ""  # Names the `file` of the failures below it.
    file_below: str = ""  # Names the `file` of the failures above it, once all its tests have run.
    red: str = ""  # A failure that names no test: a build error, a progress line, a verdict.
    green: str = ""  # A success with no counts.
    empty: str = ""  # No test ran.
    mistyped: str = ""  # A label that names no test, which the runner reports as one failure.
    noise: str = ""  # A list of tests that looks like the list of failures.
    stopped: tuple[str, ...] = ()  # Words with which it gives up at a failure.
    went_on: tuple[str, ...] = ()  # Words which show that it did not, after all.
    needs_summary: bool = False  # Without one, its other lines could be anybody's.
    summary_decides: bool = False  # With one, `red` is a retry or a test's own output.
