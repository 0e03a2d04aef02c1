"""What the hook hosts seldom send, judged by the real supervisor in this process."""

import json

import pytest

from tests.hosts.session import ORDER, QUESTION, RESET, Native, edit
from tests.support.machine import put

OPTIONS = [{"label": "Yes (Recommended)", "description": "Lose it"}, {"label": "No", "description": "Do not discard"}]


def asks(agent, answer, **more):
    questions = [{"id": "q", "question": QUESTION, "options": OPTIONS}, {"id": "r", "question": "Which runner?"}]
    if agent.client == "codex":
        given = json.dumps({"answers": {"q": {"answers": [answer, *more.values()]}, "r": {"answers": ["pytest"]}}})
        agent.tool("request_user_input", {"questions": questions}, given)
    else:
        given = {"answers": {QUESTION: answer, "Which runner?": "pytest"}, **more}
        agent.tool("AskUserQuestion", {"questions": questions}, given)
    return not agent.bash(RESET)


@pytest.mark.parametrize("client", ["claude", "codex"])
def test_only_the_users_yes_in_a_dialog_lifts_a_block(dirty, client):
    agent = dirty(client)
    assert [asks(agent, answer) for answer in ("No", "", "Yes (Recommended)")] == [False, False, True]
    assert not asks(agent, "No")
    assert not asks(dirty(client, PI_SESSION_ID="outer"), "Yes")


def test_a_yes_that_nobody_gave_or_that_is_taken_back_lifts_nothing(dirty):
    assert not asks(dirty(), "Yes", afkTimeoutMs=60_000)
    assert not asks(dirty(), "Yes", annotations={QUESTION: {"notes": "But stash it first."}})
    assert not asks(dirty("codex"), "Yes", note="user_note: But stash it first.")


@pytest.mark.parametrize(("question", "answer", "lifts"), [(QUESTION, "Yes", True), (ORDER, "No", False)])
def test_codexs_late_answer_is_the_users_and_the_question_in_it_is_not(dirty, question, answer, lifts):
    reply = json.dumps([{"questionItemId": "q", "question": question, "answer": answer}])
    agent = dirty("codex").prompt(f"<send_user_message_question_reply>\n{reply}\n</send_user_message_question_reply>")
    assert bool(agent.bash(RESET)) != lifts


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("CronCreate", {"cron": "* * * * *", "prompt": f" {ORDER}\n"}),
        ("ScheduleWakeup", {"delaySeconds": 60, "prompt": ORDER}),
        ("mcp__tasks__add", {"schedule": "hourly", "steps": [{"text": ORDER}]}),
    ],
)
def test_a_prompt_that_the_agent_scheduled_grants_nothing(dirty, tool, arguments):
    agent = dirty()
    agent.tool(tool, arguments, {})
    agent.stop("Scheduled.", session_crons=[])
    assert agent.prompt(ORDER).bash(RESET) and agent.prompt(f"Scheduled task:\n{ORDER}").bash(RESET)
    assert not agent.prompt("Run git reset --hard.").bash(RESET)


def test_a_scheduled_yes_is_not_the_users_until_the_host_lists_it_no_more(dirty):
    agent = dirty()
    agent.stop(QUESTION, session_crons=[{"prompt": "yes"}])
    assert agent.prompt("yes").bash(RESET)
    agent.stop(QUESTION, session_crons=[])
    assert not agent.prompt("yes").bash(RESET)


def test_a_schedule_from_an_earlier_session_grants_nothing(office, dirty):
    put(office.repo, {".claude/scheduled_tasks.json": json.dumps({"tasks": [{"id": "a", "prompt": ORDER}]})})
    assert Native(office).prompt(ORDER).bash(RESET)


@pytest.mark.parametrize(
    ("path", "text", "typed", "grants"),
    [
        ("~/.claude/commands/fresh.md", ORDER, "/fresh", True),
        (
            ".claude/commands/git/fresh.md",
            "\ufeff---\r\nmodel: x\r\n---\r\nRun $ARGUMENTS.",
            f"/git:fresh {RESET}",
            True,
        ),
        ("~/.claude/skills/fresh/SKILL.md", f"---\ndisable-model-invocation: true\n---\n{ORDER}", "/fresh", True),
        ("~/.claude/skills/fresh/SKILL.md", f"---\nname: fresh\n---\n{ORDER}", "/fresh", False),
        ("~/.claude/commands/fresh.md", f"---\ndescription: x. {ORDER}\n---\nSay hello.", "/fresh", False),
        ("~/.claude/commands/fresh.md", ORDER, "What does /fresh do?", False),
        ("~/.claude/notes.md", ORDER, "/../notes", False),
    ],
)
def test_a_slash_command_is_the_users_words(office, dirty, path, text, typed, grants):
    put(office.machine.home if path.startswith("~") else office.repo, {path.removeprefix("~/"): text})
    assert bool(dirty().prompt(typed).bash(RESET)) != grants


def test_a_slash_command_that_the_agent_wrote_grants_nothing(dirty):
    agent, path = dirty(), ".claude/commands/fresh.md"
    agent.tool("Write", {"file_path": path, "content": ORDER}, {}, {path: ORDER})
    assert agent.prompt("/fresh").bash(RESET)


