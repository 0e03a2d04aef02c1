"""Bad input is refused with its cause, before any child starts."""

import pytest

GOOD = {"task": "Fine."}


@pytest.mark.parametrize(
    ("route", "body", "cause"),
    [
        ("/jobs", {**GOOD, "tasks": [GOOD]}, "either `task` or `tasks`"),
        ("/jobs", {"tasks": []}, "at least one item"),
        ("/jobs", {"tasks": [GOOD, {"task": " "}]}, "tasks[1]: task: it is required"),
        ("/jobs", {"tasks": [GOOD, {**GOOD, "schema": {"type": "objct"}}]}, 'tasks[1]: schema: type: "objct"'),
        ("/jobs", {**GOOD, "agent": "wroker"}, "there is no agent 'wroker'; there are"),
        ("/jobs", {**GOOD, "thinking": "hard"}, "'hard' is not a level"),
        ("/jobs", {**GOOD, "run_mode": "together"}, "run_mode"),
        ("/jobs", {**GOOD, "tools": "read,*"}, "'*' is not the name of a tool"),
        ("/jobs", {**GOOD, "model": "--help"}, "is not the name of a model"),
        ("/jobs", {"task": "x" * (2**20 + 1)}, "at most 1048576"),
        ("/jobs", {**GOOD, "parent": {"cwd": "/no/such/folder"}}, "is not a directory"),
        ("", {**GOOD, "agent_id": "a.b"}, "letters, digits, _ and -"),
        ("", {**GOOD, "agent_id": "a" * 65}, "1 to 64"),
        ("", {**GOOD, "agent_id": "root"}, "reserved"),
        ("", {**GOOD, "thinking_level": "hard"}, "'hard' is not a level"),
        ("", {**GOOD, "tools": "readonly"}, "'readonly' is not none, read, modify or a list"),
        ("", {**GOOD, "tools": ["+bash"]}, "is not the name of a tool"),
        ("", {**GOOD, "model": "\ud800"}, "model"),
        ("", {}, "task: Field required"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_a_bad_call_starts_nothing(site, route, body, cause):
    status, refusal = site.ask("POST", route, {"parent": {"cwd": str(site.repo)}, **body})
    assert status == 422 and cause in refusal["detail"]
    assert site.must("GET", "")["agents"] == []


def test_an_id_is_used_once_and_only_by_its_own_session(site):
    again = {"parent": {"cwd": str(site.repo)}, **GOOD, "agent_id": "a"}
    site.spawn("Half an emoji: \ud83d", agent_id="a")
    assert site.ask("POST", "", again) == (409, {"detail": "the agent 'a' already exists; choose another id"})
    assert site.ask("POST", "/a/wait", {"turn_id": "other"}) == (404, {"detail": "'a' has no turn 'other'"})
    assert site.machine.api().ask("DELETE", "/v1/agents/a?session_id=another")[0] == 404
    assert site.must("DELETE", "/a")["deleted_agent_ids"] == ["a"]
    assert site.processes() == []
    for request in [("POST", "", again), ("POST", "/a/wait", {}), ("POST", "/a/cancel"), ("DELETE", "/a")]:
        status, refusal = site.ask(*request)
        assert status == 409 and "was deleted" in refusal["detail"]
