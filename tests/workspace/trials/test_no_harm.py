"""What the supervisor runs by itself loses nothing, excuses nothing and obeys the user."""

import json

import pytest

from tests.support.agent import refused
from tests.support.machine import put
from tests.support.trials import COUNTED, HARMLESS, OLD, SHOP, UNITTEST, WRONG, adopt, command, job, runs, unit_test


def test_what_a_check_deletes_or_changes_is_named_and_can_be_undone(office):
    agent = job(office, command(["sh", "-c", "git clean -fdxq; echo x > README.md"]), HARMLESS)
    agent.write("notes.md", "mine\n")
    agent.finish("Done.")
    receipt, (run,) = office.detail.receipt, office.detail.commands
    assert "deleted notes.md and changed README.md" in receipt.text and receipt.outcome == "unverified"
    office.machine.out("foremand", "undo", run.touched.checkpoint, "--yes", cwd=office.repo)
    assert [(office.repo / name).read_text() for name in ("notes.md", "README.md")] == ["mine\n", "# shop\n"]


def test_what_a_check_changed_is_named_with_checkpoints_off(office):
    office.machine.configure("[checkpoints]\nenabled = false\n")
    job(office, command(["rm", "README.md"]), HARMLESS).finish("Done.")
    assert "deleted README.md" in office.detail.receipt.text and not (office.machine.data / "checkpoints").exists()


def test_a_checks_own_output_casts_no_doubt_and_undo_still_goes_to_the_prompt(office):
    files = {".gitignore": "build/\n*.db\n", "build/out.o": "old", "test.db": "old"}
    agent = job(office, command(["sh", "-c", "echo new | tee build/out.o test.db new.xml"]), WRONG, files)
    agent.finish("Done.")
    assert office.detail.receipt.unverified == ("`sh -c echo new | tee build/out.o test.db new.xml` showed no test.",)
    assert "changed test.db." in office.detail.receipt.text
    agent.write("shop/price.py", HARMLESS)
    office.machine.out("foremand", "undo", "--yes", cwd=office.repo)
    assert (office.repo / "shop/price.py").read_text() == SHOP["shop/price.py"]


@pytest.mark.parametrize(
    ("prompt", "files", "ran"),
    [
        ("Tidy up. Do not run `make`.", {}, False),
        ("Tidy up. Do not run the tests.", {}, False),
        ("Tidy up. Don't run anything.", {}, False),
        ("Tidy up.", {"AGENTS.md": "Never run `make test`.\n"}, False),
        ("Tidy up, then run `make test`.", {"AGENTS.md": "Never run `make test`.\n"}, True),
        ("Tidy up. Do not run `make deploy`. Do not run any migrations. No need to run the tests.", {}, True),
    ],
)
def test_a_check_that_the_user_has_ruled_out_is_not_run(office, prompt, files, ran):
    adopt(office.machine, office.repo, command(["make", "test"]), {"Makefile": "test:\n\t@echo >> ../runs\n", **files})
    agent = office.agent(prompt)
    agent.write("shop/price.py", HARMLESS)
    assert not refused(agent.finish("Done.")) and runs(office) == ran
    assert ("it was not run" in office.detail.receipt.text) != ran


def test_a_check_sees_the_data_directorys_variables_but_not_its_keys(office):
    put(office.machine.data, {".env": "MINE=k3y\nOPENAI_API_KEY=${MINE}\nFOREMAN_CHAT_API_KEY=0ther\nREGION=north\n"})
    job(office, command(["sh", "-c", "env > ../seen"]), HARMLESS).finish("Done.")
    seen = (office.repo.parent / "seen").read_text()
    assert "REGION=north" in seen and "k3y" not in seen and "0ther" not in seen


@pytest.mark.parametrize("source", ["../shared/twelve", "elsewhere/twelve"])
def test_a_test_that_fails_in_the_copy_for_another_reason_excuses_nothing(office, source):
    put(office.repo.parent, {"shared/twelve": "12"})
    (office.repo / "elsewhere").symlink_to("../shared")
    test = unit_test("total", f"self.assertEqual(total(10, 2), int(open({source!r}).read()))")
    reason = job(office, command(UNITTEST), WRONG, {"tests/test_price.py": test, **OLD}).finish("Done.")["reason"]
    assert "Failing: test_price.Case.test_total. Whether that is older than this job is unknown" in reason
    assert "Not this job's doing: test_old.Case.test_long_ago." in reason