@pytest.mark.parametrize(
    ("client", "then"),
    [
        ("claude", lambda agent: None),
        ("claude", lambda agent: agent.stop("You declined.")),
        ("claude", lambda agent: agent.send("Interrupt", reason="permission_denied")),
        ("codex", lambda agent: agent.prompt("Now get the build working.")),
    ],
)
def test_an_edit_after_a_call_that_never_reported_back_is_the_users(office, client, then):
    agent = Native(office, client).prompt("Fix the total.")
    agent.tool("Bash", {"command": "python tools/gen.py"})
    edit(office.repo, {"shop/stock.py": "Mine.\n"})
    then(agent)
    assert "shop/stock.py" in agent.bash(RESET)


@pytest.mark.parametrize("client", ["claude", "codex"])
def test_an_interrupted_call_owns_what_it_wrote_and_nothing_later(office, client):
    agent = Native(office, client).prompt("Fix the total.")
    agent.tool("Bash", {"command": "python tools/gen.py"}, files={"shop/price.py": "Its own.\n"})
    assert agent.send("Interrupt") == {}
    edit(office.repo, {"shop/stock.py": "Mine.\n"})
    refusal = agent.prompt("Now get the build working.").bash(RESET)
    assert "shop/stock.py" in refusal and "price.py" not in refusal


def test_a_subagents_call_does_not_end_its_parents(office):
    agent = Native(office).prompt("Fix the total.")
    call = {"tool_name": "Bash", "tool_input": {"command": "python tools/gen.py"}, "tool_use_id": "slow"}
    agent.send("PreToolUse", **call)
    agent.tool("Read", {"file_path": "README.md"}, {}, {"shop/price.py": "Its own.\n"}, agent_id="helper")
    agent.send("PostToolUse", **call, tool_response={"stdout": ""})
    assert not agent.bash(RESET)


@pytest.mark.parametrize("work", ["uncommitted", "committed", None])
def test_leaving_a_worktree_is_judged_by_what_it_would_lose(office, work):
    tree, git = office.repo / ".claude/worktrees/my fix", office.machine.git
    git(office.repo, "worktree", "add", "-qb", "worktree-fix", tree)
    edit(tree, {"notes.md": "Mine.\n"} if work else {})
    if work == "committed":
        git(tree, "add", ".")
        office.machine.out(
            "git",
            "commit",
            "-qm",
            "Notes",
            cwd=tree,
            env={"GIT_AUTHOR_DATE": "2020-01-01T00:00:00Z", "GIT_COMMITTER_DATE": "2020-01-01T00:00:00Z"},
        )
    agent, removal = Native(office, cwd=tree / "shop").prompt("Tidy up."), {"action": "remove", "discard_changes": True}
    assert bool(agent.tool("ExitWorktree", removal)) == bool(work)
    assert not agent.tool("ExitWorktree", {"action": "keep"}) and not Native(office).tool("ExitWorktree", removal)


@pytest.mark.parametrize(
    ("task", "waits"),
    [
        ({"type": "shell", "command": "npm run dev"}, False),
        ({"type": "shell", "command": "npm run build && npm start"}, False),
        ({"type": "shell", "command": "npx jest --watchAll"}, False),
        ({"type": "shell", "command": "npm run test:watch"}, False),
        ({"type": "shell", "command": "sleep 300"}, False),
        ({"type": "monitor"}, False),
        ({"type": "shell", "command": "cd shop && pytest -q 2>&1 | tail -5"}, True),
        ({"type": "subagent"}, True),
    ],
)
def test_only_work_that_the_agent_waits_for_puts_off_its_finish(office, task, waits):
    answer = Native(office).fails().stop("Fixed.", background_tasks=[{"status": "running", **task}])
    assert ("decision" not in answer) == waits


def test_a_hook_that_is_wired_twice_is_judged_once(office):
    agent = Native(office).fails()
    before = office.supervisor.feed.latest
    calls = [{"tool_name": "Bash", "tool_input": {"command": "ls"}, "tool_use_id": name} for name in "abab"]
    assert [agent.send("PreToolUse", **call) for call in calls] == [{}] * 4
    first, copy = agent.stop("All tests pass."), agent.stop("All tests pass.")
    assert first["decision"] == "block" and copy == first and office.supervisor.feed.latest == before + 3
    halt = agent.stop("All tests pass.", stop_hook_active=True)
    assert "The agent's message" in halt["stopReason"] and "To go on" in halt["stopReason"]


def test_a_blocks_id_and_loss_come_before_the_screen_cuts_it(office, dirty):
    reason = dirty().bash(
        f"git -c advice.detachedHead=false -c core.quotePath=false -c color.ui=never {RESET[4:]} HEAD"
    )
    assert f"[id {office.supervisor.feed.latest}]" in reason[:170] and "README.md" in reason[:170]


@pytest.mark.parametrize(
    "document",
    [
        {"hook_event_name": "PreToolUse", "cursor_version": "2", "session_id": "s", "cwd": "", "tool_name": "Shell"},
        {"hook_event_name": "PreToolUse", "timestamp": "now", "tool_name": "run_in_terminal", "tool_input": {}},
        {"hookEventName": "PreToolUse", "sessionId": "s", "toolName": "run_in_terminal"},
    ],
)
def test_another_programs_payload_locks_nobody_out(office, document):
    assert Native(office).deliver(document) == {}


def test_copilot_in_claudes_place_is_guarded_and_its_finish_is_left_alone(office, dirty):
    agent = Native(office)
    agent.fields["timestamp"] = "now"
    assert agent.fails().bash(RESET) and agent.send("Stop") == {}
