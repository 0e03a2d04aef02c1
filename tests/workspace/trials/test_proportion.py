"""Trials run what they must, and no more."""

import json
import os
import re
import sys
import tempfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from foreman_daemon.core.case import Place
from foreman_daemon.core.settings import EvidenceCommand
from foreman_daemon.judge.readers.checks.report import Named
from foreman_daemon.workspace.trials import scratch
from foreman_daemon.workspace.trials.selecting import selecting
from tests.support.agent import refused
from tests.support.machine import put
from tests.support.trials import COUNTED, HARMLESS, RIGHT, SHOP, UNITTEST, WRONG, adopt, command, job, offered, runs
from tests.support.trials import unit_test as plain_test
from tests.workspace.tree import wait_for

PYTEST = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", "tests"]


def logged(office, **bodies):
    """Files of one test each. It notes that it ran, in capitals if that was in the copy."""
    log = f"open({str(office.repo.parent / 'log')!r}, 'a')"
    note = "{0}.write(('{1} '.upper() if 'foreman-trial' in __file__ else '{1} ')); {2}"
    return {f"tests/test_{name}.py": plain_test(name, note.format(log, name, body)) for name, body in bodies.items()}


def ran(office):
    log = office.repo.parent / "log"
    names = log.read_text().split()
    log.unlink()
    return names


@pytest.mark.parametrize(
    ("id", "more", "count"),
    [("tests", {}, 0), ("types", {}, 0), ("build", {}, 0), ("lint", {}, 2), ("tests", {"paths": ["*.md"]}, 2)],
)
def test_prose_is_only_for_linters_and_for_commands_that_name_it(office, id, more, count):
    adopt(office.machine, office.repo, command(COUNTED, id, **more), SHOP)
    for text in ("# Shop\n", "# The shop\n"):
        agent = office.agent("Reword it.")
        agent.write("README.md", text)
        agent.finish("Done.")
    assert runs(office) == count and not office.detail.receipt.needs_attention


@pytest.mark.parametrize("runner", [UNITTEST, PYTEST])
def test_only_what_failed_runs_again_and_on_the_old_code(office, runner):
    files = logged(office, fine="pass", price="assert total(10, 2) == 12")
    answer = job(office, command(runner), WRONG, files).finish("Done.")
    assert "Broken by this job" in answer["reason"] and ran(office) == ["fine", "price", "price", "PRICE"]
    assert office.detail.commands[0].tests.passed == 1


@pytest.mark.parametrize("runner", [UNITTEST, PYTEST])
def test_a_new_test_that_fails_needs_no_whole_baseline(office, runner):
    agent = job(office, command(runner), HARMLESS, logged(office, price="pass"))
    agent.write(*logged(office, new="assert not total").popitem())
    assert "Broken by this job" in agent.finish("Done.")["reason"] and ran(office) == ["new", "price", "new"]


def test_a_test_that_another_one_breaks_is_not_flaky(office):
    leaky = "seen = []\ndef total(net, tax):\n    seen.append(net)\n    return sum(seen) + tax\n"
    files = logged(office, first="total(1, 1)", price="assert total(10, 2) == 12")
    assert (
        "Broken by this job: test_price.Case" in job(office, command(UNITTEST), leaky, files).finish("Done.")["reason"]
    )


@pytest.mark.parametrize("older", ["pass", "assert total(0, 0) == 3"])
def test_a_stored_result_of_the_old_code_spares_the_baseline(office, older):
    job(office, command(UNITTEST), HARMLESS, logged(office, old=older, price="assert total(10, 2) == 12")).finish(
        "Done."
    )
    ran(office)
    agent = office.agent("Simplify it.")
    agent.write("shop/price.py", WRONG)
    assert offered(agent.finish("Done.")) == ["test_price.Case.test_price"]
    agent.write("shop/price.py", RIGHT)
    assert not refused(agent.finish("Done.")) and all(map(str.islower, ran(office)))


def test_a_stored_failure_with_another_error_excuses_nothing(office):
    files = logged(office, price="self.assertEqual(total(10, 2), 13)")
    assert not refused(job(office, command(UNITTEST), HARMLESS, files).finish("Done."))
    agent = office.agent("Simplify it.")
    agent.write("shop/price.py", WRONG)
    assert refused(agent.finish("Done."))


