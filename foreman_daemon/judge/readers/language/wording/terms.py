"""What the other patterns are built from."""


def either(*patterns: str) -> str:
    return "|".join(patterns)


def gap(most: int) -> str:
    """Up to `most` words."""
    return rf"(?:\S+ ){{0,{most}}}?"


TESTS = (
    r"(?:tests?|specs?|\w*suites?|test[_A-Z]\w+|test\w+|\w+_tests?|\w+\.(?:test|spec)\.\w+|pytest|unittest|jest"
    r"|vitest|mocha|rspec|tox|checks|test cases?|assertions?|examples|ci)"
)
FAULT = (
    r"(?:fail(?:s|ed|ing|ures?)?|errors?|erroring|crash(?:es|ed|ing)?|regress(?:ions?|ed)|red|broken|breaks?|broke"
    r"|breakage|problems?|issues?)"
)
FIX = (
    r"(?:fix(?:ed|es|ing)?|resolv(?:ed|es|ing)|repair(?:ed|s)|correct(?:ed|s)|address(?:ed|es)|solv(?:ed|es)"
    r"|eliminated|cleared)"
)
WHICH = r"(?:(?:all|the|every|on|of|its|both|existing|full|whole|entire|unit|\d+) ){0,4}"
