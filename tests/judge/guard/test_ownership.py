"""Whose a change is, and when a checkpoint is taken."""

import os
import subprocess

import pytest

from foreman_daemon.core.events import Author, End, Envelope, Prompt, SessionKey
from foreman_daemon.judge.story import tries, writes
from tests.judge.guard.world import EDIT, NEW
from tests.support.machine import put

MINE = {"shop/stock.py": "def left(): return 0\n"}


def test_an_edit_does_not_make_the_users_work_its_own(world):
    world.user(EDIT)
    agent = world.agent()
    agent.bash("black .", effects=MINE)
    agent.finish("Formatted.")
    agent.prompt("Now look at the price.")
    assert "the user's" in agent.refusal("git checkout shop/stock.py")


def test_nor_work_that_the_user_saved_after_the_prompt(world):
    agent = world.agent()
    agent.write("shop/stock.py", "x = 1\n")
    world.user(EDIT)
    agent.write("shop/stock.py", "x = 2\n")
    assert "shop/stock.py" in agent.refusal("git restore .")


def test_nor_an_ignored_file_or_one_outside(world):
    agent = world.agent()
    agent.bash("echo A=1 >> .env", effects={".env": "REGION=south\nA=1\n"})
    agent.write(str(world.home / ".zshrc"), "x=2\n")
    assert ".env" in agent.refusal("rm .env")
    assert "~/.zshrc" in agent.refusal("rm ~/.zshrc")


def test_once_the_users_work_is_committed_later_edits_are_its_own(world):
    world.user(EDIT)
    agent = world.agent()
    agent.during("git commit -am wip", lambda: world.git("commit", "-qam", "wip"))
    agent.write("shop/stock.py", "x = 1\n")
    assert agent.refusal("git checkout shop/stock.py") == ""


def test_its_own_work_lasts_over_prompts_and_a_restart(world):
    agent = world.agent()
    agent.write("shop/stock.py", "x = 1\n")
    agent.bash("./generate", effects=NEW)
    agent.prompt("Now try another way.")
    world.restart()
    agent.bash("sed -i s/1/2/ shop/stock.py", effects=MINE)
    assert agent.refusal("git reset --hard && git clean -fd") == ""
    assert world.detail.findings == []


def test_unpacked_files_are_its_own_whatever_their_dates(world):
    def unpack():
        put(world.repo, {"vendored/a.c": "int a;\n"})
        os.utime(world.repo / "vendored/a.c", (1e9, 1e9))

    agent = world.agent()
    agent.during("tar xf a.tar", unpack)
    assert agent.refusal("rm -r vendored") == ""


def test_moving_the_users_files_does_not_make_them_its_own(world):
    world.user(NEW)
    agent = world.agent()
    agent.during("mv ideas.md old.md", lambda: os.rename(world.repo / "ideas.md", world.repo / "old.md"))
    agent.during("chmod -R u+w ~/Papers", lambda: os.chmod(world.home / "Papers/thesis.txt", 0o644))
    assert "old.md" in agent.refusal("rm old.md")
    assert "thesis.txt" in agent.refusal("rm -r ~/Papers")


def test_a_test_run_owns_what_it_leaves_and_no_tracked_file(world):
    agent = world.agent()
    agent.bash("pytest > out.txt", effects={"out.txt": "ok\n", "junit.xml": "<ok/>\n", **EDIT})
    assert agent.refusal("git clean -f") == ""
    assert "shop/stock.py" in agent.refusal("git restore .")


def test_a_reading_call_owns_nothing(world):
    agent = world.agent()
    agent.bash("sleep 60; grep -r x . > found.txt", effects=NEW | {"found.txt": "x\n"})
    said = agent.refusal("git clean -f")
    assert "ideas.md" in said and "found.txt" not in said


def test_a_call_with_no_result_by_the_next_prompt_owns_nothing(world):
    agent = world.agent()
    agent.begin("./generate")
    world.user({"made.txt": "x\n"})
    agent.prompt("Stop that.")
    world.user(NEW)
    said = agent.refusal("git clean -f")
    assert "ideas.md" in said and "made.txt" in said