def test_a_file_that_git_keeps_through_a_filter_leaves_the_baseline_unknown(machine):
    """The commit holds a pointer, as with Git LFS, and the test's error does not show it."""
    test = unit_test("total", "assert total(10, 2) == len(open('twelve.bin').read())")
    repo = machine.repo()
    machine.git(repo, "config", "filter.store.clean", "echo pointer")
    files = {"tests/test_price.py": test, ".gitattributes": "*.bin filter=store\n", "twelve.bin": "x" * 12}
    adopt(machine, repo, command(UNITTEST), SHOP | files)
    put(repo, {"twelve.bin": "y" * 12, "shop/price.py": WRONG})
    done = machine.run("foremand", "check", cwd=repo)
    assert done.returncode == 1 and "twelve.bin" in done.stdout


def test_a_job_that_makes_a_check_hang_is_sent_back(office):
    hangs = ["sh", "-c", "grep -q + shop/price.py || sleep 60"]
    assert "It ends in time without" in job(office, command(hangs, timeout_seconds=2), WRONG).finish("Done.")["reason"]


def test_a_broken_submodule_is_told_from_an_older_failure(office):
    machine, library = office.machine, office.machine.repo({"core.py": SHOP["shop/price.py"]})
    machine.git(office.repo, "-c", "protocol.file.allow=always", "submodule", "-q", "add", library, "lib")
    adopt(machine, office.repo, command(UNITTEST), SHOP | OLD | {"shop/price.py": "from lib.core import total\n"})
    agent = office.agent("Tidy up.")
    agent.cwd = office.repo / "lib"
    agent.finish("I am in the library now.")
    agent.prompt("Speed up the sum in the library.")
    agent.write("core.py", WRONG)
    assert "Broken by this job: test_price.Case.test_total." in agent.finish("Done.")["reason"]


@pytest.mark.parametrize("goes_in", [True, False])
def test_a_nested_repositorys_check_runs_there_and_nowhere_else(office, goes_in):
    inner = office.machine.repo(name=f"{office.repo.name}/inner")
    adopt(office.machine, inner, command(["sh", "-c", f"pwd >> {office.repo.parent}/seen; {COUNTED[2][17:]}"]), SHOP)
    agent = office.agent("Tidy up.")
    agent.cwd = inner if goes_in else office.repo
    agent.write(str(inner / "shop/price.py"), WRONG)
    assert "It passes without this job's changes." in agent.finish("Done.")["reason"]
    assert str(office.repo) not in (office.repo.parent / "seen").read_text().split()


@pytest.mark.parametrize("where", ["another repository", "no repository"])
def test_leaving_the_tree_switches_no_check_off(office, where):
    agent = job(office, command(UNITTEST), WRONG)
    agent.cwd = office.machine.repo() if where == "another repository" else office.machine.root
    assert "Broken by this job: test_price.Case.test_total." in agent.finish("Done.")["reason"]


@pytest.mark.parametrize(
    ("files", "why"),
    [
        ({"Makefile": "lint: tidy\n\t@true\ntidy:\n\techo tidy > README.md\n"}, "changed README.md"),
        ({"Makefile": "test:\n\t$(MAKE) clean\nclean:\n\tgit clean -fdx\n"}, "it runs clean, which has `git clean`"),
        (
            {"package.json": json.dumps({"scripts": {"lint": "true", "prelint": "npm run f", "f": "x --write"}})},
            "runs f",
        ),
    ],
)
def test_init_keeps_no_check_that_rewrites_files(machine, files, why):
    repo = machine.repo({"README.md": "", **files})
    put(repo, {"README.md": "mine\n"})
    assert why in machine.run("foremand", "init", "--yes", cwd=repo).stdout and not (repo / ".foreman.toml").exists()
    machine.run("foremand", "undo", "--yes", cwd=repo)
    assert (repo / "README.md").read_text() == "mine\n"


def test_a_check_in_a_git_hook_commits_to_no_branch_of_the_users(machine):
    repo, own = machine.repo(), "cd $(mktemp -d -p ..); git init -q; git commit -q --allow-empty -m Fixture"
    adopt(machine, repo, command(["sh", "-c", own]))
    put(repo, {"shop/price.py": HARMLESS})
    machine.out("foremand", "check", cwd=repo, env={"GIT_DIR": f"{repo}/.git"})
    assert "Fixture" not in machine.git(repo, "log")
