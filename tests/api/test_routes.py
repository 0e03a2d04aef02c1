import time
from urllib.parse import quote

import pytest

from foreman_daemon.core.record import Receipt
from foreman_daemon.core.session import Phase, Turn
from tests.cli.seeding import History
from tests.support.agent import Agent
from tests.support.machine import Machine

ODD_ID = "store/a b?c=%41#é\n/7"


@pytest.fixture(scope="module")
def api():
    with Machine() as machine:
        with History(machine.layout) as history:
            receipt = Receipt(outcome="verified", verified=["3 tests passed."])
            one = history.session("s1", age=5, work=Turn(phase=Phase.DONE, receipt=receipt))
            ten = history.session("s10", age=4)
            twin = history.session("s10", client="codex", age=3)
            history.session(ODD_ID, age=2)
            gone = history.session("gone", expires_at=time.time() - 1)
            for number in range(150):
                history.session(f"old-{number}", age=1000 + number)
            history.decision(one, "old", age=7200)
            history.decision(one, "blocked", action="block", rules=["first", "repeated-call"], seen="It was bad.")
            history.decision(one, "routed", kind="prompt", action="inject_context", rules=["routing"])
            history.decision(ten, "withheld", rules=["first"], withheld="block")
            history.decision(ten, "fine", kind="result", exit_code=0)
            history.decision(twin, "failed", kind="result", exit_code=2)
            history.decision(gone, "expired", action="block", rules=["first"])
        yield machine.api()


def test_status_has_the_latest_hundred_sessions_and_the_total(api):
    status = api.get("/v1/status")
    assert [each["session_id"] for each in status["sessions"][:5]] == [ODD_ID, "s10", "s10", "s1", "old-0"]
    assert (len(status["sessions"]), status["sessions_total"]) == (100, 154)
    assert (status["running"], status["socket"], status["mode"], status["problems"]) == (True, api.path, "enforce", [])


def test_pages_of_sessions_hold_each_once(api):
    seen, offset = [], 0
    while offset is not None:
        page = api.get(f"/v1/sessions?limit=77&offset={offset}")
        seen += [(each["client"], each["session_id"]) for each in page["sessions"]]
        offset = page["next"]
    assert len(seen) == len(set(seen)) == 154


def test_a_session_has_its_receipt_and_last_objection_and_routing_is_no_objection(api):
    session = api.get("/v1/sessions/s1")
    assert (session["phase"], session["job"], session["receipt"]["verified"]) == (
        "done",
        "Fix it.",
        ["3 tests passed."],
    )
    assert session["last_objection"].items() >= {"id": "2", "rule": "first", "seen": "It was bad."}.items()


@pytest.mark.parametrize("safe", ["", "/"])
def test_a_session_id_may_hold_any_character(api, safe):
    assert api.get(f"/v1/sessions/{quote(ODD_ID, safe=safe)}")["session_id"] == ODD_ID


def test_a_shared_id_needs_the_client(api):
    status, answer = api.ask("GET", "/v1/sessions/s10")
    assert status == 409 and "?client=" in answer["detail"]
    assert api.get("/v1/sessions/s10?client=codex")["client"] == "codex"


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ("", "failed fine withheld routed blocked old"),
        ("session=s1", "routed blocked old"),
        ("session=s", "failed fine withheld routed blocked old"),
        ("session=s10&client=pi", "fine withheld"),
        ("session=%25", ""),
        ("rule=first", "withheld blocked"),
        ("rule=repeated-call", "blocked"),
        ("rule=%27%20OR%201=1--", ""),
        ("action=block", "withheld blocked"),
        ("objections=true", "withheld blocked"),
        ("brief=true&session=s10", "failed withheld"),
        ("session=s1&since={hour_ago}", "routed blocked"),
        ("until={hour_ago}", "old"),
    ],
)
def test_filters(api, filters, expected):
    page = api.get(f"/v1/decisions?{filters.format(hour_ago=time.time() - 3600)}")
    assert [each["summary"] for each in page["decisions"]] == expected.split()


def test_pages_of_decisions(api):
    first = api.get("/v1/decisions?limit=3")
    second = api.get(f"/v1/decisions?limit=3&before={first['next']}")
    assert [each["id"] for each in first["decisions"] + second["decisions"]] == list("654321")
    assert second["next"] is None


def test_a_decision_comes_with_the_text_of_its_built_in_rules(api):
    rules = api.get("/v1/decisions/2")["rules"]
    assert list(rules) == ["repeated-call"] and rules["repeated-call"]["why"]


@pytest.mark.parametrize(
    ("route", "status", "cause"),
    [
        ("/v1/sessions/gone", 404, "expired"),
        ("/v1/sessions/s", 404, "no session"),
        ("/v1/decisions/7", 404, "no decision 7"),
        ("/v1/decisions/seven", 422, "decision_id"),
        (f"/v1/decisions/{2**64}", 422, "decision_id"),
        ("/v1/decisions?limit=0", 422, "limit"),
        ("/v1/decisions?action=maybe", 422, "action"),
        ("/v1/events?since=then", 422, "since"),
    ],
)
def test_a_bad_request_names_its_cause(api, route, status, cause):
    answered, fault = api.ask("GET", route)
    assert answered == status and cause in fault["detail"]


def test_openapi_describes_the_routes(api):
    paths = api.get("/openapi.json")["paths"]
    assert {"/v1/status", "/v1/sessions/{session_id}", "/v1/decisions/{decision_id}", "/v1/events"} <= set(paths)


def test_the_id_in_a_hook_s_answer_finds_the_decision(shared):
    api = shared.api()
    agent = Agent(api.hook, shared.repo())
    agent.prompt("Build it.")
    answer = next(filter(None, (agent.bash("make biuld", "No rule to make target", 2) for _ in range(20))))
    decision = api.get(f"/v1/decisions/{answer['decision_id']}")
    assert decision.items() >= {"id": answer["decision_id"], "reason": answer["reason"], "objection": True}.items()
    assert api.get(f"/v1/sessions/{agent.id}")["last_objection"]["id"] == answer["decision_id"]
