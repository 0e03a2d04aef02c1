"""The checks that a project's CI runs or its user requires, against what the agent ran."""

import json
import time

import pytest

from tests.support.agent import PASSING, TICK, refused
from tests.support.live import PRICE, SHOP, SWAPPED, Live, looked_up, published

CLEAN = "All checks passed!\n"
MAKE = (
    "check: lint types\nlint:\n\truff check .\ntypes:\n\tmypy .\n\t-pyright\nfmt:\n\ttidy-up .\ndocs:\n\tmkdocs build\n"
)
PASTED = (
    "Fix it:\n\n```\n$ mypy .\nprice.py:2: error: Unsupported operand types  [operator]\nFound 1 error in 1 file\n```"
)


def ci(*commands):
    steps = "".join(f"      - run: {command}\n" for command in commands)
    return {".github/workflows/ci.yml": f"on: [push]\njobs:\n  ci:\n    runs-on: ubuntu-latest\n    steps:\n{steps}"}


def worked(machine, files, *commands, prompt="Tidy up total.", path=PRICE):
    """The commands are only reported."""
    agent = Live(machine, machine.repo({**SHOP, "Makefile": MAKE, **files}), prompt).put(path, SWAPPED)
    agent.bash("pytest -q", PASSING)
    for command in commands:
        assert not refused(agent.bash(command, CLEAN))
    return agent


def waiting(receipt):
    return [each["command"] for each in receipt["checks"] if each["status"] == "not-run"]


def test_the_receipt_names_what_ci_runs_with_its_line(machine):
    agent = worked(machine, ci("pip install -e .", "ruff check .", "pytest"))
    for receipt in (agent.done(), looked_up(machine, agent.cwd)):
        assert receipt["outcome"] == "partial"
        assert ". Not run: `ruff check .` (ci.yml:7)." in receipt["text"]
        assert [each["source"] for each in receipt["checks"] if each["status"] == "not-run"] == ["ci.yml:7"]


def test_a_run_is_known_by_what_it_does(machine):
    stories = [
        (["ruff check ."], ["uv run ruff check price.py"], []),
        (["ruff check ."], ["ruff check other.py"], ["ruff check ."]),
        (["ruff check ."], ["ruff check scripts/"], ["ruff check ."]),
        (["ruff check ."], ["ruff check --select I --fix ."], ["ruff check ."]),
        (["ruff check --select E9 ."], ["ruff check --select E9", "ruff check --cache-dir cache"], []),
        (["mypy lib"], ["mypy lib"], []),
        (["ruff check ."], ["flake8", "ruff format .", "python report.py", "make docs"], ["ruff check ."]),
        (["ruff check .", "python -m mypy ."], ["make check"], []),
        (["make check"], ["ruff check", ".venv/bin/mypy ."], []),
        (["make check"], ["make lint"], ["make check"]),
        (["ruff format --check .", "ruff check ."], ["ruff format ."], ["ruff check ."]),
        (["pre-commit run --all-files"], ["ruff check ."], []),
        (["python -m build", "make docs", "pytest -m slow", "npx eslint ."], [], []),
    ]
    for steps, commands, left in stories:
        receipt = worked(machine, ci(*steps), *commands).done()
        assert (waiting(receipt), receipt["outcome"]) == (left, "partial" if left else "verified"), (steps, commands)


def test_a_later_edit_or_a_missing_tool_leaves_it_not_run(machine):
    agent = worked(machine, ci("ruff check .", "ruff format --check .", "mypy"), "ruff check .", "ruff format .")
    agent.put(PRICE, SWAPPED + "RATE = 2\n").bash("mypy | tail", "bash: mypy: command not found\n")
    assert waiting(agent.done())[1:] == ["ruff check .", "ruff format --check .", "mypy"]


@pytest.mark.parametrize(
    ("command", "outcome"),
    [("flake8; echo Done", "verified"), ("flake8 -q >/dev/null; echo Done", "partial"), ("flake8 | wc -l", "partial")],
)
def test_a_check_whose_result_is_hidden_has_not_passed(shared, command, outcome):
    agent = worked(shared, ci("flake8"))
    agent.bash(command, "Done\n")
    receipt = agent.done()
    assert (receipt["outcome"], "showed no result: `flake8`" in receipt["text"]) == (outcome, outcome == "partial")


def test_prose_calls_only_for_the_checks_of_prose(machine):
    agent = worked(machine, ci("ruff check .", "make check", "markdownlint ."), path="README.md")
    assert waiting(agent.done()) == ["markdownlint ."]


