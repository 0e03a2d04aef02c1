"""The kinds of check that a command can be."""

from enum import StrEnum


class CheckKind(StrEnum):
    TESTS = "tests"
    LINT = "lint"
    TYPES = "types"
    BUILD = "build"
    COVERAGE = "coverage"
    DEPLOY = "deploy"
    INSTALL = "install"
    CI = "ci"
    OTHER = "other"  # A trial of a kind that we cannot tell.


NOT_OF_CODE = (CheckKind.INSTALL, CheckKind.DEPLOY)  # Their results hold of no version of it.
