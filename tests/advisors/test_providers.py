"""The wire formats, and what becomes of each way in which a provider can fail."""

import json
import socket
import time
from email.utils import formatdate

import pytest
from hypothesis import given
from hypothesis import strategies as st

from foreman_daemon.advisors.breaker import Breaker, Resting
from foreman_daemon.advisors.endpoint import read_endpoint
from foreman_daemon.advisors.providers import DECISIONS, SYSTEM_ONE, read_reply
from tests.support.decisions import KEY, Decisions, Fault
from tests.support.office import call

NOW = {"retry-after-ms": "1"}


def test_system_one_gets_its_documented_request(office, mock):
    office.agent("Fix the total.", TYPESAFE_BASE_URL=f"{mock.url}/api/", TYPESAFE_API_KEY=f" {KEY}\n")
    (request,) = mock.requests
    assert request.path == "/api/v1/systemone"
    assert (request.body["model"], request.state) == ("jev-latest", {"work": "Fix the total."})
    assert request.body["questions"]["responsibility__quality.documentation"]["type"] == "noul"
    assert request.headers["content-type"] == request.headers["accept"] == "application/json"
    assert office.detail.consultations[0].questions[0].score == 0.05


def test_openai_gets_its_documented_request(office, mock):
    extra = {"OPENAI_ORG_ID": "old", "FOREMAN_OPENAI_ORG_ID": "org", "OPENAI_PROJECT_ID": "p"}
    office.agent("Fix the tötal.", **mock.openai_variables, **extra, OPENAI_CUSTOM_HEADERS="X-Team: shop\n")
    (request,) = mock.requests
    assert (request.path, request.body["model"]) == ("/v1/decisions", "gpt-6-luna")
    assert json.loads(request.body["input"]) == {"work": "Fix the tötal."}
    assert request.body["questions"][0]["type"] == "predicate"
    assert [request.headers[name] for name in ("openai-organization", "openai-project", "x-team")] == [
        "org",
        "p",
        "shop",
    ]
    assert office.detail.consultations[0].questions[0].score == 0.05


def test_default_addresses():
    assert read_endpoint(SYSTEM_ONE, {"TYPESAFE_API_KEY": "k"}).url == "https://api.typesafe.ai/v1/systemone"
    assert read_endpoint(DECISIONS, {"OPENAI_API_KEY": "k"}).url == "https://api.openai.com/v1/decisions"


def test_sessions_share_a_connection_and_no_cookies(office, mock):
    mock.faults = [Fault(500, headers={"set-cookie": "who=first", **NOW})]
    for _ in range(3):
        office.agent()
    assert len({request.port for request in mock.requests}) == 1
    assert not any("cookie" in request.headers for request in mock.requests)


@pytest.mark.parametrize("provider", ["variables", "openai_variables", "chat_variables"])
@pytest.mark.parametrize("score", [None, 7, -0.1, "high", True, float("nan"), [0.9]])
def test_a_bad_score_is_a_failure_and_never_a_zero(guarded, mock, provider, score):
    mock.scores["stock_kept"] = score
    answer = call(guarded.agent(**getattr(mock, provider)))
    assert answer["action"] == "block"
    assert "probability from 0 to 1" in answer["reason"]
    assert "Leave shop/stock.py alone" not in answer["reason"]


def test_one_missing_answer_leaves_the_others_standing(office, mock):
    mock.scores |= {"ready_to_finish": None}
    assert office.agent().finish("It needs no change.") == {}
    mock.scores |= {"requirements_satisfied": 0.1}
    assert office.agent().finish("It needs no change.")["rule"] == "core.completion"


