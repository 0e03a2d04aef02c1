"""Why a model is asked, which one, and on whose budget."""

from dataclasses import dataclass

from foreman_daemon.advisors.model import Model
from foreman_daemon.core.case import Case
from foreman_daemon.core.responsibilities import BudgetSettings
from foreman_daemon.store.budgets import Account, today


@dataclass(frozen=True, slots=True)
class Purpose:
    name: str
    usual_pair: int  # The bytes to aim for, where the user has set no target.


ROUTING = Purpose("routing", 12_000)
HEALTH = Purpose("health", 7000)
BEFORE_CALL = Purpose("gate", 12_000)
FINISH = Purpose("finish", 30_000)


@dataclass(frozen=True, slots=True)
class Inquiry:
    """Holds nothing that a later event changes, so it can be put while the agent works on."""

    purpose: Purpose
    model: Model
    account: Account
    limits: BudgetSettings

    @classmethod
    def of(cls, purpose: Purpose, case: Case, model: Model) -> "Inquiry":
        account = Account(case.session.row, case.session.work.number, today(case.now))
        return cls(purpose, model, account, case.settings.budgets)
