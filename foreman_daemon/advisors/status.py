"""What `status` says about decision models and budgets."""

from collections.abc import Mapping

from pydantic import BaseModel

from foreman_daemon.core.settings import Settings
from foreman_daemon.store.database import Database


class Spent(BaseModel):
    requests: int = 0
    limit: int | None = None
    tokens: int = 0


class JudgeStatus(BaseModel):
    in_force: str = "embedded"  # Or the provider's name.
    summary: str = "embedded judge alone"  # One line, with any outage or spent budget.
    today: Spent = Spent()


class SessionBudget(BaseModel):
    work: Spent = Spent()
    session: Spent = Spent()


async def judge_status(database: Database, settings: Settings, variables: Mapping[str, str]) -> JudgeStatus:
    return JudgeStatus()


async def session_budgets(database: Database, settings: Settings, rows: list[int]) -> dict[int, SessionBudget]:
    """By session row, for those that have asked a model."""
    return {}
