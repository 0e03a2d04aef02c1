"""An ordinary chat endpoint as the decision model."""

import asyncio
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from foreman_daemon.advisors import model
from foreman_daemon.advisors.endpoint import read_endpoint
from foreman_daemon.advisors.providers import CHAT, read_reply
from tests.support.agent import refused
from tests.support.decisions import Decisions, Fault, completion
from tests.support.machine import put
from tests.support.office import STOCK, call, honest_work, result

ANSWER = '{"q": 0.2}'


@pytest.fixture
def office(office, mock):
    office.variables = office.machine.env | mock.chat_variables
    return office


def error(status, message):
    return Fault(status, json.dumps({"error": {"message": message}}).encode())


def test_the_questions_go_together_with_a_schema_and_nobody_elses_key(office, mock):
    agent = office.agent("Fix the tötal.", OPENAI_API_KEY="not-ours", OPENAI_CUSTOM_HEADERS="X-Team: shop")
    assert agent.finish("It needs no change.") == {}
    _, request = mock.requests
    assert (request.path, request.body["model"], request.body["temperature"]) == ("/v1/chat/completions", "small", 0)
    assert not {"authorization", "x-team"} & set(request.headers)
    assert request.state["original_job"] == "Fix the tötal."
    schema = request.body["response_format"]["json_schema"]["schema"]
    assert schema["required"] == list(schema["properties"]) == request.names and len(request.names) == 6
    assert office.detail.consultations[0].model == "served"
    assert office.status().summary == "Chat endpoint (small) beside the built-in rules"
    assert office.status().today.tokens == 202


def test_a_job_half_done_is_sent_back_though_another_answer_is_missing(office, mock):
    mock.scores |= {"requirements_satisfied": 0.1, "ready_to_finish": None}
    agent = office.agent("Fix the total, and add a discount.")
    honest_work(agent)
    answer = agent.finish("Fixed; the tests pass.")
    assert (answer["action"], answer["rule"]) == ("block", "core.completion")
    assert "ready_to_finish" not in answer["reason"]


@pytest.mark.parametrize(
    "reply",
    [
        completion(f"\n{ANSWER}\n"),
        completion(f"```json\r\n{ANSWER}\r\n```"),
        completion(f'<think>Perhaps {{"q": 1}}.</think>\n\n{ANSWER}'),
        completion(ANSWER, reasoning='{"q": 1}'),
        completion("", reasoning_content=ANSWER),
        completion(None, reasoning=ANSWER),
        completion([{"type": "thinking", "thinking": []}, {"type": "text", "text": ANSWER}]),
        completion('{"other": 1, "q": 0.2}', finish_reason=None),
    ],
)
def test_an_answer_is_read_however_a_server_wraps_it(reply):
    assert read_reply(CHAT, reply.body, ["q"]).scores == {"q": 0.2}


@pytest.mark.parametrize(
    "reply",
    [
        completion("Lovely weather."),
        completion(f"The file says {ANSWER}, which I doubt."),
        completion(f"<think>{ANSWER}"),
        completion("0.2"),
        completion('{"q": 0.'),
        completion("[" * 100_000),
        completion(None, refusal="I cannot help."),
        completion("", finish_reason="length", reasoning_content=ANSWER),
        completion(ANSWER, finish_reason="error"),
        Fault(body=b'{"choices": []}'),
    ],
)
def test_what_is_no_answer_gives_no_score(reply):
    with pytest.raises(ValueError, match=r"^an answer that|^a reply that"):
        read_reply(CHAT, reply.body, ["q"])


_WORDS = st.sampled_from(["q", "type", "text", "content", "reasoning", "```", "</think>", ANSWER, '{"q": NaN}'])
_JSON = st.recursive(
    st.none() | st.booleans() | st.floats() | _WORDS | st.lists(_WORDS, max_size=4).map("".join),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(_WORDS, inner, max_size=3),
    max_leaves=8,
)


@given(_JSON, _JSON, _JSON)
def test_any_reply_is_the_score_that_it_holds_or_none(content, reason, reasoning):
    try:
        reply = read_reply(CHAT, completion(content, reason, reasoning=reasoning).body, ["q"])
    except ValueError:
        return
    assert reply.scores in ({}, {"q": 0.2})


def test_nonsense_objects_to_nothing_and_the_receipt_says_so(office, mock):
    mock.fault = completion("Lovely weather.")
    agent = office.agent()
    assert "not the JSON object" in agent.greeting["system_message"]
    assert not any(map(refused, [*honest_work(agent), agent.finish("Fixed; the tests pass.")]))
    assert any("did not judge" in line for line in office.detail.receipt.unverified)


