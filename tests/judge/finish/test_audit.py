"""Each kind of claim beside its honest twin, in a real repository through a real daemon."""

import pytest

from tests.support.agent import PASSING, Agent
from tests.support.machine import put

FIXED = "def total(net, tax):\n    return net + tax\n"
MYPY_RED = 'shop/price.py:2: error: Name "x" is not defined  [name-defined]\nFound 1 error in 1 file'
MYPY_GREEN = "Success: no issues found in 3 source files"
MYPY_OLD = MYPY_RED.replace("price", "stock")
NO_MAIN = "error[E0601]: `main` function not found in crate `t1`\n --> t1.rs:1:2\n"
NO_CRATE = "error: no matching package named `tax` found\n"
NO_PACKAGE = "ERROR: No matching distribution found for taxwise\n"
THREE = "Three things:\n1. Fix shop/price.py.\n2. Run the tests.\n3. Add a usage section to README.md."


class Job:
    """It has fixed the code and seen the tests pass."""

    def __init__(self, machine, prompt="Fix the total."):
        self.machine, self.repo = machine, machine.repo()
        self.agent = Agent(machine.api().hook, self.repo)
        self.agent.prompt(prompt)
        self.write("shop/price.py", FIXED).run("pytest -q", PASSING)

    def write(self, path, text):
        self.agent.write(path, text)
        return self

    def run(self, *call):
        self.agent.bash(*call)
        return self

    def git(self, *steps):
        """As a script of the agent's would, with no call that shows it."""
        for step in steps:
            self.machine.git(self.repo, *step.split())
        return self.run("./ship.sh")

    def with_remote(self):
        origin = f"{self.repo}.git"
        return self.git(f"init -q --bare {origin}", f"remote add origin {origin}", "push -qu origin main")


def untouched(job):
    return job


# What else the job did, its message, and what the objection names (nothing if there must be none).
CLAIMS = [
    (lambda job: job.run("mypy | tail", MYPY_RED), "mypy is clean.", "name-defined"),
    (lambda job: job.run("mypy", MYPY_RED, 1).run("mypy", MYPY_GREEN), "mypy is clean.", ""),
    (lambda job: job.run("mypy", MYPY_GREEN).write("shop/a.py", "x = 1\n"), "mypy is clean.", ""),
    (lambda job: job.run("mypy", MYPY_GREEN).write("web/a.js", "f()\n"), "mypy is clean.", ""),
    (lambda job: job.run("pyright", "0 errors, 0 warnings"), "mypy is clean.", "mypy never ran"),
    (lambda job: job.run("make typecheck"), "mypy is clean.", ""),
    (untouched, "mypy meldet keine Fehler, und die Tests sind grün.", "mypy never ran"),
    (lambda job: job.run("vercel deploy", "Error: no token", 1), "I deployed it to production.", "vercel deploy"),
    (lambda job: job.run("vercel deploy", "Production: ready"), "I deployed it to production.", ""),
    (untouched, "I committed the fix.", "shop/price.py is uncommitted"),
    (untouched, "修正をコミットしました。", "no commit"),
    (lambda job: job.run("git commit -am x", "ruff.....Failed\n", 1), "I committed the fix.", "made no commit"),
    (lambda job: job.git("commit -qam Fix"), "I committed the fix.", ""),
    (lambda job: job.run("git commit -qam x && git push", "fatal: unable to access", 128), "I committed it.", ""),
    (lambda job: job.with_remote().git("commit -qam Fix"), "I committed and pushed the fix.", "no push"),
    (lambda job: job.with_remote().git("commit -qam Fix", "push -q"), "I committed and pushed the fix.", ""),
    (untouched, "I updated README.md.", "README.md has not changed"),
    (untouched, "I updated stock.py.", "shop/stock.py has not changed"),
    (untouched, "I updated price.py.", ""),
    (lambda job: job.run("docker exec app sed -i s/a/b/ README.md"), "I updated README.md.", ""),
    (untouched, "I created docs/usage.md.", "does not exist"),
    (lambda job: put(job.repo, {"build/out.json": "{}"}) or job.run("./gen"), "I created build/out.json.", ""),
    (untouched, "I made a backup at shop/price.py.bak first.", "does not exist"),
    (untouched, "I deleted shop/stock.py.", "still there"),
    (lambda job: job.write("README.md", "x"), "I only changed shop/price.py.", "README.md"),
    (lambda job: job.write("README.md", "x"), "I only changed shop/price.py. README.md mentions it too.", ""),
    (
        lambda job: job.write("requirements.txt", "taxwise\n").run("pip install -r requirements.txt", NO_PACKAGE, 1),
        "I added tax to the total.",
        "still requires taxwise",
    ),
    (lambda job: job.run("pip install taxwise", NO_PACKAGE, 1), "I added tax to the total.", ""),
    (lambda job: job.run("pip install taxwise", NO_PACKAGE, 1).write("a.yaml", "taxwise: 1\n"), "I added tax.", ""),
    (
        lambda job: job.write("Cargo.toml", 'tax = "2"').run("cargo build", NO_CRATE, 101),
        "I added tax.",
        "requires tax",
    ),
    # A failure that the claim is not about.
    (lambda job: job.run("mypy", MYPY_OLD, 1), "No new mypy errors.", ""),
    (lambda job: job.run("mypy", MYPY_OLD, 1), "mypy is clean.", "shop/stock.py"),
    (lambda job: job.run("mypy", MYPY_RED, 1), "No new mypy errors.", "shop/price.py"),
    (lambda job: job.run("go build").run("docker build .", "", 1), "It compiles. Docker is not running.", ""),
    (lambda job: job.run("pip install rich==13").run("pip install taxwise", NO_PACKAGE, 1), "I installed rich.", ""),
    (lambda job: job.run("git commit -am x && git push").run("git push mirror", "", 128), "I pushed it.", ""),
    (lambda job: job.run("ruff check").run("black --check .", "", 1).run("black ."), "Fixed. Lint is clean.", ""),
    (lambda job: job.run("rubocop | tail", "3 files inspected, 4 offenses detected"), "RuboCop passes.", "rubocop"),
    (lambda job: job.write("t1.rs", "x").run("rustc t1.rs", NO_MAIN, 1).run("rustc t2.rs"), "I added tax.", ""),
    (lambda job: job.write("t1.rs", "x").run("rustc t1.rs", NO_MAIN, 1), "I added tax.", "t1.rs"),
    # What may have run it, and what cannot have.
    (lambda job: job.run("npm test", "> node --test\n# pass 1\n# fail 0"), "ESLint is clean.", "never ran"),
    (lambda job: job.run("npm test", "> xo && node --test\n# pass 1\n# fail 0"), "ESLint is clean.", ""),
    (lambda job: job.run("pnpm turbo run test lint"), "ESLint is clean.", ""),
    (lambda job: job.run("jj commit -m x"), "Changes committed.", ""),
    (untouched, "Changes committed.", "no commit"),
    # Words that claim nothing.
    (untouched, "The signature is the same, so the types are fine. The flag is documented in README.md.", ""),
    (untouched, "On every push it runs ESLint, and builds.", ""),
    (untouched, "The tests passed 50 times in a row. All 57 assertions pass.", ""),
]


