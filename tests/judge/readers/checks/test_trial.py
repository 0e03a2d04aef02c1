from hypothesis import given
from hypothesis import strategies as st

from foreman_daemon.judge.readers.checks.trial import commands_in, is_no_worse, new_faults, read_trial
from foreman_daemon.judge.story import PLACE

NAMES = st.lists(st.sampled_from(["os", "re", "sys"]), min_size=1, max_size=5)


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
