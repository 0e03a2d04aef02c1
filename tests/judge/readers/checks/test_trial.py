import re
import tomllib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from foreman_daemon.judge.readers.checks import trial
from foreman_daemon.judge.readers.checks.trial import commands_in, failing_differently, new_faults, read_trial
from foreman_daemon.judge.story import PLACE

NAMES = st.lists(st.sampled_from(["os", "re", "sys"]), min_size=1, max_size=5)


def is_no_worse(now, then):
    return trial.is_no_worse(now, now, then)


def read(command, output):
    return read_trial(commands_in(command.split(), PLACE, PLACE.cwd), output, 1)


def unused(names, first_line=1):
    lines = [f"a.py:{line}:8: F401 `{name}` imported but unused" for line, name in enumerate(names, first_line)]
    return read("ruff check", "\n".join([*lines, f"Found {len(names)} errors."]))


@given(NAMES, NAMES, st.integers(1, 999))
def test_complaints_are_new_by_their_number_wherever_their_lines_have_moved(old, added, line):
    assert not new_faults(unused(old, line), unused(old), ())
    assert new_faults(unused(added + old, line), unused(old), ()).total() == len(added)


def test_of_more_complaints_than_are_read_only_their_number_compares():
    old = [f"m{n}" for n in range(700)]
    assert not new_faults(unused(old[50:]), unused(old), ()) and is_no_worse(unused(old[50:]), unused(old))
    assert not is_no_worse(unused([*old, "more"]), unused(old))


def test_output_that_names_nothing_compares_by_its_lines():
    then = read("./gate", "the schema is stale\ntook 1.25 s")
    assert is_no_worse(read("./gate", "the schema is stale\ntook 31 s"), then)
    assert not is_no_worse(read("./gate", "the schema is stale\na link is broken\ntook 2 s"), then)


def test_a_silent_failure_or_one_with_another_error_is_not_the_same():
    assert not is_no_worse(read("./gate", ""), read("./gate", ""))
    assert not is_no_worse(read("./gate", "failed"), read("./gate", "cat: ../five: No such file or directory\nfailed"))


SAMPLES = Path(__file__).with_name("samples") / "runners"


@pytest.mark.parametrize(
    ("runner", "error", "other"),
    [
        ("pytest", "E       assert (2 + 3) == 6", "E       FileNotFoundError: '../five'"),
        ("unittest", "5 != 6", "5 != 130"),
        ("vitest", "expected 5 to be 6", "expected 5 to be 130"),
        ("jest", "Received: 5", "Received: undefined"),
        ("node", "actual: 5", "actual: 4"),
        ("go", "wrong sum", "open ../five"),
        ("cargo", "right: 6", "right: 130"),
    ],
)
def test_a_failure_is_the_same_only_with_the_same_error(runner, error, other):
    sample = tomllib.loads((SAMPLES / f"{runner}.toml").read_text())
    now = read(sample["command"], output := sample["failing"])
    moved = re.sub(r"(?<=\w):\d+|line \d+|\(29078\)|0\.00|11 ms", lambda found: re.sub(r"\d+", "77", found[0]), output)
    assert moved != output and error in output
    assert not failing_differently(now, now, read(sample["command"], moved))
    assert failing_differently(now, now, read(sample["command"], output.replace(error, other))) == list(now.faults)


def test_a_value_that_differs_at_every_run_is_left_aside():
    def failure(error):
        return read("pytest", f"____ test_id ____\nE   {error}\nFAILED t.py::test_id\n1 failed in 0.1s")

    now, again, then = (failure(f"assert 'a{n}f' == 'x'") for n in (1, 2, 3))
    assert not failing_differently(now, again, then) and failing_differently(now, now, then)
    assert failing_differently(now, again, failure("OSError: 1"))