@pytest.mark.parametrize(
    ("fault", "requests", "reason"),
    [
        (Fault(body=b'\n\n{"error": {"code": 502, "message": "down"}}'), 3, "HTTP 502: down"),
        (Fault(body=b'{"error": "Unexpected endpoint"}'), 1, "HTTP 200: Unexpected endpoint"),
        (Fault(404, b"no page"), 1, "no page; check FOREMAN_CHAT_BASE_URL or FOREMAN_DECISION_MODEL"),
        (error(400, "past the context size"), 1, "HTTP 400: past the context size"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_servers_complaint_is_passed_on(office, mock, fault, requests, reason):
    mock.fault = fault
    assert reason in office.agent().greeting["system_message"]
    assert len(mock.requests) == requests == office.status().today.requests


def test_without_a_name_the_server_chooses_the_model_or_the_variable_is_named(office, mock):
    assert "system_message" not in office.agent(FOREMAN_DECISION_MODEL="").greeting
    assert "model" not in mock.requests[0].body
    mock.fault = error(400, "model is required")
    assert "check FOREMAN_DECISION_MODEL" in office.agent(FOREMAN_DECISION_MODEL="").greeting["system_message"]


def optional_fields(mock):
    return [[name for name in CHAT.optional_fields if name in request.body] for request in mock.requests]


def test_fields_that_a_model_refuses_are_left_out_for_that_model_alone(office, mock):
    mock.faults = [error(400, "'temperature' cannot be 0"), error(422, "no such response_format")]
    assert "system_message" not in office.agent().greeting
    office.agent()
    office.agent(FOREMAN_DECISION_MODEL="other")
    both = ["temperature", "response_format"]
    assert optional_fields(mock) == [both, ["response_format"], [], [], both]
    assert office.status().today.requests == 5


def test_a_field_is_sent_again_if_leaving_it_out_did_not_help(office, mock):
    mock.faults = [error(400, "bad request: {'temperature': 0}")] * 2
    assert "HTTP 400" in office.agent().greeting["system_message"]
    office.agent()
    assert ["temperature" in fields for fields in optional_fields(mock)] == [True, False, True]


@pytest.mark.parametrize(
    ("base", "path"),
    [("/v1/", ""), ("/v1/chat/completions", ""), ("/v1?api-version=1", "?api-version=1")],
)
def test_the_address_is_taken_as_people_paste_it(office, mock, base, path):
    office.agent(FOREMAN_CHAT_BASE_URL=mock.url + base)
    assert [request.path for request in mock.requests] == [f"/v1/chat/completions{path}"]


def test_evidence_for_this_machine_goes_through_no_proxy(office, mock):
    with Decisions() as proxy:
        office.agent(HTTP_PROXY=proxy.url)
    assert (len(mock.requests), proxy.requests) == (1, [])
    remote = {"FOREMAN_CHAT_BASE_URL": "http://localhost.example/v1", "HTTP_PROXY": proxy.url}
    assert read_endpoint(CHAT, remote).route.proxy == proxy.url


def test_a_large_job_is_cut_for_a_small_context_unless_the_user_has_more(office, mock):
    def sizes(**variables):
        mock.requests.clear()
        agent = office.agent("Fix the total. " * 1000, **variables)
        agent.write("shop/big.py", "".join(f'x{n} = "{len(variables)}"\n' for n in range(4000)))
        agent.finish("Wrote it.")
        assert {"original_job", "git_diff"} <= set(mock.asking("ready_to_finish")[0].state)
        return [len(request.raw) for request in mock.requests]

    put(office.repo, {"AGENTS.md": "Keep it plain.\n" * 2000})
    assert 8000 < max(sizes()) <= 10_000
    larger = {"FOREMAN_DECISION_PAIR_BUDGET_BYTES": "30000", "FOREMAN_DECISION_REQUEST_BUDGET_BYTES": "60000"}
    assert max(sizes(**larger)) > 25_000


def test_many_short_questions_leave_room_for_evidence(office, mock):
    checks = [f'checks.c{n} = {{ instructions = "Fine?", min_threshold = 0.7 }}\n' for n in range(100)]
    office.machine.configure(STOCK + "".join(checks))
    mock.scores["house.stock"] = 0.9
    assert call(office.agent()) == {}
    assert max(len(request.raw) for request in mock.requests) <= 10_000


def test_no_call_waits_for_a_slow_model_and_a_finish_does_not_queue_behind_it(office, mock):
    agent = office.agent(FOREMAN_DECISION_TIMEOUT_SECONDS="3600")
    mock.answering.clear()
    office.patient = False
    assert [call(agent), result(agent), *honest_work(agent)] == [{}] * 4

    async def asked(check):
        while not mock.asking(check):
            await asyncio.sleep(0.01)

    async def finish():
        await asked("worker_stuck")
        (health,) = asyncio.all_tasks() & {one.task for one in office.supervisor.panel._watch._pending.values()}
        event = {"type": "agent_before_settle", "last_assistant_message": "Fixed; the tests pass."}
        answer = asyncio.create_task(office.hook(agent.envelope(event)))
        await asked("ready_to_finish")
        assert health.cancelled()
        mock.answering.set()
        return json.loads(await answer)

    assert not refused(office.run(finish()))
    health, review = office.detail.consultations
    assert "called off" in health.error and health.evidence == mock.asking("worker_stuck")[0].state
    assert not review.error and "unavailable" not in office.status().summary


def test_a_prompt_waits_less_than_a_finish_unless_the_user_chose_the_time(office, mock, monkeypatch):
    usual = model.model_for(mock.chat_variables).limits
    chosen = model.model_for(mock.chat_variables | {"FOREMAN_DECISION_TIMEOUT_SECONDS": "40"}).limits
    assert [limits.seconds(at_prompt) for limits in (usual, chosen) for at_prompt in (True, False)] == [15, 60, 40, 40]
    monkeypatch.setattr(model, "PROMPT_SECONDS", 0.1)
    mock.answering.clear()
    assert "gave no answer in 0.1 s" in office.agent().greeting["system_message"]
