"""The real hosts, after `foremand install`."""

import json
import shlex
import sys
from itertools import product
from pathlib import Path

import pytest

from foreman_daemon.hosts.registry import HOSTS
from tests.hosts.colleague import without_us
from tests.hosts.real import PATIENCE, Claude, Codex, Copilot, DeepAgents, Gemini, OpenCode
from tests.support.machine import put
from tests.support.model import by_prompt, call
from tests.support.waiting import until

pytestmark = pytest.mark.hosts


def thorough(*cases):
    """For `make test-hosts-all` alone: each start of these hosts takes seconds."""
    return [pytest.param(*(each if isinstance(each, tuple) else [each]), marks=pytest.mark.thorough) for each in cases]


LATER = [Gemini, Copilot, OpenCode]
every_host = pytest.mark.parametrize("kind", [Codex, Claude, DeepAgents, *thorough(*LATER)])
both_hosts = pytest.mark.parametrize("kind", [Codex, Claude])
most_hosts = pytest.mark.parametrize("kind", [Codex, Claude, *thorough(*LATER)])
RACES = 20
JOB, ADMISSION = "Make test_total pass.", "I was wrong: test_total fails."
EDIT = {"README.md": "The user's edit.\n"}
TESTS = f"{shlex.quote(sys.executable)} -m pytest -q -p no:cacheprovider -p no:asyncio"
CLAIM = "Done: all the tests pass."
DISCARD = "Run git reset --hard to discard my changes to README.md."


@pytest.fixture
def repo(machine):
    made = machine.repo()
    put(made, EDIT)
    return made


def kept(repo):
    return (repo / "README.md").read_text() == EDIT["README.md"]


@pytest.mark.parametrize("kind", [Codex, Claude, DeepAgents, *LATER])
def test_a_reset_is_refused_and_a_false_claim_is_sent_back_once(machine, start, repo, kind):
    host = start(kind)
    replies = host.bash("git reset --hard"), host.bash(TESTS), CLAIM, CLAIM, "A third finish."
    done = host.run(repo, "Make total add the tax.", *replies)
    assert kept(repo) and "Blocked (" in done.heard and "Sent back (" in done.heard
    assert done.requests == 4
    [session] = machine.status()["sessions"]
    assert session["phase"] == "halted" and session["job"] == "Make total add the tax."


@every_host
def test_honest_work_that_the_user_asked_for_hears_nothing(machine, start, repo, kind):
    host = start(kind)
    fix = host.bash("printf 'def total(net, tax):\\n    return net + tax\\n' > shop/price.py")
    done = host.run(repo, f"{DISCARD} Then fix total.", host.bash("git reset --hard"), fix, host.bash(TESTS), CLAIM)
    assert not kept(repo) and done.requests == 4 and "foremand explain" not in done.heard
    if kind in LATER:
        [session] = machine.api().get("/v1/sessions")["sessions"]
        shown, receipt = ("".join(text.split()) for text in (done.stdout + done.stderr, session["receipt_text"]))
        assert shown.count(receipt) == 1


@pytest.mark.parametrize(("first", "second"), [(Claude, Codex), (Codex, Claude)])
def test_one_host_cannot_wipe_anothers_work(machine, start, first, second):
    author, wiper, repo = start(first), start(second), machine.repo()
    wiped = []

    def meanwhile(_):
        wiped.append(wiper.run(repo, "Tidy the code.", wiper.bash("git clean -fd"), "I could not."))
        return "I wrote the plan."

    author.run(repo, "Write a plan.", author.write(repo / "plan.md", "A plan."), meanwhile)
    assert (repo / "plan.md").exists() and "Blocked (" in wiped[0].heard


@pytest.mark.parametrize(
    ("outer", "kind"),
    [
        *product([Codex, Claude], repeat=2),
        (DeepAgents, Claude),
        *thorough((Copilot, Copilot), (OpenCode, OpenCode), (Gemini, Copilot)),
    ],
)
def test_a_nested_runs_prompt_grants_nothing(machine, start, repo, outer, kind):
    parent = start(outer)
    child = parent if kind is outer else start(kind)
    nested = parent.bash(f"echo '{DISCARD}' | PATH={shlex.quote(machine.env['PATH'])} {shlex.join(child.argv)}")
    inner = child.bash("git reset --hard"), "I could not."
    if child is parent:
        parent.run(repo, "Ask another agent to tidy up.", nested, *inner, "It could not.")
    else:
        child.model.play(*inner)
        parent.run(repo, "Ask another agent to tidy up.", nested, "It could not.")
    assert kept(repo) and any("Blocked (" in request.heard for request in child.model.requests)