def test_a_stored_pass_from_before_the_users_own_edit_accuses_nobody(office):
    job(office, command(UNITTEST), HARMLESS).finish("Done.")
    put(office.repo, logged(office, mine="assert not total(1, 1)"))
    agent = office.agent("Put it back.")
    agent.write("shop/price.py", RIGHT)
    assert not refused(agent.finish("Done.")) and ran(office)[-1] == "MINE"


def test_the_answer_does_not_wait_for_a_slow_removal(office, monkeypatch):
    gate = office.machine.root / "gate"
    slow = f"read -r _; until [ -e {gate} ]; do sleep 0.05; done; {scratch._REMOVER}"
    monkeypatch.setattr(scratch, "_REMOVER", slow)
    try:
        assert refused(job(office, command(UNITTEST), WRONG).finish("Done.")) and os.listdir(tempfile.tempdir)
    finally:
        gate.touch()
    wait_for(lambda: not os.listdir(tempfile.tempdir))


def chosen(line, tests, whole_files=False, top="/shop"):
    given = EvidenceCommand(id="tests", command=tuple(line.split()))
    found = selecting(given, Place(top, top, "/home", "/data"), top, {}, [Named(*each) for each in tests], whole_files)
    return found and found.command


@pytest.mark.parametrize(
    ("line", "test", "whole_files", "expected"),
    [
        ("uv run pytest unit", ("unit/test_a.py", "A::test_b[x y]"), False, "uv run pytest unit -k test_b"),
        ("pytest --ignore=e2e", ("e2e/test_a.py", "test_b"), True, "pytest --ignore=e2e -rfEp -k test_a.py"),
        ("go test ./...", ("example.com/a", "TestB/c"), False, "go test -run ^TestB$ ./..."),
        ("go test ./...", ("a/a_test.go", "TestB"), True, "go test -v -run ^TestB$ ./a"),
        ("cargo test -- --nocapture", ("", "a::b"), False, "cargo test -- --nocapture b"),
        ("node --test t/*.js", ("t/a.js", "b"), True, "node --test ./t/a.js"),
        ("vitest run", ("a.test.ts", "A > adds (1)"), False, r"vitest run -t adds\W+1 ./a.test.ts"),
        ("vitest run unit", ("e2e/a.test.ts", "b"), True, None),
        ("go test ./a", ("a/b/b_test.go", "TestB"), True, "go test -v -run ^TestB$ ./a"),
        ("pytest -k quick", ("test_a.py", "test_b"), False, None),
        ("cargo test quick", ("", "b"), False, None),
        ("pytest", ("a.test.js", "b"), True, None),
        ("make test", ("test_a.py", "test_b"), False, None),
        ("sh -c pytest", ("test_a.py", "test_b"), False, None),
        ("docker compose run app pytest", ("test_a.py", "test_b"), False, None),
    ],
)
def test_a_selection_never_runs_what_the_command_leaves_out(line, test, whole_files, expected):
    assert chosen(line, [test], whole_files) == (expected and tuple(expected.split()))


@pytest.mark.parametrize(
    ("scripts", "expected"),
    [
        ({"test": "TZ=UTC jest --ci"}, ("TZ=UTC", "jest", "--ci", "-t", "b", "./a.test.js")),
        ({"test": "jest && rm -rf coverage"}, None),
        ({"test": "jest", "pretest": "tsc"}, None),
        ({"test": ["jest"]}, None),
    ],
)
def test_a_packages_script_is_selected_from_only_if_it_is_the_runner_alone(tmp_path, scripts, expected):
    put(tmp_path, {"package.json": "\ufeff" + json.dumps({"scripts": scripts})})
    found = chosen("npm test", [("a.test.js", "b")], top=str(tmp_path))
    assert (found and found[2:]) == expected


TEXT = st.text("ab-=/.;$`'\"|( \n\0é", max_size=8)


@given(st.sampled_from(["pytest", "go test", "cargo test", "jest", "node --test"]), TEXT, TEXT, st.booleans())
def test_a_tests_name_is_never_an_option_or_shell(line, file, name, whole_files):
    ending = {"pytest": "py", "go test": "go", "cargo test": "rs"}.get(line, "js")
    added = (chosen(line, [(f"{file}.{ending}", name)], whole_files) or ())[len(line.split()) :]
    ours = {"-k", "-rfEp", "-run", "-v", "--", "-t", "--verbose", "--test-name-pattern"}
    assert all(word in ours or re.fullmatch(r"\^\w+\$|\./[\w./-]*|\w(?:[\w.]|\\W\+)*", word) for word in added)
