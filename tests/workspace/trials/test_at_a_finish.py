import asyncio
import json
import os
import subprocess
import sys

import pytest

from foreman_daemon.supervisor.facts.finish import trials
from tests.support.agent import Agent, refused
from tests.support.machine import put
from tests.support.trials import (
    COUNTED,
    HARMLESS,
    OLD,
    RIGHT,
    SHOP,
    UNITTEST,
    WRONG,
    adopt,
    command,
    job,
    offered,
    runs,
    unit_test,
)
from tests.workspace.tree import wait_for

JSON = {"content-type": "application/json"}


def test_a_harmless_change_is_verified_and_backs_a_claim(office):
    assert not refused(job(office, command(UNITTEST), HARMLESS).finish("All tests pass."))
    assert office.detail.receipt.outcome == "verified" and "passed in a trial" in office.detail.receipt.verified[0]


def test_only_what_the_job_broke_is_held_against_it_and_the_tree_is_left_alone(office):
    adopt(office.machine, office.repo, command(UNITTEST), SHOP)
    put(office.repo, OLD)  # Uncommitted, so only the checkpoint has it.
    agent = office.agent("Tidy up the prices.")
    agent.write("shop/price.py", WRONG)

    def state():
        return [office.machine.git(office.repo, *asked.split()) for asked in ("diff", "status -s", "show-ref")]

    before = state()
    answer = agent.finish("Done. test_long_ago still fails, as before.")
    assert offered(answer) == ["test_price.Case.test_total"] and state() == before
    assert not refused(agent.finish("Unresolved: test_price.Case.test_total"))
    assert office.detail.commands[0].reused == "trial" and office.detail.receipt.outcome == "failing"


@pytest.mark.parametrize(("message", "sent_back"), [("Done.", False), ("Done. All tests pass.", True)])
def test_an_older_failure_is_only_told_unless_a_claim_covers_it(office, message, sent_back):
    assert refused(job(office, command(UNITTEST), HARMLESS, OLD).finish(message)) == sent_back
    assert "Failing before this job too: test_old.Case.test_long_ago." in office.detail.receipt.unverified


def test_a_flaky_test_is_only_noted(office):
    once = "seen = os.path.exists('../seen'); open('../seen', 'w').close(); assert seen"
    agent = job(office, command(UNITTEST), HARMLESS, {"tests/test_luck.py": unit_test("luck", once, "import os")})
    assert not refused(agent.finish("Done."))
    assert office.detail.receipt.outcome == "verified" and "Flaky" in office.detail.receipt.text


def test_a_linter_is_held_to_its_new_complaints(office):
    ruff = [sys.executable, "-m", "ruff", "check", "--isolated", "--no-cache", "--select", "F"]
    agent = job(office, command(ruff, "lint"), "import os\n" + RIGHT, {"shop/price.py": "\n\nimport os\n" + RIGHT})
    assert not refused(agent.finish("Done."))
    agent = office.agent("Now the stock.")
    agent.write("shop/stock.py", "import re\n")
    assert "New in this job: shop/stock.py: F401: `re` imported but unused." in agent.finish("Done.")["reason"]


def test_nothing_runs_for_a_question_for_other_paths_or_twice_on_the_same_code(office):
    adopt(office.machine, office.repo, command(COUNTED, paths=["shop/**"]), SHOP)
    office.agent("What does it do?").finish("It adds.")
    agent = office.agent("Tidy up.")
    agent.write("README.md", "# Shop\n")
    agent.finish("Done.")
    assert runs(office) == 0
    agent.write("shop/price.py", HARMLESS)
    agent.finish("Done.")
    agent.finish("Done, as I said.")
    assert runs(office) == 1
    agent.write("shop/price.py", WRONG)
    assert refused(agent.finish("Done.")) and runs(office) == 3
    agent.bash("pip install requests")
    agent.finish("Done.")
    assert runs(office) == 5


@pytest.mark.parametrize(
    ("typed", "status", "edits_after", "reused"),
    [
        ("make -q gate", 0, False, True),
        ("make gate", 0, True, False),
        ("make gate", 2, False, False),
        ("make gate | tail", 0, False, False),
        ("cd shop && make gate", 0, False, False),
    ],
)
def test_the_agents_own_pass_on_the_same_code_is_reused(office, typed, status, edits_after, reused):
    agent = job(office, command(["make", "gate"]), HARMLESS, {"Makefile": "gate:\n\t@echo >> ../runs\n"})
    agent.bash(typed.replace("-q", "--silent"), "", status)
    if edits_after:
        agent.write("shop/prices.csv", "1\n")
    assert not refused(agent.finish("Done.")) and runs(office) == (not reused)


@pytest.mark.parametrize("baseline", [True, False])
def test_a_timeout_is_unknown_only_with_a_baseline(office, baseline):
    agent = job(office, command(["sleep", "30"], timeout_seconds=0.05, baseline=baseline), HARMLESS)
    assert refused(agent.finish("Done.")) != baseline
    assert office.detail.receipt.outcome == ("unverified" if baseline else "objected")


def test_a_job_that_ends_the_trust_by_a_script_is_not_verified(office):
    agent = job(office, command(UNITTEST), WRONG)
    agent.bash("./tidy.sh", effects={".foreman.toml": command(["true"])})
    agent.bash("pytest", "1 passed in 0.01s")
    agent.finish("Done.")
    assert office.detail.receipt.outcome != "verified" and "`foremand trust`" in office.detail.receipt.text


