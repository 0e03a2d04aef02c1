"""Limits, stops and crashes: no process is left, and each turn says what happened."""

import json
import os

from tests.crew.site import LINGER, answer, details
from tests.support.model import call
from tests.support.waiting import until

TOKEN = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"


def test_stop_and_a_crash_leave_no_process_and_keep_every_result(own_site):
    site = own_site
    site.script({"Report": [f"The key is {TOKEN}."], "Linger": [LINGER, LINGER]})
    site.spawn(f"Report {TOKEN}", agent_id="done")
    assert site.wait("done")["output"] == f"The key is {TOKEN}."
    site.spawn("Linger", agent_id="a")
    site.linger()
    site.machine.out("foremand", "stop")
    assert site.processes() == []
    status = site.machine.status()
    assert not status["running"]
    assert [(line["agent_id"], line["state"], line["tokens"]) for line in status["agents"]] == [
        ("done", "completed", 110),
        ("a", "interrupted", 110),
    ]
    assert not any(TOKEN.encode() in file.read_bytes() for file in site.machine.data.glob("foremand.db*"))
    assert site.wait("done")["output"].startswith("The key is ")
    assert "daemon stopped" in site.wait("a")["error"]

    assert site.must("POST", "/a/messages", {"message": "Once more."})["disposition"] == "started-turn"
    site.linger()
    site.kill_daemon()
    until(lambda: not {"pi", "node", "MainThread", "bash"} & set(site.processes()))
    [result] = site.must("POST", "/inbox")["messages"]
    assert site.processes() == []
    assert result["details"]["status"] == "interrupted" and "daemon died" in result["content"]


def test_the_queue_does_not_deadlock_and_the_limits_hold(own_site):
    site = own_site
    site.machine.configure("[crew]\nmax_concurrent = 1\nmax_children = 4\nmax_turns = 1\n")
    site.script({"Lead": [call("jack", task="Dig"), "Led."], "Dig": [answer()], "Follow": ["Followed."]})
    site.spawn("Lead", agent_id="lead", delegation="fanout")
    site.spawn("Follow", agent_id="second")
    assert site.wait("second")["output"] == "Followed."
    assert [request.texts("user")[0] for request in site.model.requests] == ["Lead", "Dig", "Lead", "Follow"]
    lines = [(line["depth"], line["tokens"]) for line in site.machine.status()["agents"]]
    assert lines == [(1, 330), (2, 110), (1, 110)]
    assert "max_turns" in site.must("POST", "/lead/messages", {"message": "More."})["error"]
    status, refusal = site.ask("POST", "/jobs", {"parent": {"cwd": "/"}, "tasks": [{"task": "a"}, {"task": "b"}]})
    assert status == 409 and "max_children" in refusal["detail"]

    site.machine.configure("[crew]\ntimeout_seconds = 6\n")
    site.script({"Linger": [LINGER]})
    done = site.run("Linger", "--json")
    assert done.returncode == 4 and "timeout_seconds" in json.loads(done.stdout)["error"]
    assert site.processes() == []

    transcript = site.must("GET", "", query="agent_id=lead")["agent"]["session_file"]
    site.machine.configure("[crew]\nretention_days = 1e-9\n")
    site.machine.out("foremand", "stop")
    until(lambda: site.must("GET", "")["agents"] == [] and not os.path.exists(transcript))


def test_a_parent_outlives_a_crash_in_a_batch_and_does_not_undo_a_stop(own_site):
    site = own_site
    batch = call("jack", tasks=[{"task": "Quick"}, {"task": "Linger"}])
    site.script({"Go": [batch, call("subagent", task="Linger"), "Started."], "Quick": [answer()], "Linger": [LINGER]})
    with site.pi.rpc(site.repo) as rpc:
        rpc.send("prompt", message="Go.")
        site.linger()
        site.kill_daemon()
        rpc.wait("agent_settled")
        quick, slow = details(rpc.events, "jack")[0]["results"]
        assert (quick["data"]["result"], slow["status"]) == ("Done.", "interrupted")
        site.linger()
        site.machine.out("foremand", "stop")
        assert not site.machine.status()["running"]
        assert rpc.ask("get_state")["data"]["isStreaming"] is False and len(site.requests("Go")) == 3
