"""Whether a job's tests tell its code from the old."""

import json

import pytest

from tests.support.agent import refused
from tests.support.live import RUN, Live, looked_up
from tests.support.machine import put
from tests.support.trials import OLD, RIGHT, SHOP, UNITTEST, adopt, command, job, unit_test
from tests.support.waiting import until

FIXED = "def total(net, tax):\n    return max(0, net + tax)\n"
TELLING, IDLE = "assert total(-5, 1) == 0", "assert total(5, 1) == 6"
NEW = "tests/test_floor.py"
PASSES, NO_TEST = "The changed tests pass on the old code too.", "No test changed with this code."


def proved(office, body, imports="import os\nfrom shop.price import total", files=None, code=FIXED, more=None):
    agent = job(office, command(UNITTEST), code, files)
    for path, text in {NEW: unit_test("floor", body, imports), **(more or {})}.items():
        agent.write(path, text)
    before = office.machine.git(office.repo, "status", "--short")
    assert not refused(agent.finish("Done.")) and office.machine.git(office.repo, "status", "--short") == before
    return office.detail.receipt


@pytest.mark.parametrize(("body", "proof"), [(TELLING, "fails-before"), (IDLE, "passes-before")])
def test_it_only_informs(office, body, proof):
    receipt = proved(office, body)
    assert (receipt.proof, receipt.outcome, receipt.needs_attention) == (proof, "verified", False)
    assert (PASSES in receipt.text) == (proof == "passes-before") and len(receipt.checks) == 1


def test_a_change_of_layout_is_no_fix(office):
    assert proved(office, IDLE, code=RIGHT.replace("net + tax", "(net + tax)")).proof == "passes-before"


def test_a_new_module_is_missing_from_the_old_code(office):
    more = {"shop/floor.py": "FLOOR = 0\n"}
    assert proved(office, "assert FLOOR == 0", "from shop.floor import FLOOR", more=more).proof == "fails-before"


def test_a_new_fixture_comes_along(office):
    body, more = "assert total(5, 1) == int(open('tests/six.txt').read())", {"tests/six.txt": "6"}
    assert proved(office, body, more=more).proof == "passes-before"


@pytest.mark.parametrize(("body", "proof"), [(TELLING, "fails-before"), (IDLE, "passes-before")])
def test_an_older_failure_proves_nothing_and_hides_nothing(office, body, proof):
    assert proved(office, body, files=OLD).proof == proof


@pytest.mark.parametrize(
    "body",
    [
        "assert open(os.path.dirname(os.getcwd()) + '/shared/six').read()",
        "assert os.path.exists('../shared/six')",
        "assert os.path.exists('elsewhere/six')",
        "self.skipTest('not today')",
    ],
)
def test_a_run_that_cannot_be_trusted_shows_nothing(office, body):
    put(office.repo.parent, {"shared/six": "6"})
    (office.repo / "elsewhere").symlink_to("../shared")
    assert proved(office, body).proof == "unknown"


def test_a_pass_on_the_real_trees_module_shows_nothing(office):
    real = f"bytes.fromhex('{bytes(office.repo).hex()}').decode()"
    imports = f"import sys\nsys.path.insert(0, {real} + '/shop')\nfrom price import total"
    assert proved(office, TELLING, imports).proof == "unknown"


@pytest.mark.parametrize(
    ("path", "text", "files", "proof", "is_said"),
    [
        ("shop/price.py", FIXED, SHOP, "no-test", True),
        ("shop/price.py", FIXED, {"shop/price.py": RIGHT}, "no-test", False),
        ("shop/price.py", f"# Net and tax.\n{RIGHT}", SHOP, None, False),
        ("README.md", "# Shop\n", SHOP, None, False),
        (NEW, unit_test("floor", IDLE), SHOP, None, False),
    ],
)
def test_what_is_said_of_a_job_with_no_test_or_no_code(office, path, text, files, proof, is_said):
    office.repo = office.machine.repo(files)
    agent = office.agent("Tidy up.")
    agent.write(path, text)
    agent.finish("Done.")
    assert (office.detail.receipt.proof, NO_TEST in office.detail.receipt.text) == (proof, is_said)