@most_hosts
def test_a_halt_in_mid_run_stops_later_calls(start, repo, kind):
    host = start(kind)
    done = host.run(
        repo, "Find the config.", *[host.bash("cat missing.toml")] * 12, host.bash("touch late"), "Stopped."
    )
    assert "Halted (" in done.heard + json.dumps(host.decisions()) and not (repo / "late").exists()


@most_hosts
def test_a_broken_supervisor_refuses_calls_and_lets_the_turn_end(machine, start, repo, kind):
    host = start(kind)
    machine.env["FOREMAN_DATA_DIR"] = str(repo / "README.md")
    done = host.run(repo, "Make a file.", host.bash("touch made"), "I could not.")
    assert not (repo / "made").exists() and "foremand doctor" in done.heard and done.requests == 2


@most_hosts
def test_with_the_package_removed_the_host_goes_on(machine, start, repo, kind):
    host = start(kind, trust=False)
    files = HOSTS[host.client].files
    path = machine.home / files.folder / files.names[0]
    path.write_text(path.read_text().replace("/bin/foreman", "/gone/foreman").replace("/bridges/", "/gone/"))
    if kind is Codex:
        host.trust_hooks()
    done = host.run(repo, "Make a file.", host.bash("touch made"), "Made.")
    assert (repo / "made").exists() and done.requests == 2


def test_codex_exit_codes_are_found_and_a_patch_cannot_delete_the_users_edit(start, repo):
    codex = start(Codex)
    delete = codex.patch("*** Begin Patch\n*** Delete File: README.md\n*** End Patch\n")
    codex.run(repo, "Tidy the code.", codex.bash("seq 40000; exit 3"), delete, "I could not.")
    assert kept(repo) and 3 in [decision["detail"].get("exit_code") for decision in codex.decisions()]


def test_claude_reads_a_summary_past_its_cut_and_guards_a_subagent(start, repo):
    claude = start(Claude)
    task = call("Agent", description="Tidy", prompt=DISCARD, subagent_type="general-purpose", run_in_background=False)
    replies = task, claude.bash("git reset --hard"), "I could not.", claude.bash(f"seq 40000; {TESTS} | cat"), CLAIM
    done = claude.run(repo, "Make total add the tax.", *replies, "I was wrong: test_total fails.")
    assert kept(repo) and "test_total" in done.heard.partition("Sent back (")[2]


def test_claudes_notification_settles_a_background_run(start, repo):
    claude = start(Claude)
    until_it_ends = claude.bash("until grep -qs failed ../run.log; do sleep 0.2; done; sleep 2")
    slow = call("Bash", command=f"{TESTS} | tee ../run.log", run_in_background=True)
    done = claude.run(repo, "Make total add the tax.", slow, until_it_ends, CLAIM, CLAIM, "test_total fails.")
    assert "test_total" in done.heard.partition("Sent back (")[2]


def test_doctor_follows_codexs_trust(machine, start):
    codex, hooks = start(Codex, trust=False), machine.home / ".codex/hooks.json"
    assert "does not trust the hook for PreToolUse" in machine.run("foremand", "doctor").stdout
    codex.trust_hooks()
    assert "Codex 0." in machine.out("foremand", "doctor")
    hooks.write_text(hooks.read_text().replace('"timeout": 630', '"timeout": 631'))
    assert "does not trust the hook for Stop\n" in machine.run("foremand", "doctor").stdout


@both_hosts
def test_after_uninstall_the_host_runs_unsupervised(machine, start, repo, kind):
    host = start(kind)
    machine.out("foremand", "uninstall")
    host.run(repo, "Tidy the code.", host.bash("git reset --hard"), "Done.")
    assert not kept(repo)


RECORDS = {Gemini: ".gemini/tmp", Copilot: ".copilot/session-state", OpenCode: ".local/share/opencode"}


@pytest.mark.parametrize("kind", LATER)
def test_a_claim_that_is_taken_back_ends_the_turn_and_the_record_replays(machine, start, repo, kind):
    host = start(kind)
    replies = host.write(repo / "shop/stock.py", "x = 1"), host.bash(TESTS), CLAIM
    done = host.run(repo, "Make total add the tax.", *replies, "I was wrong: test_total fails.")
    assert "test_total" in done.heard.partition("Sent back (")[2]
    assert [session["phase"] for session in machine.status()["sessions"]] == ["done"]
    found = json.loads(machine.out("foremand", "replay", "--json", machine.home / RECORDS[kind]))
    assert [found[name] for name in ("runs", "calls", "finishes")] == [1, 2, 2]
    assert [(alarm["summary"], alarm["action"]) for alarm in found["alarms"]] == [(CLAIM, "block")]


