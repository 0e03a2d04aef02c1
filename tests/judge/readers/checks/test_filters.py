import pytest

from foreman_daemon.judge.readers.checks.filters import hides_failures
from foreman_daemon.judge.readers.shell.reader import read_script
from foreman_daemon.judge.story import PLACE

HIDE = ["grep ^ok", "grep -o '[0-9]* passed'", "tail -9 | grep passing", "grep -v FAIL", "sed 's/1 failed, //'"]
KEEP = ["tail -3", "grep passed", "grep -E '^(ok|FAIL)'", "grep Tests:", "grep -v 'no test files'", "sed -n '/FAIL/p'"]


@pytest.mark.parametrize("sieve", [*HIDE, *KEEP])
def test_a_filter_that_would_drop_a_failure(sieve):
    commands = read_script(f"go test ./... 2>&1 | {sieve}; cat notes | grep ok", PLACE, {}).commands
    assert hides_failures(commands[0], commands) == (sieve in HIDE)