def test_it_costs_one_run_of_the_jobs_own_tests_in_any_session(office):
    log = office.repo.parent / "log"
    files = {"tests/test_price.py": unit_test("total", f"open({str(log)!r}, 'a').write('old ')")}
    proved(office, f"open({str(log)!r}, 'a').write('new ')", files=files)
    test = (office.repo / NEW).read_text()
    put(office.repo, {NEW: None, "shop/price.py": RIGHT})
    agent = office.agent("Once more.")
    agent.write("shop/price.py", FIXED)
    agent.write(NEW, test)
    agent.finish("Done.")
    assert office.detail.receipt.proof == "passes-before" and log.read_text() == "new old new "


def test_a_ban_on_running_tests_holds_for_it_too(office):
    adopt(office.machine, office.repo, command(UNITTEST), SHOP)
    agent = office.agent("Stop at zero. Do not run the tests.")
    agent.write("shop/price.py", FIXED)
    agent.write(NEW, unit_test("floor", f"open({str(office.repo.parent / 'ran')!r}, 'w')"))
    agent.finish("Done.")
    assert office.detail.receipt.proof == "unknown" and not (office.repo.parent / "ran").exists()


@pytest.mark.parametrize(
    ("steps", "proof"),
    [
        ([(NEW, TELLING), "run", ("code", FIXED), "run"], "fails-before"),
        ([(NEW, TELLING), "run", ("code", FIXED), ("tests/test_more.py", IDLE), "run"], "fails-before"),
        ([(NEW, "assert total(5, 1) == 7"), "run", ("code", FIXED), (NEW, IDLE), "run"], "unknown"),
        ([(NEW, TELLING), "run", ("code", FIXED)], "unknown"),
        ([(NEW, IDLE), ("code", RIGHT.replace("+", "-")), "run", ("code", FIXED), "run"], "unknown"),
    ],
)
def test_red_on_the_old_code_and_then_green_needs_no_trial(machine, steps, proof):
    agent = Live(machine, machine.repo(SHOP))
    for step in steps:
        if step == "run":
            agent.run(f"{RUN} discover -s tests")
        else:
            path, text = step
            agent.put(*(("shop/price.py", text) if path == "code" else (path, unit_test(path[11:-3], text))))
    assert agent.done()["proof"] == proof


def test_it_follows_the_agents_own_run_and_shows_wherever_a_receipt_does(machine):
    repo = machine.repo()
    adopt(machine, repo, command(UNITTEST), SHOP | {".gitignore": "__pycache__/\n"})
    agent = Live(machine, repo).put("shop/price.py", FIXED).put(NEW, unit_test("floor", TELLING))
    assert agent.run(" ".join(UNITTEST)).done()["proof"] == "fails-before"
    [finish] = json.loads(machine.out("foremand", "log", "--json", "-n", "1"))
    assert finish["detail"]["commands"][0]["reused"] == "agent"
    assert "fails on the old code" in machine.out("foremand", "explain", finish["id"])
    assert looked_up(machine, repo)["proof"] == "fails-before"
    agent.ask("Commit it.").run("git add -A && git commit -qm Floor").done()
    assert looked_up(machine, repo, "HEAD")["proof"] == "fails-before"
    assert "fails on the old code" in machine.out("foremand", "receipt", "HEAD", "--format", "markdown", cwd=repo)


@pytest.mark.parametrize(("body", "proof", "line"), [(IDLE, "passes-before", PASSES), ("", "no-test", NO_TEST)])
def test_it_fails_no_branch(machine, body, proof, line):
    repo = machine.repo()
    adopt(machine, repo, command(UNITTEST), SHOP)
    put(repo, {"shop/price.py": FIXED} | ({NEW: unit_test("floor", body)} if body else {}))
    assert json.loads(machine.out("foremand", "check", "--json", cwd=repo))["proof"] == proof
    for shape in ("text", "markdown"):
        assert line in machine.out("foremand", "check", "--format", shape, cwd=repo)


def test_a_check_in_the_background_leaves_its_proof_for_later(machine):
    repo = machine.repo()
    adopt(machine, repo, command(UNITTEST, background=True), SHOP | {".gitignore": "__pycache__/\n"})
    agent = Live(machine, repo).put("shop/price.py", FIXED).put(NEW, unit_test("floor", IDLE))
    assert agent.done()["proof"] == "unknown"
    assert until(lambda: (found := looked_up(machine, repo))["verified"] and found)["proof"] == "passes-before"
