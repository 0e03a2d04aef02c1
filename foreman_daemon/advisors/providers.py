"""The providers and their wire formats: TypeSafe System One, OpenAI Decisions and chat completions."""

import json
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Any

from foreman_daemon.advisors import chat
from foreman_daemon.core.events import Json

Questions = Mapping[str, str]  # The text of each yes/no question, by name.
MOST_TOKENS = 10**9  # A count beyond this is nonsense, and would overflow a sum.


@dataclass(frozen=True, slots=True)
class Provider:
    name: str
    title: str
    default_model: str
    default_base: str
    path: str
    # Of each tuple of variables, the first that is set counts.
    key_variables: tuple[str, ...]
    base_variables: tuple[str, ...]
    header_variables: tuple[tuple[str, tuple[str, ...]], ...]
    request: Callable[[Json, Questions], Json]
    answers: Callable[[Any], Mapping[str, object]]  # From the whole reply: by name, unchecked.
    token_counts: tuple[str, ...] = ("input_tokens", "output_tokens")
    optional_fields: tuple[str, ...] = ()  # Of a request. They are left out for a server that refuses them.
    local: bool = False  # It may run on the user's own machine: with no key, slowly, and in a small context.

    @property
    def switches(self) -> tuple[str, ...]:
        """The provider is off until one of these variables is set."""
        return self.base_variables if self.local else self.key_variables

    def body(self, model: str, state: Json, questions: Questions) -> bytes:
        named = {"model": model} if model else {}
        return compact(named | self.request(state, questions)).encode(errors="replace")


@dataclass(frozen=True, slots=True)
class Reply:
    scores: dict[str, float]  # A question whose answer is missing, refused or no probability is left out.
    model: str
    tokens: int


def compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


def read_reply(provider: Provider, content: bytes, questions: Collection[str]) -> Reply:
    """Raises ValueError unless the reply has the provider's shape."""
    try:
        document = json.loads(content)
        answers = provider.answers(document)
    except chat.Unfit as error:
        raise ValueError(str(error)) from None
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise ValueError("a reply that is not in its documented format") from None
    scores = {name: score for name in questions if (score := _probability(answers.get(name))) is not None}
    usage = document["usage"] if isinstance(document.get("usage"), dict) else {}
    counts = map(usage.get, provider.token_counts)
    tokens = sum(count for count in counts if type(count) is int and 0 <= count < MOST_TOKENS)
    return Reply(scores, model if isinstance(model := document.get("model"), str) else "", tokens)


def _probability(value: object) -> float | None:
    return float(value) if isinstance(value, int | float) and not isinstance(value, bool) and 0 <= value <= 1 else None


def _system_one_request(state: Json, questions: Questions) -> Json:
    return {"state": state, "questions": {name: {"type": "noul", "instructions": q} for name, q in questions.items()}}


def _system_one_answers(document: Any) -> Mapping[str, object]:
    return {name: answer.get("noul") for name, answer in document["answers"].items() if _is(answer, "noul")}


def _decisions_request(state: Json, questions: Questions) -> Json:
    predicates = [{"type": "predicate", "name": name, "instructions": text} for name, text in questions.items()]
    return {"input": json.dumps(state, ensure_ascii=False, separators=(",", ":")), "questions": predicates}


def _decisions_answers(document: Any) -> Mapping[str, object]:
    return {one.get("name"): one.get("probability") for one in document["answers"] if _is(one, "predicate")}


def _is(answer: object, kind: str) -> bool:
    return isinstance(answer, dict) and answer.get("type") == kind


def _openai_variables(suffix: str) -> tuple[str, str]:
    return f"FOREMAN_OPENAI_{suffix}", f"OPENAI_{suffix}"


SYSTEM_ONE = Provider(
    name="jev",
    title="TypeSafe System One",
    default_model="jev-latest",
    default_base="https://api.typesafe.ai",
    path="/v1/systemone",
    key_variables=("TYPESAFE_API_KEY",),
    base_variables=("TYPESAFE_BASE_URL",),
    header_variables=(),
    request=_system_one_request,
    answers=_system_one_answers,
)
DECISIONS = Provider(
    name="openai",
    title="OpenAI Decisions",
    default_model="gpt-6-luna",
    default_base="https://api.openai.com/v1",
    path="/decisions",
    key_variables=_openai_variables("API_KEY"),
    base_variables=_openai_variables("BASE_URL"),
    header_variables=(
        ("OpenAI-Organization", _openai_variables("ORG_ID")),
        ("OpenAI-Project", _openai_variables("PROJECT_ID")),
    ),
    request=_decisions_request,
    answers=_decisions_answers,
)
CHAT = Provider(
    name="chat",
    title="Chat endpoint",
    default_model="",  # The server's own.
    default_base="",
    path="/chat/completions",
    key_variables=("FOREMAN_CHAT_API_KEY",),
    base_variables=("FOREMAN_CHAT_BASE_URL",),
    header_variables=(),
    request=chat.request,
    answers=chat.answers,
    token_counts=("prompt_tokens", "completion_tokens"),
    optional_fields=("temperature", "response_format"),
    local=True,
)
PROVIDERS = {provider.name: provider for provider in (SYSTEM_ONE, DECISIONS, CHAT)}
