"""Gets a reply from a provider: within the budget, the time limit and the retries, and past the circuit breaker."""

import asyncio
import json
import time
from collections.abc import Collection

import httpx
from tenacity import AsyncRetrying, RetryCallState, retry_if_exception, stop_after_attempt, stop_before_delay
from tenacity.wait import wait_random_exponential

from foreman_daemon.advisors.breaker import Breaker
from foreman_daemon.advisors.endpoint import Endpoint, Route
from foreman_daemon.advisors.inquiry import ROUTING, Inquiry
from foreman_daemon.advisors.model import MODEL_VARIABLE, Model
from foreman_daemon.advisors.providers import Reply, compact, read_reply
from foreman_daemon.advisors.transport import BAD_REQUEST, RequestFailed, open_pool, post
from foreman_daemon.core.errors import Unavailable
from foreman_daemon.core.text import excerpt
from foreman_daemon.store import budgets
from foreman_daemon.store.database import Database

ATTEMPTS = 3
_BACKOFF = wait_random_exponential(multiplier=0.25, min=0.1, max=2)


class Service:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._pools: dict[Route, httpx.AsyncClient] = {}
        self._opening = asyncio.Lock()
        self._breakers: dict[Endpoint, Breaker] = {}  # The key is part of an endpoint: a bad one shuts out no other.
        self._refused: dict[tuple[Endpoint, str], set[str]] = {}  # The optional fields that a model does not take.

    async def ask(self, inquiry: Inquiry, body: bytes, questions: Collection[str]) -> Reply:
        """Raises `Unavailable` with the reason."""
        model = inquiry.model
        endpoint = model.endpoint
        if breaker := self._breakers.get(endpoint):
            breaker.admit(time.monotonic())
        try:
            reply, payer = await self._attempts(inquiry, body, questions)
        except RequestFailed as failure:
            error = _explained(model, failure)
            if failure.lasting:
                self._breakers.setdefault(endpoint, Breaker()).fail(time.monotonic(), error, failure.retry_after)
            await budgets.note_outage(self._database, endpoint.id, budgets.Outage(error, time.time()))
            raise Unavailable(error) from None
        self._breakers.pop(endpoint, None)
        await budgets.note_answer(self._database, payer, endpoint.id, reply.tokens)
        return reply

    async def pool(self, route: Route) -> httpx.AsyncClient:
        async with self._opening:
            if route not in self._pools:
                self._pools[route] = await asyncio.to_thread(open_pool, route)
        return self._pools[route]

    async def close(self) -> None:
        for pool in self._pools.values():
            await pool.aclose()

    async def _attempts(
        self, inquiry: Inquiry, body: bytes, questions: Collection[str]
    ) -> tuple[Reply, budgets.Account]:
        model = inquiry.model
        pool, seconds = await self.pool(model.endpoint.route), model.limits.seconds(inquiry.purpose is ROUTING)
        refused = set(self._refused.get((model.endpoint, model.name), ()))
        retried: list[RequestFailed] = []
        retrying = AsyncRetrying(
            retry=retry_if_exception(lambda error: isinstance(error, RequestFailed) and error.retry),
            stop=stop_after_attempt(ATTEMPTS) | stop_before_delay(seconds),
            wait=_pause,
            before_sleep=lambda state: retried.append(_failure(state)),
            reraise=True,
        )
        try:
            async with asyncio.timeout(seconds):
                async for attempt in retrying:
                    with attempt:
                        payer = await budgets.reserve(self._database, inquiry.account, inquiry.limits)
                        content = await _post_without(refused, pool, model, body)
        except budgets.BudgetSpent as spent:
            raise retried[-1] if retried else spent from None  # A request that did leave is reported by its own fate.
        except TimeoutError:
            raise RequestFailed(f"gave no answer in {seconds:g} s (FOREMAN_DECISION_TIMEOUT_SECONDS)") from None
        try:
            reply = read_reply(model.provider, content, questions)
        except ValueError as error:
            raise RequestFailed(f"sent {error}") from None
        if not reply.scores:
            raise RequestFailed("answered no question with a probability from 0 to 1", lasting=False)
        self._refused[model.endpoint, model.name] = refused  # Only an answer shows that they were the trouble.
        return reply, payer


async def _post_without(refused: set[str], pool: httpx.AsyncClient, model: Model, body: bytes) -> bytes:
    """An optional field that the server complains of joins `refused`, and the request is then worth a retry."""
    if refused:
        body = compact({name: value for name, value in json.loads(body).items() if name not in refused}).encode()
    try:
        return await post(pool, model.endpoint, body)
    except RequestFailed as failure:
        named = {name for name in model.provider.optional_fields if name in failure.message}
        if failure.status in BAD_REQUEST and named - refused:
            refused |= named
            failure.retry = True
        raise


def _failure(state: RetryCallState) -> RequestFailed:
    """Of an attempt that is to be retried."""
    failure = state.outcome and state.outcome.exception()
    assert isinstance(failure, RequestFailed)
    return failure


def _pause(state: RetryCallState) -> float:
    return _failure(state).retry_after or _BACKOFF(state)


def _explained(model: Model, failure: RequestFailed) -> str:
    suspects = _suspects(model, failure.status)
    fix = f"; check {' or '.join(suspects)}" if suspects else ""
    return f"{model.endpoint.host} {excerpt(failure.message, 300).rstrip('.')}{fix}"


def _suspects(model: Model, status: int) -> tuple[str, ...]:
    """The variables that may be to blame."""
    if status in (401, 403):
        return model.provider.key_variables
    if status in (404, 405):
        return model.provider.base_variables[0], MODEL_VARIABLE
    return (MODEL_VARIABLE,) if status in BAD_REQUEST and not model.name else ()
