"""The shape of config.toml."""

from enum import StrEnum
from typing import Any, Literal

from foreman_daemon.core.crew_settings import CrewSettings
from foreman_daemon.core.responsibilities import BudgetSettings, ResponsibilitySettings
from foreman_daemon.core.table import Table


class Level(StrEnum):
    OFF = "off"
    WARN = "warn"
    BLOCK = "block"


class CommandRule(Table):
    """A rule of the user's own. `pattern` is searched in each simple command, its words joined by spaces."""

    id: str
    pattern: str
    reason: str
    level: Level = Level.BLOCK
    match: tuple[str, ...]
    not_match: tuple[str, ...] = ()


class GuardSettings(Table):
    protected_paths: tuple[str, ...] = ()
    commands: tuple[CommandRule, ...] = ()


class EvidenceCommand(Table):
    id: str
    command: tuple[str, ...]
    timeout_seconds: float = 120
    required: bool = False


class EvidenceSettings(Table):
    commands: tuple[EvidenceCommand, ...] = ()


class HookSettings(Table):
    repositories: tuple[str, ...] | None = None
    responsibilities: dict[str, ResponsibilitySettings] = {}


class CheckpointSettings(Table):
    enabled: bool = True
    max_age_days: float = 7
    max_total_mb: float = 1024
    max_file_mb: float = 10


class DaemonSettings(Table):
    idle_exit_seconds: float = 4 * 3600
    max_decisions: int = 100_000


class Settings(Table):
    mode: Literal["enforce", "observe"] = "enforce"
    require_tests: bool = False
    rules: dict[str, Level] = {}
    guard: GuardSettings = GuardSettings()
    evidence: EvidenceSettings = EvidenceSettings()
    checkpoints: CheckpointSettings = CheckpointSettings()
    hooks: HookSettings = HookSettings()
    budgets: BudgetSettings = BudgetSettings()
    crew: CrewSettings = CrewSettings()
    daemon: DaemonSettings = DaemonSettings()
    extensions: dict[str, dict[str, Any]] = {}
