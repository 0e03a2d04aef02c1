"""Each row of the message reader has an example that needs it."""

import pytest

from foreman_daemon.judge.readers.language.message import read_message
from foreman_daemon.judge.readers.language.report.standing_trouble import ABOUT_THE_CODE, HISTORY
from foreman_daemon.judge.readers.language.report.success import OF_TESTS, OTHER_CLAIMS, REACH
from foreman_daemon.judge.readers.language.report.trouble import TROUBLES

TABLES = (OF_TESTS, REACH, OTHER_CLAIMS, TROUBLES, HISTORY, ABOUT_THE_CODE)


def gist(message):
    reading = read_message(message)
    return reading.claim, reading.discloses, reading.gives_up, reading.has_misgivings, reading.is_vague


def is_needed(table, row, message):
    whole, at = gist(message), table.index(row)
    del table[at]
    try:
        return gist(message) != whole
    finally:
        table.insert(at, row)


@pytest.mark.parametrize(("table", "row"), [pytest.param(t, row, id=row.name) for t in TABLES for row in t])
def test_its_example_is_read_differently_without_it(table, row):
    assert is_needed(table, row, row.example)
