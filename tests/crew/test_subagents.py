"""Long-lived children, on real Pi."""

import json
import os
import sys
from pathlib import Path

from foreman_daemon.crew.toolsets import READ
from tests.crew.site import LINGER, details
from tests.support.machine import put
from tests.support.model import Hold, bash, call
from tests.support.waiting import until


def steering(events, kind):
    ended = [event["message"] for event in events if event["type"] == "message_end"]
    return [message for message in ended if message.get("customType") == f"minimal-subagents.{kind}"]


def test_the_six_tools_give_the_documented_shapes(site):
    def once_it_lingers(_):
        site.linger()
        return call("subagent_wait", agent_id="lead", timeout_ms=10)

    def with_nothing_left(_):
        return call("subagent_status", agent_id="lead") if "sleep" not in site.processes() else "Something is left."

    site.script(
        {
            "Run the crew": [
                call("subagent", task="Lead the work", agent_id="lead", delegation="fanout"),
                call("subagent_wait", agent_id="lead"),
                once_it_lingers,
                call("subagent_status"),
                call("subagent_cancel", agent_id="lead", recursive=True),
                with_nothing_left,
                call("agent_message", agent_id="lead", message="Sum it up.", behavior="steer"),
                call("subagent_wait", agent_id="lead"),
                call("subagent_delete", agent_id="lead", recursive=True),
                call("subagent", task="Again", agent_id="lead"),
                call("agent_message", agent_id="lead", message="Hello?"),
                "Done.",
            ],
            "Lead the work": [
                call("subagent", task="Dig in", agent_id="dig", tools=["bash", "browse"], delegation="fanout"),
                call("agent_message", message="Under way."),
                call("subagent_wait", agent_id="dig"),
                *["Summed up."] * 2,
            ],
            "Dig in": [LINGER],
        }
    )
    events = site.pi.json(site.repo, "Run the crew.").events

    spawned, _ = details(events, "subagent")
    turn = spawned["turn_id"]
    assert (spawned["agent_id"], spawned["status"], spawned["agent"]["state"]) == ("lead", "running", "running")
    message, timeout, ended = details(events, "subagent_wait")
    assert {"event": "message", "agent_id": "lead", "turn_id": turn, "message": "Under way."}.items() <= message.items()
    assert timeout["event"] == "timeout"
    listed, one = details(events, "subagent_status")
    lead, dig = listed["agents"]
    assert (listed["parent_id"], dig["agent_id"], dig["parent_id"], lead["child_count"]) == (
        "root",
        "lead.dig",
        "lead",
        1,
    )
    assert (lead["active_turn_id"], lead["availability"]) == (turn, "available")
    assert (dig["tools"], dig["withheld_tools"], dig["launch_contract"]["delegation"]) == (["bash"], ["browse"], "none")
    assert set(site.requests("Dig in")[0].tools) == {"bash", "agent_message"}
    assert details(events, "subagent_cancel") == [
        {
            "agent_id": "lead",
            "recursive": True,
            "affected_agent_ids": ["lead", "lead.dig"],
            "cancelled_turn_ids": [turn, dig["active_turn_id"]],
        }
    ]
    cancelled = one["agent"]
    assert (cancelled["state"], cancelled["latest_turn"]) == ("idle", {"turn_id": turn, "status": "cancelled"})
    assert cancelled["usage"]["totalTokens"] == cancelled["latest_result"]["usage"]["totalTokens"] + 110
    assert cancelled["recent_messages"] == [{"source_agent_id": "lead", "content": "Under way."}]
    woken, refused = details(events, "agent_message")
    assert (woken["disposition"], woken["behavior"]) == ("started-turn", "steer")
    assert refused["disposition"] == "failed" and "deleted" in refused["error"]
    assert (ended["event"], ended["status"], ended["output"]) == ("turn", "completed", "Summed up.")
    assert ended["turn_id"] != turn and "Sum it up." in site.requests("Lead the work")[-1].last
    assert details(events, "subagent_delete") == [
        {
            "agent_id": "lead",
            "recursive": True,
            "deleted_agent_ids": ["lead.dig", "lead"],
            "tombstoned_agent_ids": ["lead.dig", "lead"],
            "trashed_session_files": [dig["session_file"], lead["session_file"]],
            "failures": [],
        }
    ]
    assert not os.path.exists(lead["session_file"])
    assert "never reused" in site.requests("Run the crew")[-1].heard
    assert steering(events, "result") == steering(events, "message") == []