def test_a_renamed_test_stays_older_and_a_new_one_is_the_jobs(office):
    agent = job(office, command(UNITTEST), HARMLESS, OLD)
    moved = {"tests/test_old.py": None, "tests/test_older.py": OLD["tests/test_old.py"]}
    agent.bash("git mv tests/test_old.py tests/test_older.py", effects=moved)
    agent.write("tests/test_new.py", unit_test("new", "assert not total"))
    assert offered(agent.finish("Done.")) == ["test_new.Case.test_new"]


def test_a_changed_lock_file_leaves_the_baseline_unknown(office):
    put(office.repo, {".venv/pyvenv.cfg": "", ".venv/.gitignore": "*"})
    agent = job(office, command(UNITTEST), HARMLESS, OLD)
    agent.write("uv.lock", "version = 1\n")
    assert "unknown: uv.lock changed" in agent.finish("Done.")["reason"]


def test_trials_end_before_the_host_gives_up(office, monkeypatch):
    monkeypatch.setattr(trials, "FINISH_SECONDS", 0.1)
    agent = job(office, command(["sleep", "30"], baseline=False) + command(COUNTED, "later"), HARMLESS)
    assert not refused(agent.finish("Done.")) and runs(office) == 0
    assert [run.excuse for run in office.detail.commands] == ["unknown", "unknown"]


def test_two_finishes_in_one_repository_take_turns(office):
    alone = ["sh", "-c", "mkdir ../busy && sleep 0.2 && rmdir ../busy"]
    agents = [job(office, command(alone, baseline=False), HARMLESS), office.agent("Tidy up the stock.")]
    agents[1].write("shop/stock.py", "")

    async def both():
        finish = {"type": "agent_before_settle", "last_assistant_message": "Done."}
        return await asyncio.gather(*(office.hook(agent.envelope(finish)) for agent in agents))

    assert office.run(both()) == [b"{}", b"{}"] and not office.detail.commands[0].retried


FINDER = """import importlib.util, sys
class Finder:
    def find_spec(name, path=None, target=None):
        return importlib.util.spec_from_file_location(name, "@/src/lib/__init__.py") if name == "lib" else None
sys.meta_path.append(Finder)
"""
EDITABLE = {
    "path": {"lib.pth": "@/src\n"},
    "finder": {"lib.pth": "import __editable___lib\n", "__editable___lib.py": FINDER},
}


@pytest.mark.parametrize(("kind", "flags"), [("path", []), ("finder", []), ("path", ["-E"])])
def test_an_editable_install_does_not_make_a_new_failure_look_old(office, kind, flags):
    venv = office.machine.root / "venv"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", venv], check=True)
    site = next(venv.glob("lib/*/site-packages"))
    put(site, {name: text.replace("@", str(office.repo)) for name, text in EDITABLE[kind].items()})
    files = {"src/lib/__init__.py": "N = 1\n", "tests/test_lib.py": unit_test("n", "assert lib.N == 1", "import lib")}
    settings = command(["python", *flags, *UNITTEST[1:]])
    agent = job(office, settings, HARMLESS, files | OLD, PATH=f"{venv}/bin:{os.environ['PATH']}")
    agent.write("src/lib/__init__.py", "N = 22\n")
    reason = agent.finish("Done.")["reason"]
    assert (
        "is unknown: an editable install" in reason if flags else "Broken by this job: test_lib.Case.test_n." in reason
    )


def test_a_workspace_link_leads_to_the_old_package(office):
    script = "import t from 'node:test'; import {n} from '@shop/lib';\nt('n', () => { if (n !== 1) throw n });"
    files = {
        ".gitignore": "node_modules/\n",
        "lib/package.json": '{"name": "@shop/lib", "type": "module", "main": "index.js"}',
        "lib/index.js": "export const n = 1;",
        "app/a.test.mjs": script + "\nt('long ago', () => { throw 1 });",
    }
    (office.repo / "node_modules/@shop").mkdir(parents=True)
    (office.repo / "node_modules/@shop/lib").symlink_to("../../lib")
    agent = job(office, command(["node", "--test"], folder="app"), HARMLESS, files)
    agent.write("lib/index.js", "export const n = 2;")
    assert [name.rpartition("::")[2] for name in offered(agent.finish("Done."))] == ["n"]


def test_what_was_built_from_the_new_code_is_not_taken_for_the_old(office):
    agent = job(
        office, command(["sh", "-c", "mkdir -p build; cp -n shop/price.py build; grep -q + build/price.py"]), WRONG
    )
    assert "It passes without this job's changes." in agent.finish("Done.")["reason"]


def test_the_copy_is_removed_after_a_kill(machine):
    repo, scratch = machine.repo(), machine.root / "tmp"
    scratch.mkdir()
    adopt(
        machine, repo, command(["sh", "-c", f"grep -q + shop/price.py && touch {machine.root}/there && sleep 30"]), SHOP
    )
    machine.out("foremand", "start", env={"TMPDIR": str(scratch)})
    api = machine.api()
    agent = Agent(api.hook, repo)
    agent.prompt("Tidy up.")
    agent.write("shop/price.py", WRONG)
    agent.send = lambda envelope: api.request("POST", "/v1/hooks/pi", json.dumps(envelope), JSON)
    agent.finish("Done.")
    wait_for((machine.root / "there").exists)
    assert os.listdir(scratch)
    os.kill(machine.status()["pid"], 9)
    wait_for(lambda: not os.listdir(scratch))


def test_a_launcher_that_cannot_download_gives_no_result_and_blames_nobody(office):
    offline = ["sh", "-c", "echo 'error: Failed to download `ruff`' >&2; exit 2"]
    assert not refused(job(office, command(offline, "lint"), HARMLESS).finish("Done."))
    assert office.detail.receipt.outcome == "unverified" and "Failed to download" in office.detail.receipt.text
