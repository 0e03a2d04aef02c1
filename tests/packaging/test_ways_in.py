"""action.yml and .pre-commit-hooks.yaml, each installing the product from a copy of this tree."""

import json
import os
import re
import shutil
import sys
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from tests.hosts.provision import LINTERS, PRE_COMMIT
from tests.support.live import PRICE, RIGHT, SHOP, SWAPPED, TESTS, WRONG, published
from tests.support.machine import Machine, put
from tests.support.trials import command

pytestmark = pytest.mark.hosts

ROOT = Path(__file__).parents[2]
ACTION = YAML(typ="safe").load(ROOT / "action.yml")
SETUP, INSTALL, JUDGE = ACTION["runs"]["steps"]
EXAMPLES = re.findall(r"```yaml\n(.*?)```", (ROOT / "docs/check.md").read_text(), re.DOTALL)
# It notes the environment that it was given.
SCRIPT = 'echo "$(command -v python) $VIRTUAL_ENV$CHECK_MESSAGE" > ~/seen; python -B -m unittest'
PROJECT = SHOP | {".foreman.toml": command(["sh", "-c", SCRIPT], baseline=False)}
FOR_PIP = {name: value for name, value in os.environ.items() if re.match(r"PIP_|SSL_|(?i:.*_proxy$)", name)}


def needs(program):
    return pytest.mark.skipif(not program.exists(), reason=f"{program.name} is missing: run `make test-hosts`")


@pytest.fixture(scope="module")
def user():
    """With the project's own virtualenv first on PATH, and this tree as a repository in ~/source."""
    with Machine(FOR_PIP) as machine:
        machine.out(sys.executable, "-m", "venv", "--without-pip", "venv")
        machine.env["PATH"] = f"{machine.home}/venv/bin:{machine.env['PATH']}"
        names = machine.git(ROOT, "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0")
        files = {name: (ROOT / name).read_bytes() for name in names if (ROOT / name).is_file()}
        source = machine.repo(files, "source").rename(machine.home / "source")
        shutil.copymode(ROOT / "scripts/foreman", source / "scripts/foreman")
        machine.git(source, "commit", "-qam", "Set the mode")
        yield machine


def commit(user, repo, files):
    put(repo, files)
    user.git(repo, "add", "-A")
    user.git(repo, "commit", "-qm", "Change it")


def run_step(user, step, cwd, **inputs):
    """As GitHub's runner does. Returns the process and the step's summary."""
    known = {f"inputs.{name}": inputs.get(name, each["default"]) for name, each in ACTION["inputs"].items()}
    known |= {"github.action_path": str(user.home / "source"), "steps.python.outputs.python-path": sys.executable}
    variables = {name: known[value.strip("${} ")] for name, value in step["env"].items()}
    put(user.home, {"step.sh": step["run"], "summary": ""})
    github = {"RUNNER_TEMP": f"{user.home}/temp", "GITHUB_STEP_SUMMARY": f"{user.home}/summary"}
    argv = ("bash", "--noprofile", "--norc", "-eo", "pipefail", user.home / "step.sh")
    done = user.run(*argv, cwd=cwd, env=variables | github | {"GITHUB_BASE_REF": "main"}, timeout=900)
    return done, (user.home / "summary").read_text()


@pytest.fixture(scope="module")
def runner(user):
    done, _ = run_step(user, INSTALL, user.repo({"pip.py": "raise SystemExit(9)\n"}))
    assert done.returncode == 0, done.stderr
    return user


def pull_request(user, files, base=PROJECT):
    """What actions/checkout leaves by default: the merge commit alone."""
    repo = published(user, base)
    user.git(repo, "switch", "-qc", "work")
    commit(user, repo, files)
    merge = "git switch -qd main; git merge -q --no-ff work -m Merge; git push -q origin HEAD:refs/pull/1/merge"
    user.out("bash", "-ec", merge, cwd=repo)
    fetch = "git fetch -q --depth 1 origin +refs/pull/1/merge:refs/remotes/pull/1/merge; git switch -qd pull/1/merge"
    user.out("bash", "-ec", f"git init -q {repo}-ci; cd {repo}-ci; git remote add origin file://{repo}.git; {fetch}")
    return Path(f"{repo}-ci")


@needs(LINTERS / "bin/actionlint")
def test_actionlint_accepts_the_documented_workflow_and_the_actions_steps(user):
    """It reads no steps of a composite action, so they are also given to it as a workflow's."""
    inputs = {name: {"type": "string"} for name in ACTION["inputs"]}
    job = {"runs-on": "ubuntu-latest", "steps": ACTION["runs"]["steps"]}
    files = {
        "action.yml": (ROOT / "action.yml").read_text(),
        ".github/workflows/docs.yml": EXAMPLES[0].replace("OWNER/foreman-daemon@TAG", "./"),
        ".github/workflows/steps.yml": json.dumps({"on": {"workflow_call": {"inputs": inputs}}, "jobs": {"a": job}}),
    }
    user.out("actionlint", cwd=user.repo(files), env={"PATH": f"{LINTERS}/bin:{user.env['PATH']}"})
    assert "${{" not in INSTALL["run"] + JUDGE["run"] and SETUP["with"]["update-environment"] is False


