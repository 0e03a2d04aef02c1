"""The shape of config.toml, and of a repository's own settings."""

import posixpath
from enum import StrEnum
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, field_validator, model_validator
from pydantic.json_schema import SkipJsonSchema

from foreman_daemon.core.crew_settings import CrewSettings
from foreman_daemon.core.patterns import Matcher, UnusablePattern, compile_pattern
from foreman_daemon.core.responsibilities import BudgetSettings, ResponsibilitySettings, check_responsibilities
from foreman_daemon.core.script import Command
from foreman_daemon.core.table import AnyCase, Table

REPOSITORY_FILE = ".foreman.toml"


class Level(StrEnum):
    OFF = "off"
    WARN = "warn"
    BLOCK = "block"


def _rooted(path: str) -> str:
    if not path.startswith(("/", "~")) or "\0" in path:
        raise ValueError("expected an absolute path, or one that starts with ~")
    return path


def _subfolder(path: str) -> str:
    normal = posixpath.normpath(path)
    if normal.startswith(("/", "~")) or normal.split("/")[0] == ".." or "\0" in path:
        raise ValueError("expected a folder inside the repository, from its top")
    return "" if normal == "." else normal


def _unnegated(pattern: str) -> str:
    if pattern.startswith("!"):
        raise ValueError("a pattern cannot exclude files; list those that count")
    return pattern


def _distinct(entries: tuple[Any, ...]) -> tuple[Any, ...]:
    ids = [entry.id for entry in entries]
    if repeated := [name for name in ids if ids.count(name) > 1]:
        raise ValueError(f"the id {repeated[0]!r} is used twice")
    return entries


Name = Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9._-]*$")]
Text = Annotated[str, Field(min_length=1)]
Positive = Annotated[float, Field(gt=0, allow_inf_nan=False)]


class CommandRule(Table):
    """A rule of the user's own. `pattern` is searched in each simple command, its words joined by spaces."""

    id: Name
    pattern: Text
    reason: Text
    level: Annotated[Level, AnyCase] = Level.BLOCK
    match: tuple[str, ...] = Field(min_length=1)
    not_match: tuple[str, ...] = ()

    @field_validator("pattern")
    @classmethod
    def _compiles(cls, pattern: str) -> str:
        try:
            compile_pattern(pattern)
        except UnusablePattern as error:
            raise ValueError(f"not a regular expression: {error}") from None
        return pattern

    def matches(self, command: Command, matcher: Matcher) -> bool:
        """A program matches with or without its folder, and from each of its wrappers on, such as `sudo`."""
        words = (*command.wrappers, *command.argv)
        spellings = {" ".join(words[start:]) for start in range(len(command.wrappers[:8]))}
        spellings |= {" ".join(command.argv), " ".join([command.program, *command.argv[1:]])}
        return any(matcher.search(self.pattern, spelling) for spelling in spellings)


class GuardSettings(Table):
    protected_paths: tuple[Text, ...] = ()
    untrusted_paths: SkipJsonSchema[tuple[str, ...]] = ()  # Those of them that are never quoted to the agent.
    commands: Annotated[tuple[CommandRule, ...], AfterValidator(_distinct)] = ()


class EvidenceCommand(Table):
    id: Name
    command: tuple[str, ...] = Field(min_length=1)
    timeout_seconds: Positive = 120
    required: bool = False
    folder: Annotated[str, AfterValidator(_subfolder)] = ""
    paths: tuple[Annotated[Text, AfterValidator(_unnegated)], ...] = ()  # What must have changed. With none, any file.
    baseline: bool = False  # What fails without the job's changes too is not held against the job.
    background: bool = False  # A finish does not wait for it.


class EvidenceSettings(Table):
    commands: Annotated[tuple[EvidenceCommand, ...], AfterValidator(_distinct)] = ()


class CiSettings(Table):
    github: bool = False
    command: tuple[str, ...] = ()  # It is asked in place of GitHub.
    poll_seconds: float = Field(default=30, ge=0.1, le=900)

    @property
    def is_on(self) -> bool:
        return self.github or bool(self.command)

    @property
    def asks_github(self) -> bool:
        return self.github and not self.command


class HookSettings(Table):
    repositories: tuple[Annotated[str, AfterValidator(_rooted)], ...] | None = None
    responsibilities: dict[str, ResponsibilitySettings] = {}


class CheckpointSettings(Table):
    enabled: bool = True
    max_age_days: Positive = 7
    max_total_mb: Positive = 1024
    max_file_mb: Positive = 10


class AlertSettings(Table):
    desktop: bool = False
    command: tuple[str, ...] = ()
    after_seconds: float = Field(default=60, ge=0)  # The finish of a shorter turn alerts nobody.


class DaemonSettings(Table):
    idle_exit_seconds: float = Field(default=4 * 3600, ge=0)  # 0 means never.
    max_decisions: int = Field(default=100_000, ge=100, lt=2**62)


class RepositorySettings(Table):
    require_tests: bool = False
    rules: dict[str, Annotated[Level, AnyCase]] = {}
    guard: GuardSettings = GuardSettings()
    evidence: EvidenceSettings = EvidenceSettings()
    ci: CiSettings = CiSettings()


class Settings(RepositorySettings):
    mode: Annotated[Literal["enforce", "observe"], AnyCase] = "enforce"
    receipts: Annotated[Literal["always", "attention", "off"], AnyCase] = "always"
    alerts: AlertSettings = AlertSettings()
    checkpoints: CheckpointSettings = CheckpointSettings()
    hooks: HookSettings = HookSettings()
    budgets: BudgetSettings = BudgetSettings()
    crew: CrewSettings = CrewSettings()
    daemon: DaemonSettings = DaemonSettings()
    extensions: dict[str, dict[str, Any]] = {}

    @model_validator(mode="after")
    def _responsibilities_fit(self) -> Self:
        command_ids = [command.id for command in self.evidence.commands]
        check_responsibilities(self.hooks.responsibilities, command_ids, extended=bool(self.extensions))
        return self
