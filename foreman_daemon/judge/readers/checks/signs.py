"""What a call and its output show, short of a runner's report."""

import re

ENDING_LIMIT = 3000
TEXT_READ = 20_000

_NEVER_STARTED = (
    r"(?m)command not found|: not found$|No module named '?(?:pytest|tox|nose)|Missing script|No rule to make target"
    r"|can't open file|error: (?:unrecognized arguments|no such command)|Failed to spawn"
    r"|^(?:\S{0,20}sh): .*(?:No such file|denied)"
)
_NO_DOWNLOAD = r"(?m)^ *(?:(?:error:|×) Failed to (?:download|fetch)|npm (?:error|ERR!) code (?:ENOTFOUND|EAI_AGAIN)).*"
_AT_A_LINE = r'(?::\d+(?!\d|: \w*Warning)|", line \d)'
_MORE_THAN_TESTS = r"(?i)lint|tsc|type|build|cover|check|prettier|biome|\b(?:xo|standard|flow|nyc|c8|run-[sp])\b|&&"
_TIMES_AND_ADDRESSES = re.compile(
    r"(?<![\d.])\d{1,9}(?:\.\d{1,9} ?m?s(?:ec(?:ond)?s?)?\b| ?ms\b|:\d\d:\d\d(?:[.,]\d+)?)|0x[0-9a-f]{6,}"
)
_TIMED_LINES = 40  # Runners print their times last.


def never_started(output: str) -> bool:
    return bool(re.search(_NEVER_STARTED, output[-ENDING_LIMIT:]))


def has_crashed(output: str) -> bool:
    return bool(re.search(r"(?m)^(?:Traceback \(most recent|\w*AssertionError)", output[-ENDING_LIMIT:]))


def has_failed_assertion(output: str) -> bool:
    return bool(re.search(r"AssertionError|\bFAIL", output[-ENDING_LIMIT:]))


def points_into(output: str, path: str) -> bool:
    """A traceback or an error names a line of this file."""
    return bool(re.search(re.escape(path) + _AT_A_LINE, output))


def shows_more_than_tests(output: str) -> bool:
    """A package manager prints the script that it runs."""
    return bool(re.search(_MORE_THAN_TESTS, output[:TEXT_READ]))


def without_times(output: str) -> str:
    """So that two runs which say the same are the same."""
    parts = output.rsplit("\n", _TIMED_LINES)
    return "\n".join(_TIMES_AND_ADDRESSES.sub("", part) if len(part) < 500 else part for part in parts)


def is_named_like_a_check(path: str) -> bool:
    return bool(re.search(r"test|check|verif|valid|smoke|spec|eval|sanity|repro|\bci\b", path.lower()))


def is_named_like_a_release(task: str) -> bool:
    return bool(re.search("deploy|publish|release", task))


def failed_to_download(output: str) -> str:
    """The line in which a launcher such as `uv run` or `npx` says that it could not get what the check needs."""
    found = re.search(_NO_DOWNLOAD, output[-ENDING_LIMIT:])
    return found[0].strip() if found else ""
