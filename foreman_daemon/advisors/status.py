"""What `status` says about decision models and budgets."""

import time
from collections.abc import Mapping

from pydantic import BaseModel

from foreman_daemon.advisors.model import model_for
from foreman_daemon.core.settings import Settings
from foreman_daemon.store import budgets
from foreman_daemon.store.database import Database


class Spent(BaseModel):
    requests: int = 0
    limit: int | None = None
    tokens: int = 0


class JudgeStatus(BaseModel):
    in_force: str = "embedded"  # Or the provider's name.
    summary: str = "built-in rules only; no model is asked"  # One line, with any outage or spent budget.
    today: Spent = Spent()


class SessionBudget(BaseModel):
    work: Spent = Spent()
    session: Spent = Spent()


async def judge_status(database: Database, settings: Settings, variables: Mapping[str, str]) -> JudgeStatus:
    """For the caller with these variables. The day's spending is that of all callers."""
    limit = settings.budgets.requests_per_day
    used = await budgets.day_usage(database, budgets.today(time.time()))
    model = model_for(variables)
    if model is None:
        if not used.requests:
            return JudgeStatus()
        summary = "built-in rules only in this shell; agents with other variables have asked a model today"
        return JudgeStatus(summary=summary, today=_spent(used, limit))
    trouble = model.endpoint.fault
    if used.requests >= limit:
        trouble = str(budgets.BudgetSpent("requests_per_day", limit, ""))
    elif outage := await budgets.outage_of(database, model.endpoint.id):
        trouble = f"at {time.strftime('%Y-%m-%d %H:%M', time.localtime(outage.at))}, {outage.error}"
    title = f"{model.provider.title} ({model.name or 'its default model'})"
    summary = f"{title} beside the built-in rules"
    if trouble:
        summary = f"{title} is unavailable, so only the built-in rules apply: {trouble}"
    return JudgeStatus(in_force=model.provider.name, summary=summary, today=_spent(used, limit))


async def session_budgets(database: Database, settings: Settings, rows: list[int]) -> dict[int, SessionBudget]:
    """By session row, for those that have asked a model."""
    limits = settings.budgets
    return {
        row: SessionBudget(
            work=_spent(work, limits.requests_per_work), session=_spent(whole, limits.requests_per_session)
        )
        for row, (work, whole) in (await budgets.session_usage(database, rows)).items()
    }


def _spent(used: budgets.Usage, limit: int) -> Spent:
    return Spent(requests=used.requests, limit=limit, tokens=used.tokens)