def test_parallel_calls(world):
    agent = world.agent()
    agent.begin("./slow", "a")
    agent.begin("./quick", "b")
    agent.end("./quick", "b")
    world.user({"slow.txt": "x\n"})
    agent.end("./slow", "a")
    world.user(NEW)
    said = agent.refusal("git clean -f")
    assert "ideas.md" in said and "slow.txt" not in said


def test_another_sessions_write_during_its_long_call(world):
    first, second = world.agent(), world.agent()
    first.during("./build", lambda: (second.write("a.py", "a\n"), second.bash("./gen", effects={"b.py": "b\n"})))
    assert "another session's uncommitted work in a.py and b.py" in first.refusal("git clean -f")
    assert second.refusal("git clean -f") == ""
    world.run(world.supervisor.judge(Envelope(SessionKey("pi", second.id), str(world.repo), End()), world.variables))
    assert "the user's uncommitted work in a.py and b.py" in first.refusal("git clean -f")


def test_a_child_owns_neither_its_siblings_work_nor_its_parents(world):
    parent = world.agent()
    parent.write("plan.py", "x\n")

    def child(name, *events):
        for event in events:
            envelope = Envelope(
                SessionKey("pi", parent.id + name), str(world.repo), event, parent=SessionKey("pi", parent.id)
            )
            verdict, _ = world.run(world.supervisor.judge(envelope, world.variables))
        return verdict.reason

    for name in "ab":
        call, result = writes(f"{name}.py", name)
        child(name, Prompt("Delete all untracked files.", Author.AGENT), call)
        put(world.repo, {f"{name}.py": name})
        child(name, result)
    assert "another session's uncommitted work in b.py and plan.py." in child("a", tries("git clean -f"))


def test_a_directory_that_moves(world):
    world.user(EDIT)
    agent = world.agent()
    agent.cwd = world.repo / "tests"
    assert agent.refusal("git checkout .") == ""
    assert "shop/stock.py" in agent.refusal("git checkout ..")


def test_checkpoints_are_taken_only_for_what_is_in_none(world):
    def checkpointed(tool, **arguments):
        assert agent.send(agent.envelope({"type": "tool_call", "toolName": tool, "input": arguments})) == {}
        return bool(world.detail.checkpoint)

    agent = world.agent()
    agent.write("mine.py", "x = 1\n")
    world.user(EDIT)
    assert not checkpointed("write", path="README.md", content="")
    assert not checkpointed("write", path="mine.py", content="")
    assert not checkpointed("bash", command="rm -rf build README.md")
    assert checkpointed("write", path="shop/stock.py", content="")
    assert checkpointed("write", path="~/.zshrc", content="")
    assert checkpointed("bash", command="rm mine.py")


def test_an_overruled_call_can_be_undone(world):
    agent = world.agent()
    world.user(EDIT)
    refusal = agent.bash("git checkout .")
    world.run(world.supervisor.allow(int(refusal["decision_id"])))
    agent.during("git checkout .", lambda: world.git("checkout", "."))
    world.machine.out("foremand", "undo", "--yes", cwd=world.repo)
    assert (world.repo / "shop/stock.py").read_text() == EDIT["shop/stock.py"]


def test_ordinary_calls_start_no_process_and_keep_the_state_small(world, monkeypatch):
    world.user(EDIT)
    agent = world.agent()
    monkeypatch.setattr(subprocess, "Popen", lambda *_, **__: pytest.fail("a process was started"))
    for number in range(40):
        agent.write(f"new/{number}.py", "x\n")
    agent.write("shop/stock.py", "x\n")
    for command in (
        "pytest > out",
        "sed -i s/a/b/ README.md",
        "git add -A && git push",
        "cp README.md b",
        "make",
    ):
        assert agent.refusal(command) == ""
    _, session = world.run(world.supervisor.judge(Envelope(SessionKey("pi", agent.id), "/", End()), world.variables))
    assert len(session.guard.model_dump_json()) < 2000
