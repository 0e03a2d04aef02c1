"""Gets a reply from a provider: within the budget, the time limit and the retries, and past the circuit breaker."""

import asyncio
import time
from collections.abc import Collection

import httpx
from tenacity import AsyncRetrying, RetryCallState, retry_if_exception, stop_after_attempt, stop_before_delay
from tenacity.wait import wait_random_exponential

from foreman_daemon.advisors.breaker import Breaker
from foreman_daemon.advisors.endpoint import Endpoint, Route
from foreman_daemon.advisors.model import Model
from foreman_daemon.advisors.providers import Reply, read_reply
from foreman_daemon.advisors.transport import RequestFailed, open_pool, post
from foreman_daemon.core.errors import Unavailable
from foreman_daemon.core.responsibilities import BudgetSettings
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

    async def ask(
        self, model: Model, body: bytes, questions: Collection[str], account: budgets.Account, limits: BudgetSettings
    ) -> Reply:
        """Raises `Unavailable` with the reason."""
        endpoint = model.endpoint
        if breaker := self._breakers.get(endpoint):
            breaker.admit(time.monotonic())
        try:
            reply, payer = await self._attempts(model, body, questions, account, limits)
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
        self, model: Model, body: bytes, questions: Collection[str], account: budgets.Account, limits: BudgetSettings
    ) -> tuple[Reply, budgets.Account]:
        pool, seconds = await self.pool(model.endpoint.route), model.limits.decision_timeout_seconds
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
                        payer = await budgets.reserve(self._database, account, limits)
                        content = await post(pool, model.endpoint, body)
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
        return reply, payer


def _failure(state: RetryCallState) -> RequestFailed:
    """Of an attempt that is to be retried."""
    failure = state.outcome and state.outcome.exception()
    assert isinstance(failure, RequestFailed)
    return failure


def _pause(state: RetryCallState) -> float:
    return _failure(state).retry_after or _BACKOFF(state)


def _explained(model: Model, failure: RequestFailed) -> str:
    fix = f"; check {' or '.join(model.provider.key_variables)}" if failure.status in (401, 403) else ""
    return f"{model.endpoint.host} {excerpt(failure.message, 300).rstrip('.')}{fix}"