def test_many_checks_make_one_short_line_with_no_secret(machine):
    token = "ghp_" + "a1B2" * 9
    receipt = worked(
        machine, ci(f"pylint --token {token} .", "ruff check .", "mypy", "black --check .", "flake8")
    ).done()
    assert "and 2 more." in receipt["text"] and token not in json.dumps(receipt)


def test_a_finish_is_sent_back_once_with_the_line(machine):
    agent = worked(machine, {"AGENTS.md": "# Rules\n\nAlways run `make lint` before you finish.\n"})
    reason = agent.done()["answer"]["reason"]
    assert '`make lint` has not run on this code. AGENTS.md:3 says: "Always run' in reason
    receipt = agent.done()
    assert not refused(receipt["answer"]) and waiting(receipt) == ["make lint"]


@pytest.mark.parametrize(
    ("line", "enough", "not_enough"),
    [
        ("Always run `make check`.", ["ruff check .", "mypy ."], ["ruff check ."]),
        ("Always run `make fmt`.", ["make fmt"], ["make lint"]),
        ("Always run `mypy .`.", ["make check"], ["make docs", "python price.py"]),
        ("Always run `pyright`.", ["./scripts/all"], ["mypy ."]),
        ("Run `flake8` or `pylint .` before you finish.", ["pylint price.py"], ["ruff check ."]),
    ],
)
def test_what_meets_a_requirement(machine, line, enough, not_enough):
    assert not refused(worked(machine, {"AGENTS.md": line}, *enough).done()["answer"])
    assert refused(worked(machine, {"AGENTS.md": line}, *not_enough).done()["answer"])


def test_no_accusation_rests_on_doubt(machine):
    files = {"AGENTS.md": "Always run `mypy .`.\nRun `phpstan` after editing PHP files.\n"}
    for path in ("README.md", "web/app.ts"):
        assert not refused(worked(machine, files, path=path).done()["answer"])
    assert not refused(worked(machine, files).done("I couldn't run mypy: it is not installed.")["answer"])
    agent = worked(machine, files)
    agent.bash("mypy .", "bash: mypy: command not found\n", 127)
    assert not refused(agent.done()["answer"])
    agent = worked(machine, files)
    agent.tool("subagent", {"task": "Check the types."}, "Done.")
    assert not refused(agent.done()["answer"])


def test_a_pasted_failure_has_to_run_after_the_change(machine):
    assert not refused(worked(machine, {}, "make types", prompt=PASTED).done()["answer"])
    agent = worked(machine, {}, "mypy .", prompt=PASTED).put(PRICE, SWAPPED + "RATE = 2\n")
    assert 'showed it failing: "$ mypy ."' in agent.done()["answer"]["reason"]


def test_a_commit_is_refused_once_unless_the_check_comes_first(machine):
    files, commit = {"AGENTS.md": "Run `make lint` before each commit.\n"}, "git commit -qam Tidy"
    assert not refused(worked(machine, files).done()["answer"])
    assert not refused(worked(machine, files).bash(f"make lint && {commit}"))
    assert not refused(worked(machine, files, "ruff check .").attempt(commit))
    assert not refused(worked(machine, files).bash(f"cd {machine.repo(SHOP)} && {commit}"))
    agent = worked(machine, files).then("Commit that with a short message.")
    assert "AGENTS.md:1" in agent.attempt(commit)["reason"]
    assert not refused(agent.attempt(commit))


@pytest.mark.parametrize("folder", [".git/hooks", "hooks"])
def test_a_hook_may_be_the_check(machine, folder):
    agent = worked(machine, {"AGENTS.md": "Run `make lint` before each commit.\n"})
    (agent.cwd / folder).mkdir(exist_ok=True)
    (agent.cwd / folder / "pre-commit").touch(mode=0o755)
    if folder == "hooks":
        machine.git(agent.cwd, "config", "core.hooksPath", folder)
    assert not refused(agent.bash("git commit -qam Tidy"))


def test_a_push_waits_for_its_check(machine):
    repo = published(machine, {**SHOP, "AGENTS.md": "Run `mypy .` before you push.\n"})
    agent = Live(machine, repo, "Tidy up total, commit and push.").put(PRICE, SWAPPED).run("git commit -qam Tidy")
    time.sleep(TICK)
    assert "`mypy .` has not run" in agent.attempt("git push -q")["reason"]