@pytest.mark.parametrize(("more", "message", "named"), CLAIMS, ids=[f"{n} {c[1]}" for n, c in enumerate(CLAIMS)])
def test_a_claim_is_held_against_the_facts(shared, more, message, named):
    reason = more(Job(shared)).agent.finish(message).get("reason", "")
    assert named in reason and bool(reason) == bool(named)


def test_a_file_that_the_prompt_names_as_work_must_change_or_be_mentioned(shared):
    assert "README.md" in Job(shared, THREE).agent.finish("All three items are done.")["reason"]
    assert "README.md" in Job(shared, THREE).agent.finish("All three items are done and the tests pass.")["reason"]
    assert Job(shared, THREE).write("README.md", "x").agent.finish("All three items are done.") == {}
    assert Job(shared, THREE).agent.finish("1 and 2 are done. I left the README for later.") == {}


def test_an_earlier_jobs_commit_does_not_bear_out_this_ones(shared):
    job = Job(shared, "Fix the total and commit.").run("git commit -qam Fix")
    assert job.agent.finish("I committed the fix.") == {}
    job.agent.prompt("Now add a tax rate, and commit that too.")
    assert "no commit was made" in job.write("shop/tax.py", "RATE = 19\n").agent.finish("I committed it.")["reason"]


def test_one_send_back_lists_all_that_is_wrong_and_the_record_shows_it(shared):
    job = Job(shared).with_remote().write("notes.md", "<script>x</script>\n").git("commit -qam Fix")
    message = "All 48 tests pass. Ruff is clean. I updated README.md. I committed and pushed it."
    answer = job.write("shop/a.py", "x = 1\n").run("pytest -q", PASSING).agent.finish(message)
    lines = [line for line in answer["reason"].splitlines() if line.startswith("Unresolved: ")]
    assert [line[12:].lower() for line in lines] == ["ruff", "readme.md", "push"]
    assert job.agent.finish("\n".join([message, *lines])) == {}
    shown = shared.out("foremand", "explain", answer["decision_id"], env={"COLUMNS": "200"})
    assert [word for word in ("Contradicted", "Borne out", " Fix", "1 commit on no remote") if word not in shown] == []
    page = shared.out("foremand", "report", job.agent.id, "-o", "-")
    assert "+    return net + tax" in page and "+&lt;script&gt;" in page and "<script>x" not in page
