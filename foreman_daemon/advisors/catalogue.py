"""The responsibilities in force: the built-in ones with the user's adjustments, and the user's own."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import Enum
from typing import Any

from foreman_daemon.core.responsibilities import EVIDENCE_KINDS, CheckSettings, ResponsibilitySettings
from foreman_daemon.core.settings import Settings


class Duty(Enum):
    """When a responsibility is asked, and what a failed check leads to."""

    STEER = "steer"  # The user's. Beside the agent and at a finish.
    STOP = "stop"  # The user's. Before each call that may change something, and at a finish.
    ESCALATE = "escalate"  # The same, and it halts the agent.
    SUMMON = "summon"  # Beside the agent and at a finish; it halts the agent.
    WARN = "warn"  # Beside the agent: steer, then stop.
    REVIEW = "review"  # At a finish.

    @property
    def guards(self) -> bool:
        return self in (Duty.STOP, Duty.ESCALATE)


@dataclass(frozen=True, slots=True)
class ModelCheck:
    instructions: str
    min_threshold: float | None = None
    evidence: tuple[str, ...] = EVIDENCE_KINDS
    trouble: str = ""  # What a failure means, for a built-in check.
    yes_is_trouble: bool = False
    decides: bool = True  # Otherwise it is asked only for the record.

    def fails(self, score: float) -> bool:
        if not self.decides or self.min_threshold is None:
            return False
        return score >= self.min_threshold if self.yes_is_trouble else score < self.min_threshold


@dataclass(frozen=True, slots=True)
class Responsibility:
    id: str
    duty: Duty
    checks: Mapping[str, ModelCheck]
    always: bool = True
    routing_instructions: str = ""
    routing_threshold: float = 0.5
    context: str = ""
    failure_message: str = ""  # What to do about a failed check.

    def question_name(self, check: str) -> str:
        return f"{self.id}__{check}"


def in_force(settings: Settings, built_in: Mapping[str, Responsibility]) -> list[Responsibility]:
    tables = settings.hooks.responsibilities
    declared = {
        name: Responsibility(name, Duty(table.failure_action or "steer"), {})
        for name, table in tables.items()
        if table.kind
    }
    return [
        _adjusted(base, tables[name]) if name in tables else base
        for name, base in (dict(built_in) | declared).items()
        if name not in tables or tables[name].enabled
    ]


def _adjusted(base: Responsibility, table: ResponsibilitySettings) -> Responsibility:
    checks = dict(base.checks)
    for name, check in table.checks.items():
        own = checks.get(name) or ModelCheck("", decides=bool(table.kind))
        # Our reading of a failure may not fit the user's question.
        checks[name] = replace(own, trouble="" if check.instructions else own.trouble, **_given(check))
    adjusted = replace(base, checks=checks, **_given(table, "enabled", "kind", "failure_action", "checks", "settings"))
    return replace(adjusted, failure_message=adjusted.failure_message or adjusted.context)


def _given(table: CheckSettings | ResponsibilitySettings, *but: str) -> dict[str, Any]:
    return {name: value for name, value in table if value is not None and name not in but}
