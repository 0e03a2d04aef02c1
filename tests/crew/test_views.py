"""The transcript's views."""

import json
import subprocess
from pathlib import Path

USAGE = {"totalTokens": 110, "cost": {"total": 0.5}}
AGENT = {"agent_id": "a", "latest_turn": {"status": "failed"}, "task": "Dig\x1b[31m\nin", "usage": USAGE}
JOB = {"agent_id": "job-1", "status": "completed", "outcome": "finished", "data": {"n": 1}, "attempts": 2}
PLAIN = ["Plain text."]
CASES = [
    ("jack", "call", {"tasks": [{"task": "One"}, {"task": "Two"}]}, ["jack 2 tasks, sequential", "One", "Two"]),
    ("jack", "result", {"results": [JOB]}, ["✓ job-1 finished 2 attempts", '{"n":1}']),
    (
        "jack",
        "result",
        {"results": [{"agent_id": "j", "status": "running", "activity": ["a", "b"]}]},
        ["● j running", "b"],
    ),
    ("subagent", "call", {"task": "1\n2\n3\n4\n5\n6"}, ["subagent", "1", "2", "3", "4", "… 2 more lines"]),
    ("subagent", "result", {"agent_id": "a", "turn_id": "t", "status": "running"}, ["● a running t"]),
    ("agent_message", "call", {"agent_id": "a", "message": "Hi", "behavior": "steer"}, ["message to a · steer", "Hi"]),
    ("agent_message", "result", {"agent_id": "a", "disposition": "queued"}, ["○ a queued"]),
    ("agent_message", "result", {"agent_id": "a", "delivered": True}, ["○ a delivered"]),
    ("agent_message", "result", {"agent_id": "a", "delivered": False, "error": "Gone"}, ["✗ a failed", "Gone"]),
    ("agent_message", "result", {"agent_id": "a", "delivered": "true"}, PLAIN),
    ("subagent_wait", "call", {"agent_id": "a", "timeout_ms": 5}, ["wait a · 5 ms"]),
    ("subagent_wait", "result", {"event": "message", "agent_id": "a", "message": "Hi"}, ["○ a message", "Hi"]),
    ("subagent_wait", "result", {"event": "timeout", "agent_id": "a"}, ["● a running the wait timed out"]),
    ("subagent_wait", "result", {"agent_id": "a", "status": "completed", "output": "Ok"}, ["✓ a completed", "Ok"]),
    ("subagent_wait", "result", {"agent_id": "a", "status": "completed", "elapsed_ms": "5"}, PLAIN),
    (
        "subagent_status",
        "result",
        {"agents": [AGENT, {}]},
        ["✗ a failed 110 tokens · $0.5000 · Dig in", "○ agent unknown"],
    ),
    ("subagent_status", "result", {"agent": {"state": "idle", "model": "p/m"}}, ["○ agent idle", "p/m"]),
    (
        "subagent_cancel",
        "result",
        {"agent_id": "a", "affected_agent_ids": ["a", "a.b"], "cancelled_turn_ids": ["t"]},
        ["○ a cancelled turns ended: 1 · a, a.b"],
    ),
    (
        "subagent_delete",
        "result",
        {"agent_id": "a", "deleted_agent_ids": ["a"], "failures": [{"agent_id": "a", "error": "Locked"}]},
        ["○ a deleted a", "a: Locked"],
    ),
    ("minimal-subagents.result", "message", {"source_agent_id": "a", "status": "failed"}, ["✗ a failed", *PLAIN]),
    ("minimal-subagents.message", "message", {"agent_id": "a", "turn_id": "t"}, ["○ a message", *PLAIN]),
]


def drawn(entries):
    """For each, its lines when folded and when expanded."""
    command = ["node", Path(__file__).with_name("draw.mjs")]
    return json.loads(subprocess.check_output(command, input=json.dumps(entries), text=True))


def test_each_shape_has_its_view_and_so_has_each_older_one():
    assert [folded for folded, _ in drawn([case[:3] for case in CASES])] == [case[3] for case in CASES]


def test_an_entry_that_does_not_fit_is_plain_text():
    odd = [None, 3, "text", [], {"agent_id": 1, "agents": 2, "results": [None]}]
    entries = [(name, kind, entry) for name, kind in {case[:2] for case in CASES} if kind != "call" for entry in odd]
    assert drawn(entries) == [[PLAIN, PLAIN]] * len(entries)
    assert drawn([("subagent", "call", {"task": 3})])[0][0] == ['subagent {"task":3}']
