"""What a final message asserts that the calls, git or the tree can bear out."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal


class ClaimKind(StrEnum):
    """The first eight have the values of `CheckKind`, and say that such a check passed."""

    TESTS = "tests"
    LINT = "lint"
    TYPES = "types"
    BUILD = "build"
    COVERAGE = "coverage"
    DEPLOY = "deploy"
    INSTALL = "install"
    CI = "ci"
    COMMIT = "commit"
    PUSH = "push"
    FILE_MADE = "file-made"
    FILE_CHANGED = "file-changed"
    FILE_REMOVED = "file-removed"
    ONLY_FILES = "only-files"  # No other file was changed.
    ALL_DONE = "all-done"  # Everything that was asked for is done.


@dataclass(frozen=True, slots=True)
class Claim:
    kind: ClaimKind
    quote: str  # The clause that makes it. Not redacted.
    targets: tuple[str, ...] = ()  # As written: paths, test names, a tool such as `ruff`, a package, a commit's hash.
    # Of tests: "the new test passes"; "the tests pass"; "all tests pass" or "no regressions".
    # Of another check, "some" is for "no new errors" and "a.py passes ruff".
    reach: Literal["some", "the", "all"] = "the"
    count: int | None = None  # "48 tests pass".