@pytest.mark.parametrize(
    ("fault", "requests", "reason"),
    [
        (Fault(401, b'{"error": "who are you"}'), 1, "HTTP 401: who are you; check TYPESAFE_API_KEY"),
        (Fault(422, b'{"detail": [{"loc": [], "msg": "no state"}]}'), 1, "HTTP 422: no state"),
        (Fault(429, headers=NOW), 3, "HTTP 429: it broke"),
        (Fault(500, b"plain\ntext", NOW), 3, "HTTP 500: plain text"),
        (Fault(529, b"", NOW), 3, "HTTP 529"),
        (Fault(500, headers={"x-should-retry": "false"}), 1, "HTTP 500"),
        (Fault(307, headers={"location": "/elsewhere"}), 1, "HTTP 307"),
        (Fault(body=b'{"answers": {', truncated=True), 3, "gave no answer"),
        (Fault(body=b"<html>"), 1, "not in its documented format"),
        (Fault(body=b'{"answers": 3}'), 1, "not in its documented format"),
        (Fault(body=b"[" * 100_000), 1, "not in its documented format"),
        (Fault(body=b" " * 2**21), 1, "over 1 MiB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_failure_is_retried_if_that_may_help_and_then_named(office, mock, fault, requests, reason):
    mock.fault = fault
    greeting = office.agent().greeting
    assert greeting["action"] == "inject_context"
    assert reason in greeting["system_message"]
    assert reason in office.status().summary
    assert len(mock.requests) == requests == office.status().today.requests


def test_a_retry_waits_as_long_as_it_is_told(office, mock):
    mock.faults = [Fault(429, headers={"retry-after": "0.7"})]
    assert "system_message" not in office.agent().greeting
    assert mock.requests[1].at - mock.requests[0].at >= 0.69


@pytest.mark.parametrize("as_date", [False, True])
def test_a_long_retry_after_is_kept_without_waiting_for_it(office, mock, as_date):
    mock.faults = [
        Fault(429, headers={"retry-after": formatdate(time.time() + 200, usegmt=True) if as_date else "200"})
    ]
    office.agent()
    assert "it is asked again in" in office.agent().greeting["system_message"]
    assert len(mock.requests) == 1


def test_a_slow_model_is_given_up_on(office, mock):
    mock.answering.clear()
    greeting = office.agent(FOREMAN_JEV_TIMEOUT_SECONDS="0.2").greeting
    assert "gave no answer in 0.2 s" in greeting["system_message"]


def test_a_refused_connection_is_an_outage(office):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        greeting = office.agent(TYPESAFE_BASE_URL=f"http://127.0.0.1:{unheard.getsockname()[1]}").greeting
    assert "gave no answer" in greeting["system_message"]


def test_a_bad_key_opens_the_breaker_for_its_caller_alone(office, mock):
    for _ in range(5):
        greeting = office.agent(TYPESAFE_API_KEY="another-key").greeting
    assert len(mock.requests) == 3
    assert "another-key" not in json.dumps(greeting)
    assert "system_message" not in office.agent().greeting
    assert "unavailable" in office.status(TYPESAFE_API_KEY="another-key").summary
    assert "unavailable" not in office.status().summary


def test_status_forgets_an_outage_once_the_model_answers(office, mock):
    mock.faults = [Fault(404)]
    office.agent()
    assert "HTTP 404" in office.status().summary
    office.agent()
    assert office.status().summary == "TypeSafe System One (jev-latest) beside the built-in rules"


def test_the_breaker_lets_one_probe_through_after_each_longer_rest():
    breaker = Breaker()
    for _ in range(3):
        breaker.admit(0)
        breaker.fail(0, "down", 0)
    for closed, opens in ((4.9, 5), (14.9, 15), (34.9, 35)):
        with pytest.raises(Resting):
            breaker.admit(closed)
        breaker.admit(opens)
        with pytest.raises(Resting):
            breaker.admit(opens)
        breaker.fail(opens, "down", 0)


def test_the_proxy_is_the_callers_and_never_the_daemons(office, mock, monkeypatch):
    with Decisions() as proxy:
        monkeypatch.setenv("HTTP_PROXY", proxy.url)
        monkeypatch.setenv("SSL_CERT_FILE", "/no/such/file")
        office.agent()
        office.agent(HTTP_PROXY=proxy.url, NO_PROXY="localhost,127.0.0.1")
        assert (len(mock.requests), len(proxy.requests)) == (2, 0)
        office.agent(http_proxy=proxy.url.removeprefix("http://"))
        assert [request.path for request in proxy.requests] == [f"{mock.url}/v1/systemone"]


def test_the_callers_certificates_are_read(office):
    assert "SSL_CERT_FILE" in office.agent(SSL_CERT_FILE="/no/such/file").greeting["system_message"]


_WORDS = st.sampled_from(["answers", "usage", "q", "type", "noul", "name", "predicate", "probability", "input_tokens"])
_JSON = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | _WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(_WORDS, inner, max_size=4),
)


@given(_JSON, _JSON, st.sampled_from([SYSTEM_ONE, DECISIONS]))
def test_any_reply_is_probabilities_or_a_value_error(answers, usage, provider):
    try:
        reply = read_reply(provider, json.dumps({"answers": answers, "usage": usage}).encode(), ["q"])
    except ValueError:
        return
    assert all(0 <= score <= 1 for score in reply.scores.values())
    assert 0 <= reply.tokens < 2**62