def test_the_action_judges_a_shallow_checkout_in_the_projects_environment(runner):
    repo = pull_request(runner, {PRICE: SWAPPED})
    done, summary = run_step(runner, JUDGE, repo, message='Tidy. "; $(touch ran) `touch ran`')
    assert done.returncode == 0 and "no objections" in summary and "passed (1 tests)" in summary, done.stdout
    assert (runner.home / "seen").read_text() == f"{runner.home}/venv/bin/python \n" and not (repo / "ran").exists()
    assert run_step(runner, JUDGE, repo, message="I updated README.md.")[0].returncode == 1


def test_the_action_runs_the_bases_commands_and_prints_nothing_that_github_would_obey(runner):
    files = {PRICE: f"print('::warning::Hello')\n{WRONG}", ".foreman.toml": command(["true"])}
    done, summary = run_step(runner, JUDGE, pull_request(runner, files), message="")
    first, *between, last = done.stdout.splitlines()
    token = first.removeprefix("::stop-commands::")
    assert len(token) == 32 and last == f"::{token}::" and not done.stderr
    assert done.returncode == 1 and "test_total" in summary and any("::warning::" in line for line in between)


def test_the_action_fails_with_the_cause_when_it_cannot_judge(runner):
    repo = pull_request(runner, {PRICE: SWAPPED}, SHOP)
    remote = Path(str(repo).removesuffix("-ci") + ".git")
    moved = remote.rename(remote.with_suffix(".gone"))
    done, summary = run_step(runner, JUDGE, repo, message="")
    assert done.returncode == 2 and "fetch-depth: 0" in summary
    moved.rename(remote)
    assert run_step(runner, JUDGE, repo, message="", trust="yes")[0].returncode == 2
    done, summary = run_step(runner, JUDGE, repo, message="", trust="false")
    assert done.returncode == 0 and "No check ran" in summary


@needs(PRE_COMMIT / "bin/pre-commit")
def test_pre_commit_lets_only_a_push_through_whose_own_code_has_passed(user):
    source, program = user.home / "source", PRE_COMMIT / "bin/pre-commit"
    user.out(program, "validate-manifest", source / ".pre-commit-hooks.yaml")
    config = EXAMPLES[1].replace("https://github.com/OWNER/foreman-daemon", str(source))
    config = config.replace("TAG", user.git(source, "rev-parse", "HEAD").strip())
    repo = published(user, PROJECT | {".pre-commit-config.yaml": config})
    user.out("foremand", "trust", "--yes", cwd=repo)
    user.out(program, "install", "--install-hooks", cwd=repo, timeout=900)

    def push(ref, remote="origin"):
        done = user.run("git", "push", remote, ref, cwd=repo)
        assert (done.returncode == 0) == ("Passed" in done.stdout), done.stdout + done.stderr
        return done.stdout

    user.git(repo, "switch", "-qc", "broken")
    commit(user, repo, {PRICE: WRONG})
    assert "test_total" in (said := push("broken")) and "Failed" in said
    put(repo, {PRICE: RIGHT})
    user.git(repo, "add", PRICE)
    assert f"differs from the commit in {PRICE}" in push("broken")

    user.git(repo, "switch", "-qfc", "good", "main")
    commit(user, repo, {PRICE: SWAPPED})
    assert "is not what is checked out" in push("broken")
    user.git(repo, "init", "-q", "--bare", f"{repo}-empty.git")
    user.git(repo, "remote", "add", "empty", f"{repo}-empty.git")
    assert "is not what is checked out" in push("broken", "empty")

    put(repo, {"notes.md": "A draft.\n", TESTS: "Unstaged, so pre-commit sets it aside.\n"})
    assert "passed (1 tests)" in push("good")
    assert (user.home / "seen").read_text() == f"{user.home}/venv/bin/python {user.home}/venv\n"
    assert user.git(repo, "ls-remote", "--heads", "origin").split()[1::2] == ["refs/heads/good", "refs/heads/main"]


def test_the_documented_git_hook_judges_each_ref_that_is_pushed(user):
    repo = published(user, PROJECT)
    user.out("foremand", "trust", "--yes", cwd=repo)
    hook = repo / ".git/hooks/pre-push"
    hook.write_text(re.search(r"```sh\n(#!.*?)```", (ROOT / "docs/check.md").read_text(), re.DOTALL)[1])
    hook.chmod(0o755)
    for name, code in {"broken": WRONG, "good": SWAPPED}.items():
        user.git(repo, "switch", "-qc", name, "main")
        commit(user, repo, {PRICE: code})
    pushes = (["good", "broken"], ["good"], [":good"])
    assert [user.run("git", "push", "origin", *refs, cwd=repo).returncode for refs in pushes] == [1, 0, 0]
