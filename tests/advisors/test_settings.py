"""Mistakes in the tables and the variables, and settings that cannot be honoured."""

import pytest

from foreman_daemon.advisors.built_in import BUILT_IN
from foreman_daemon.advisors.model import model_for
from foreman_daemon.advisors.problems import problems
from foreman_daemon.config.settings_file import Mistakes, read_settings
from foreman_daemon.core.responsibilities import BUILT_IN_CHECKS
from tests.support.office import STOCK

KEYED = {"TYPESAFE_API_KEY": "k"}
CHAT = {"FOREMAN_DECISION_PROVIDER": "chat", "FOREMAN_CHAT_BASE_URL": "http://127.0.0.1:1/v1"}


def table(name, *lines):
    return "\n".join([f'[hooks.responsibilities."{name}"]', *lines, ""])


def test_the_settings_know_every_built_in_check():
    assert {name: tuple(one.checks) for name, one in BUILT_IN.items()} == BUILT_IN_CHECKS


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            table("core.completon"),
            'needs kind = "declarative"; the nearest built-in one is `core.completion`',
        ),
        (table("core.completion", 'kind = "declarative"'), '"core.completion".kind: a built-in'),
        (table("x", 'kind = "declarative"'), "x.checks: a declarative responsibility needs at least one check"),
        (STOCK.replace("house.stock", "house stock"), '"house stock": an id holds only'),
        (STOCK.replace("checks.stock_kept", 'checks."a.b"'), 'checks."a.b": the id of a check'),
        (STOCK.replace("min_threshold = 0.7,", ""), "stock_kept.min_threshold: a declarative check needs"),
        (STOCK.replace("0.7", "70"), "stock_kept.min_threshold: Input should be less than or equal to 1"),
        (STOCK.replace("0.7", "nan"), "stock_kept.min_threshold"),
        (STOCK.replace("routing_instructions", "#"), "routing_instructions: needed when always = false"),
        (STOCK.replace('"git.diff"', '"git.dif"'), "no evidence is called 'git.dif'; the nearest is `git.diff`"),
        (STOCK.replace('"git.diff"', '"command.lint"'), "add it to [[evidence.commands]]"),
        (STOCK.replace('"git.diff"', '"tests", "tests"'), "listed twice"),
        (STOCK.replace('"git.diff"', ""), "stock_kept.evidence"),
        (STOCK.replace('"stop"', '"halt"'), "failure_action"),
        (STOCK.replace("context", "contxt"), "contxt: unknown key; the nearest is `context`"),
        (STOCK + "settings.x = 1", "settings.x: unknown key; house.stock takes no settings"),
        (table("core.completion", "checks.ready.min_threshold = 1"), "nearest built-in check is `ready_to_finish`"),
        (table("core.worker-health", "settings.max_steers_per_worker = -1"), "settings.max_steers_per_worker"),
        (table("repository.instructions", 'settings.instruction_files = ["../x"]'), "instruction_files[1]: expected"),
        ("[budgets]\nrequests_per_day = -1", "budgets.requests_per_day"),
    ],
    ids=lambda value: "" if "\n" in value else value[:40],
)
def test_a_mistake_is_named_by_its_key(text, expected):
    with pytest.raises(Mistakes) as raised:
        read_settings(text.encode())
    assert expected in raised.value.args[0]


def test_a_file_as_windows_saves_it_means_the_same():
    saved = "\ufeff" + STOCK.replace("\n", "\r\n").replace('"stop"', '"Stop"')
    assert read_settings(saved.encode()) == read_settings(STOCK.encode())


@pytest.mark.parametrize(
    ("text", "variables", "expected"),
    [
        (STOCK, {}, "TYPESAFE_API_KEY is not set, so the embedded judge works alone and nothing checks house.stock"),
        ("", {"FOREMAN_DECISION_PROVIDER": "OpenAI"}, "FOREMAN_OPENAI_API_KEY is not set"),
        ("", {"FOREMAN_OPENAI_API_KEY": "k"}, "FOREMAN_OPENAI_API_KEY is not used"),
        ("", {"FOREMAN_DECISION_PROVIDER": "gpt"}, "expected jev, openai or chat, got 'gpt'"),
        ("", {"FOREMAN_DECISION_PROVIDER": "chat", "FOREMAN_CHAT_API_KEY": "k"}, "FOREMAN_CHAT_BASE_URL is not set"),
        ("", {"FOREMAN_CHAT_API_KEY": "k"}, "FOREMAN_CHAT_API_KEY is not used"),
        ("", CHAT | {"FOREMAN_DECISION_PROVIDER": ""}, "FOREMAN_CHAT_BASE_URL is not used"),
        ("", CHAT | KEYED | {"FOREMAN_DECISION_PROVIDER": ""}, "FOREMAN_CHAT_BASE_URL is not used"),
        ("", CHAT | {"FOREMAN_DECISION_PROVIDER": "ollama"}, "got 'ollama'. Until then no decision model is asked"),
        ("", CHAT | {"FOREMAN_CHAT_BASE_URL": "localhost:1/v1"}, "FOREMAN_CHAT_BASE_URL: expected an address"),
        ("", CHAT | {"FOREMAN_CHAT_API_KEY": "two words"}, "FOREMAN_CHAT_API_KEY: a key has no spaces"),
        ("", {"TYPESAFE_API_KEY": "naïve"}, "TYPESAFE_API_KEY: a key has no spaces"),
        ("", KEYED | {"ALL_PROXY": "socks5://127.0.0.1"}, "ALL_PROXY: expected an address"),
        ("", KEYED | {"FOREMAN_DECISION_TIMEOUT_SECONDS": "soon"}, "FOREMAN_DECISION_TIMEOUT_SECONDS: Input should"),
        ("", KEYED | {"FOREMAN_JEV_PAIR_BUDGET_BYTES": "99999"}, "FOREMAN_JEV_PAIR_BUDGET_BYTES: Input should"),
        ("", KEYED | {"FOREMAN_JEV_TIMEOUT_SECONDS": "1", "FOREMAN_DECISION_TIMEOUT_SECONDS": "2"}, "disagree"),
        ("", KEYED | {"FOREMAN_MAX_RETRIES": "0"}, "FOREMAN_MAX_RETRIES=0 is not honoured"),
        (STOCK.replace("always = false", ""), KEYED, "routing_instructions has no effect"),
        (table("core.completion", 'failure_action = "stop"'), KEYED, "failure_action has no effect"),
        (table("core.completion", 'checks.neat.instructions = "Neat?"'), KEYED, "neat is asked but decides nothing"),
    ],
    ids=lambda value: value[:40] if isinstance(value, str) and "\n" not in value else "",
)
def test_what_cannot_be_honoured_is_named(text, variables, expected):
    (problem,) = problems(read_settings(text.encode()), variables)
    assert expected in problem


@pytest.mark.parametrize("variables", [{}, {"OPENAI_API_KEY": "k"}, {"TYPESAFE_API_KEY": "  "}])
def test_without_a_key_of_ours_there_is_no_model_and_no_complaint(variables):
    assert model_for(variables) is None
    assert problems(read_settings(b""), variables) == []


def test_older_names_count_and_a_wrong_value_leaves_the_default():
    given = {
        "FOREMAN_JEV_TIMEOUT_SECONDS": "2.5",
        "FOREMAN_DECISION_PAIR_BUDGET_BYTES": "1",
        "FOREMAN_DECISION_MODEL": "m",
    }
    model = model_for(KEYED | given)
    assert (model.name, model.limits.decision_timeout_seconds, model.limits.decision_pair_budget_bytes) == (
        "m",
        2.5,
        30_000,
    )