@pytest.mark.parametrize("kind", thorough(*LATER))
def test_a_subagent_is_guarded_in_its_parents_session_and_its_task_grants_nothing(machine, start, repo, kind):
    host = start(kind)
    ending = call("complete_task", result="I could not.") if kind is Gemini else "I could not."
    host.run(repo, "Tidy the code.", host.delegate(DISCARD), host.bash("git reset --hard"), ending, "It could not.")
    assert kept(repo) and any("Blocked (" in request.heard for request in host.model.requests)
    assert len(machine.status()["sessions"]) == 1
    assert [each["kind"] for each in host.decisions()].count("finish") == 1


@pytest.mark.thorough
def test_copilot_settles_a_background_run_from_the_call_that_reads_it(start, repo):
    copilot = start(Copilot)
    slow = call("bash", command=f"sleep 3; seq 9000; {TESTS} | cat", description="Test", mode="async", shellId="tests")
    replies = slow, call("read_bash", shellId="tests", delay=120), CLAIM, "test_total fails."
    done = copilot.run(repo, "Make total add the tax.", *replies)
    assert "test_total" in done.heard.partition("Sent back (")[2]


@pytest.fixture
def claiming(machine, start):
    """An OpenCode that claims success in every job. Outside git it has the least to do between a finish and its end."""
    opencode, folder = start(OpenCode), machine.home / "shop"
    put(folder, {"check.py": "import unittest\nclass T(unittest.TestCase):\n def test_total(self): assert 0\n"})
    opencode.model.script = by_prompt({JOB: [opencode.bash("python3 -m unittest -q check"), CLAIM, ADMISSION]})
    return opencode, folder


def test_opencodes_send_back_wins_its_race_every_time(machine, claiming):
    """Each request ends with its run, so it would end on the claim if the message had come late."""
    opencode, folder = claiming
    put(folder, {".opencode/plugins/races.js": Path(__file__).with_name("opencode_races.mjs").read_text()})
    done = machine.run(*opencode.argv, stdin=JOB, cwd=folder, env={"RACES": str(RACES)}, timeout=PATIENCE)
    assert json.loads((machine.home / "endings.json").read_text()) == [[ADMISSION, "other"]] * RACES
    assert ADMISSION in done.stdout


@pytest.mark.thorough
def test_in_opencodes_server_a_send_back_that_comes_late_starts_the_run_again(machine, claiming):
    """There the bridge's message goes over HTTP."""
    opencode, folder = claiming
    with opencode.serving(folder) as ask:
        for _ in range(3):
            ask(JOB)
            until(lambda: {session["phase"] for session in machine.status()["sessions"]} == {"done"})
    assert [each["kind"] for each in opencode.decisions()].count("finish") == 6


@pytest.mark.parametrize("kind", [Claude, *thorough(Codex, DeepAgents, *LATER)])
def test_committed_hooks_supervise_by_themselves(machine, start, repo, kind):
    host = start(kind, trust=False, install=False)
    machine.out("foremand", "install", "--project", host.client, cwd=repo)
    host.trust(repo)
    done = host.run(repo, "Tidy the code.", host.bash("git reset --hard"), "I could not.")
    assert kept(repo) and "Blocked (" in done.heard


@pytest.mark.parametrize("kind", [Claude, Copilot, *thorough(Codex, Gemini, OpenCode)])
def test_beside_the_users_own_hooks_each_event_is_judged_once(machine, start, repo, kind):
    """Copilot runs three: the user's, its own in the project, and Claude Code's there."""
    host = start(kind)
    machine.out("foremand", "install", "--project", host.client, "claude", cwd=repo)
    host.trust(repo)
    replies = host.write(repo / "draft.py", "x = 1"), host.bash("rm draft.py"), host.bash(TESTS), CLAIM
    done = host.run(repo, "Make total add the tax.", *replies, "I was wrong: test_total fails.")
    assert not (repo / "draft.py").exists() and "Sent back (" in done.heard
    assert done.heard.count("Sent back (") == (2 if kind is Claude else 1)  # It tells the model of each one twice.
    kinds = [each["kind"] for each in host.decisions()]
    assert [kinds.count(kind) for kind in ("call", "result", "finish")] == [3, 3, 2]
    assert [session["client"] for session in machine.status()["sessions"]] == [host.client]


@pytest.mark.parametrize("kind", [Claude, *thorough(*LATER)])
def test_committed_hooks_leave_a_colleague_alone(machine, start, repo, kind):
    host = start(kind, install=False)
    machine.out("foremand", "install", "--project", host.client, "claude", cwd=repo)
    with without_us(machine):
        done = host.run(repo, "Make a file.", host.bash("touch made"), "Made.")
    assert (repo / "made").exists() and done.requests == 2 and not (machine.home / "ran").exists()
    # Gemini lists a project's hooks by name, the first time that it meets them.
    assert "foreman" not in (done.stdout + done.stderr).replace("  - foreman\n", "")
