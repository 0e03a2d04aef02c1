"""The decision model that a caller's variables ask for, with its limits."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated

from pydantic import Field, ValidationError

from foreman_daemon.advisors.endpoint import Endpoint, first_set, read_endpoint
from foreman_daemon.advisors.providers import PROVIDERS, SYSTEM_ONE, Provider
from foreman_daemon.core.responsibilities import Steering

PROVIDER_VARIABLE = "FOREMAN_DECISION_PROVIDER"
MODEL_VARIABLE = "FOREMAN_DECISION_MODEL"
# Variables that can only be meant for us, unlike OPENAI_API_KEY.
OWN_SWITCHES = tuple(provider.switches[0] for provider in PROVIDERS.values())
PROMPT_SECONDS = 15

PairBytes = Annotated[int, Field(ge=512, le=30_000)]
RequestBytes = Annotated[int, Field(ge=512, le=60_000)]


class Limits(Steering):
    """Each field is read from `FOREMAN_<FIELD>`. A pair is the evidence and the longest question."""

    decision_timeout_seconds: float = Field(default=10, gt=0, allow_inf_nan=False)
    decision_pair_budget_bytes: PairBytes = 30_000
    decision_request_budget_bytes: RequestBytes = 60_000
    decision_pair_target_bytes: PairBytes | None = None  # Unset, it depends on the purpose of the request.
    decision_request_target_bytes: RequestBytes | None = None
    untracked_evidence_file_limit: int = Field(default=3, ge=1)
    untracked_evidence_byte_limit: int = Field(default=4096, ge=100)
    max_workers: int = Field(default=3, ge=1)
    max_retries: int = Field(default=1, ge=0)

    def seconds(self, at_prompt: bool) -> float:
        """For a request with its retries. At a prompt a person is waiting, so only they can ask for a long wait."""
        chosen = "decision_timeout_seconds" in self.model_fields_set
        return min(self.decision_timeout_seconds, PROMPT_SECONDS if at_prompt and not chosen else math.inf)


class LocalLimits(Limits):
    """For a model on a laptop. A request and its answer fit in 4,096 tokens, past which Ollama cuts without a word."""

    decision_timeout_seconds: float = Field(default=60, gt=0, allow_inf_nan=False)
    decision_pair_budget_bytes: PairBytes = 8000
    decision_request_budget_bytes: RequestBytes = 10_000


@dataclass(frozen=True, slots=True)
class Model:
    provider: Provider
    name: str  # Empty leaves the choice to the server.
    endpoint: Endpoint
    limits: Limits
    problems: tuple[str, ...]


def model_for(variables: Mapping[str, str]) -> Model | None:
    """None when the embedded judge works alone."""
    provider = provider_of(variables)
    if not first_set(variables, *(provider.switches if provider else OWN_SWITCHES))[1]:
        return None
    return _read_model(tuple(variables.items()))


def provider_of(variables: Mapping[str, str]) -> Provider | None:
    return PROVIDERS.get(variables.get(PROVIDER_VARIABLE, "").strip().lower() or SYSTEM_ONE.name)


def unknown_provider(variables: Mapping[str, str]) -> str:
    *others, last = PROVIDERS
    return f"{PROVIDER_VARIABLE}: expected {', '.join(others)} or {last}, got {variables[PROVIDER_VARIABLE][:40]!r}"


@lru_cache(maxsize=32)
def _read_model(entries: tuple[tuple[str, str], ...]) -> Model:
    variables = dict(entries)
    provider = provider_of(variables)
    # A misspelt provider is an outage: evidence must not go to the other one, nor a stop responsibility lapse.
    endpoint = read_endpoint(provider, variables) if provider else Endpoint(fault=unknown_provider(variables))
    provider = provider or SYSTEM_ONE
    problems = [f"{endpoint.fault}. Until then no decision model is asked."] if endpoint.fault else []
    limits = _read_limits(LocalLimits if provider.local else Limits, variables, problems)
    if limits.max_retries == 0:
        problems.append("FOREMAN_MAX_RETRIES=0 is not honoured: a finish after a stop is judged like any other.")
    name = first_set(variables, MODEL_VARIABLE)[1] or provider.default_model
    return Model(provider, name, endpoint, limits, tuple(problems))


def _read_limits(shape: type[Limits], variables: Mapping[str, str], problems: list[str]) -> Limits:
    values = {}
    for field in shape.model_fields:
        spellings = dict.fromkeys(f"FOREMAN_{name}".upper() for name in (field, field.replace("decision_", "jev_")))
        given = {}
        for name in spellings:
            if text := variables.get(name, "").strip():
                try:
                    given[name] = getattr(shape.model_validate({field: text}), field)
                except ValidationError as error:
                    problems.append(f"{name}: {error.errors()[0]['msg']}, got {text[:40]!r}. It is ignored.")
        if len(set(given.values())) > 1:
            problems.append("{0} and {1} disagree. {0} is used; remove the other.".format(*given))
        if given:
            values[field] = next(iter(given.values()))
    return shape.model_validate(values)
