"""`install --project`."""

import json
import re

import pytest

from tests.hosts.colleague import without_us
from tests.hosts.test_doctor import doctor
from tests.support.machine import BIN, put
from tests.support.model import ScriptedModel, bash
from tests.support.pi import Pi

HOOKS = {
    "claude": ".claude/settings.json",
    "codex": ".codex/hooks.json",
    "copilot": ".github/hooks/foreman.json",
    "deepagents": ".deepagents/hooks.json",
    "gemini": ".gemini/settings.json",
}
FILES = HOOKS | {"opencode": ".opencode/plugins/foreman.js", "pi": ".pi/extensions/foreman.js"}
EDIT = {"README.md": "The user's edit.\n"}


@pytest.fixture
def repo(machine):
    return machine.repo()


def hook(machine, path, repo, host, env=None, padding=""):
    """Runs the hook in the file at `path` for a reset."""
    name, tool = ("BeforeTool", "run_shell_command") if host == "gemini" else ("PreToolUse", "Bash")
    event = {"hook_event_name": name, "session_id": "s", "cwd": str(repo), "tool_name": tool, "padding": padding}
    event["tool_input"] = {"command": "git reset --hard"}
    command = json.loads(path.read_text())["hooks"][name][0]["hooks"][0]["command"]
    return machine.run("/bin/sh", "-c", command, stdin=json.dumps(event), cwd=repo, env=env)


def test_it_writes_no_path_repeats_and_is_undone(machine, foremand, repo):
    put(repo, {FILES["claude"]: '{\r\n\t"model": "big"\r\n}'})
    before = {path: path.is_file() and path.read_bytes() for path in repo.rglob("*")}
    assert "Commit .codex/hooks.json." in foremand("install", "--project", *FILES, cwd=repo / "shop")
    for name in FILES.values():
        assert not re.search(r"""[\s"'=]/\w""", (repo / name).read_text()) and (repo / name).stat().st_mode & 0o044
    assert not [path for path in machine.home.glob(".*") if path.name not in (".gitconfig", ".foreman")]
    assert foremand("install", "--project", *FILES, cwd=repo).count("already installed") == len(FILES)
    foremand("uninstall", "--project", cwd=repo)
    assert {path: path.is_file() and path.read_bytes() for path in repo.rglob("*")} == before


@pytest.mark.parametrize("other", ["absent", "first on PATH", "beside foremand"])
def test_the_hooks_are_silent_for_a_colleague(machine, foremand, repo, other):
    path = machine.env["PATH"]
    foremand("install", "--project", *HOOKS, cwd=repo)
    put(repo, EDIT)
    machine.env["PATH"] = f"{path}:/usr/bin:/bin"
    with without_us(machine):
        theirs = machine.home / "gems/foreman"
        if other == "absent":
            theirs.unlink()
        elif other != "first on PATH":
            theirs.with_name("foremand").symlink_to(BIN / "foremand")
        for host in HOOKS:
            done = hook(machine, repo / HOOKS[host], repo, host, padding="x" * 2**18)
            assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    assert not (machine.home / "ran").exists()


def test_with_both_wired_a_call_is_judged_once_and_another_foreman_is_passed_over(machine, repo):
    machine.out("foremand", "install", *HOOKS)
    machine.out("foremand", "install", "--project", *HOOKS, cwd=repo)
    put(repo, EDIT)
    path = machine.env["PATH"]
    with without_us(machine):
        path = f"{machine.home}/gems:{path}"
    for host, name in HOOKS.items():
        for file in (repo / name, machine.home / name.replace(".github", ".copilot")):
            assert '"deny"' in hook(machine, file, repo, host, {"PATH": path}).stdout
    decisions = machine.api().get("/v1/decisions")["decisions"]
    assert sorted(each["client"] for each in decisions) == sorted(HOOKS) and not (machine.home / "ran").exists()


@pytest.mark.parametrize("host", HOOKS)
def test_they_stand_back_for_a_user_whose_own_hooks_report_elsewhere(machine, foremand, repo, host):
    foremand("install", host, "--data-dir", machine.home / "data")
    foremand("install", "--project", host, cwd=repo)
    done = hook(machine, repo / HOOKS[host], repo, host, {"PATH": f"{machine.env['PATH']}:/usr/bin:/bin"})
    assert (done.returncode, done.stdout) == (0, "")


def test_doctor_knows_of_them_and_runs_none_of_a_repositorys_commands(bare, foremand, repo):
    foremand("install", "claude", "opencode")
    foremand("install", "--project", "claude", "gemini", "opencode", "pi", cwd=repo)
    assert f"Claude Code is wired in {repo}/.claude/settings.json" in bare.out("foremand", "doctor", cwd=repo)
    path = repo / FILES["claude"]
    path.write_text(path.read_text().replace("command -v foremand", f">{repo}/ran"))
    put(
        repo,
        {FILES["gemini"]: (repo / FILES["gemini"]).read_text().replace("{", '{"hooksConfig": {"enabled": false},', 1)},
    )
    found = doctor(bare, cwd=repo)
    assert found.keys() == {("claude", "warning"), ("gemini", "fault")} and not (repo / "ran").exists()
    assert "install claude --project" in found["claude", "warning"]


@pytest.mark.parametrize(
    ("words", "folder", "cause"),
    [
        (["claude"], "../..", "needs a git repository"),
        (["pi", "--crew"], ".", "own choice"),
        (["claude", "--data-dir", "data"], ".", "writes no path"),
        (["pi-durable"], ".", "has no settings"),
        (["gemini"], ".", "leads out of the repository"),
        (["opencode"], ".", "not written by foremand"),
    ],
)
def test_a_wrong_request_is_one_line(bare, repo, words, folder, cause):
    put(repo, {FILES["opencode"]: "export default mine;\n"})
    (repo / ".gemini").symlink_to(bare.home / "elsewhere")
    done = bare.run("foremand", "install", "--project", *words, cwd=repo / folder)
    assert done.returncode == 1 and cause in done.stderr and done.stderr.count("\n") == 1


def test_the_real_pi_loads_the_bridge_once_and_a_colleagues_goes_on(machine, repo):
    put(repo, EDIT)
    with ScriptedModel() as model:
        pi = Pi(machine, model, extensions=())
        machine.out("foremand", "install", "--project", "pi", cwd=repo)
        for runs in (1, 2):
            model.play(bash("git reset --hard"), "I could not.")
            pi.print(repo, "--approve", "Tidy the code.")
            assert "Blocked (" in model.requests[-1].heard
            assert [each["kind"] for each in machine.api().get("/v1/decisions")["decisions"]].count("call") == runs
            machine.out("foremand", "install", "pi")
        machine.out("foremand", "uninstall", "pi")
        model.play(bash("touch made"), "Made.")
        with without_us(machine):
            done = pi.print(repo, "--approve", "Make a file.")
    assert (done.returncode, done.stderr) == (0, "") and (repo / "made").exists()