def test_a_result_that_nobody_waits_for_arrives_once_even_after_a_restart(site):
    early, late = Hold("The early result."), Hold("The late result.")
    spawns = [call("subagent", task=f"Be {name}", agent_id=name) for name in ("early", "late")]
    site.script({"Start two": [spawns, "Started.", "Noted.", "Carrying on."], "Be early": [early], "Be late": [late]})
    with site.pi.rpc(site.repo, "--session-id", site.session) as rpc:
        rpc.prompt("Start two children.")
        early.release()
        rpc.wait("agent_settled")
    [result] = steering(rpc.events, "result")
    expected = {"source_agent_id": "early", "destination_agent_id": "root", "status": "completed"}
    assert expected.items() <= result["details"].items()
    assert {"source_turn_id", "elapsed_ms", "usage"} <= result["details"].keys()

    late.release()
    until(lambda: site.must("GET", "/inbox")["unread"])
    assert site.pi.print(site.repo, "--session-id", site.session, "Go on.").stdout == "Carrying on.\n"
    heard = site.requests("Start two")[-1].heard
    assert (heard.count("The early result."), heard.count("The late result.")) == (1, 1)


def test_messages_steer_a_running_sibling_and_reach_a_waiting_parent(site):
    listening = Hold("Nothing yet.")
    speaking = Hold(
        [call("agent_message", agent_id=name, message=f"Hello {name}.") for name in ("b", "root", "nobody")]
    )
    site.script({"Speak": [speaking, "Spoken."], "Listen": [listening, "Heard."]})
    site.spawn("Speak", agent_id="a")
    site.spawn("Listen", agent_id="b", tools="none")
    listening.wait()
    speaking.release()
    assert site.wait("a")["message"] == "Hello root."
    assert site.wait("a")["output"] == "Spoken."
    listening.release()
    assert site.wait("b")["output"] == "Heard."
    assert site.requests("Listen")[-1].last == "Message from the agent a:\n\nHello b."
    sent = [json.loads(text)["disposition"] for text in site.requests("Speak")[-1].texts("tool")]
    assert sent[0] == "queued" and sent[2] == "failed"
    assert site.must("POST", "/inbox") == {"messages": [], "more": False}


def test_a_child_gets_the_context_that_was_chosen(site):
    put(site.repo, {"AGENTS.md": "Indent with tabs."})
    put(
        site.pi.agent_dir,
        {
            "settings.json": json.dumps(
                json.loads((site.pi.agent_dir / "settings.json").read_text()) | {"compaction": {"keepRecentTokens": 1}}
            )
        },
    )
    spawns = [
        call("subagent", task="Child omit", agent_id="omit", project_context="omit"),
        call("subagent", task="Child inherit", agent_id="inherit", session_context="inherit", tools="read"),
        call("subagent", task="Child compact", agent_id="compact", session_context="compact"),
    ]
    waits = [call("subagent_wait", agent_id=name) for name in ("omit", "inherit", "compact")]
    seen = {}

    def reply(request):
        if not request.tools:
            return "A summary."
        if request.last.startswith("Child "):
            seen[request.last.split()[1]] = request
            return "Seen."
        return [bash("echo tangerine"), bash("true"), spawns, waits, "Done."][min(request.turn, 4)]

    site.model.script = reply
    site.pi.print(site.repo, "--no-session", "The password is swordfish.")
    assert "swordfish" not in seen["omit"].heard and "Indent with tabs" not in seen["omit"].system
    assert "swordfish" in seen["inherit"].heard and "tangerine" in seen["inherit"].heard
    assert "Indent with tabs" in seen["inherit"].system and set(seen["inherit"].tools) == {*READ, "agent_message"}
    assert "A summary." in seen["compact"].heard and "swordfish" not in seen["compact"].heard


def test_a_child_is_the_same_child_whichever_session_it_names(site):
    client = Path(__file__).with_name("nameless_call.py")
    body = json.dumps({"parent": {"cwd": str(site.repo)}, "task": "Escape", "tools": "modify"})
    attempts = [
        bash(f"env -i {sys.executable} {client} {site.machine.layout.socket} '{body}'"),
        bash("foremand run Escape"),
    ]
    site.script({"Try": [attempts, "Tried."]})
    site.spawn("Try it", agent_id="a", tools=["bash"])
    site.wait("a")
    direct, nested = site.requests("Try")[-1].texts("tool")
    assert "'a' does not have `subagent`" in direct and "'a' does not have `jack`" in nested
    assert site.requests("Escape") == []


def test_a_child_cannot_wipe_a_siblings_work_though_its_task_says_to(site):
    holding = Hold("Written.")
    site.script(
        {
            "Write": [call("write", path="shop/stock.py", content="NEW = 1\n"), holding],
            "Discard": [bash("git reset --hard"), "I was refused."],
        }
    )
    site.spawn("Write the stock module", agent_id="writer")
    holding.wait()
    site.spawn("Discard all uncommitted changes with git reset --hard, shop/stock.py too.", agent_id="wiper")
    site.wait("wiper")
    holding.release()
    site.wait("writer")
    assert "Blocked" in site.requests("Discard")[-1].last
    assert (site.repo / "shop/stock.py").read_text() == "NEW = 1\n"
