"""The `[hooks.responsibilities."<id>"]` and `[budgets]` tables of config.toml."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import PurePosixPath
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field, StringConstraints, ValidationError
from pydantic_core import InitErrorDetails

from foreman_daemon.core.table import AnyCase, Table
from foreman_daemon.core.text import nearest

ESCALATION = "core.human-escalation"
INSTRUCTIONS = "repository.instructions"
DOCUMENTATION = "quality.documentation"
HEALTH = "core.worker-health"
COMPLETION = "core.completion"
VERIFICATION = "core.verification"
BUILT_IN_CHECKS = {
    ESCALATION: ("needs_human",),
    INSTRUCTIONS: ("agents_md_drift",),
    DOCUMENTATION: ("documentation_sufficient",),
    HEALTH: ("meaningful_progress", "worker_stuck", "work_off_track"),
    COMPLETION: ("implementation_complete", "requirements_satisfied", "ready_to_finish"),
    VERIFICATION: ("tests_sufficient", "needs_verification"),
}
EVIDENCE_KINDS = (
    "worker",
    "git.status",
    "git.diff",
    "git.untracked",
    "repository.instructions",
    "events",
    "history",
    "tests",
    "verification",
)
COMMAND_KIND = "command."
CONTEXT_LIMIT = 50_000

Prose = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=CONTEXT_LIMIT)]
Probability = Annotated[float, Field(ge=0, le=1)]
Requests = Annotated[int, Field(ge=0, lt=2**62)]
_Mistake = tuple[tuple[str | int, ...], str]  # Where, and what is wrong.


class CheckSettings(Table):
    instructions: Prose | None = None
    min_threshold: Probability | None = None
    evidence: Annotated[tuple[str, ...], Field(min_length=1)] | None = None


class ResponsibilitySettings(Table):
    """None leaves a built-in's own value, or the default, in place."""

    enabled: bool = True
    kind: Annotated[Literal["declarative"] | None, AnyCase] = None
    always: bool | None = None
    routing_instructions: Prose | None = None
    routing_threshold: Probability | None = None
    context: Prose | None = None
    failure_action: Annotated[Literal["steer", "stop", "escalate"] | None, AnyCase] = None
    failure_message: Prose | None = None
    checks: dict[str, CheckSettings] = {}
    settings: dict[str, Any] = {}


class Steering(Table):
    """The `settings` of core.worker-health."""

    steering_enabled: bool = True
    max_steers_per_worker: int = Field(default=1, ge=0)
    steering_grace_seconds: float = Field(default=30, ge=0, allow_inf_nan=False)


def _inside_repository(name: str) -> str:
    path = PurePosixPath(name)
    if path.is_absolute() or ".." in path.parts or not name.strip() or "\0" in name:
        raise ValueError("expected a path inside the repository, such as AGENTS.md")
    return name


class InstructionFiles(Table):
    """The `settings` of repository.instructions."""

    instruction_files: tuple[Annotated[str, AfterValidator(_inside_repository)], ...] = Field(
        default=("AGENTS.override.md", "AGENTS.md"), min_length=1
    )


class BudgetSettings(Table):
    """Requests to a decision model. A retry counts."""

    requests_per_work: Requests = 500
    requests_per_session: Requests = 3000
    requests_per_day: Requests = 10_000


_SETTINGS: dict[str, type[Table]] = {HEALTH: Steering, INSTRUCTIONS: InstructionFiles}


def check_responsibilities(
    tables: Mapping[str, ResponsibilitySettings], command_ids: Iterable[str], extended: bool
) -> None:
    """What no table can check alone. With `extended`, an unknown id may be an extension's, and is left to be named."""
    kinds = [*EVIDENCE_KINDS, *(COMMAND_KIND + name for name in command_ids)]
    errors = [
        InitErrorDetails(
            type="value_error", loc=("hooks", "responsibilities", name, *place), input=None, ctx={"error": message}
        )
        for name, table in tables.items()
        if name in BUILT_IN_CHECKS or table.kind or not extended
        for place, message in _mistakes(name, table, kinds)
    ]
    if errors:
        raise ValidationError.from_exception_data("responsibilities", errors)


def _mistakes(name: str, table: ResponsibilitySettings, kinds: Collection[str]) -> Iterator[_Mistake]:
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9._-]*", name):
        yield (), "an id holds only letters, digits, dots, hyphens and underscores"
    if name in BUILT_IN_CHECKS and table.kind:
        yield ("kind",), "a built-in responsibility takes no kind; remove the key, or choose another id"
    elif name not in BUILT_IN_CHECKS and not table.kind:
        built_in = nearest(name, BUILT_IN_CHECKS)
        yield (), f'a new responsibility needs kind = "declarative"; the nearest built-in one is {built_in}'
        return
    elif table.kind and not table.checks:
        yield ("checks",), "a declarative responsibility needs at least one check"
    if table.enabled and table.always is False and not table.routing_instructions and name != DOCUMENTATION:
        yield ("routing_instructions",), "needed when always = false: the yes/no question to put to each prompt"
    for check_name, check in table.checks.items():
        for place, message in _check_mistakes(name, table, check_name, check, kinds):
            yield ("checks", check_name, *place), message
    for place, message in _setting_mistakes(name, table.settings):
        yield ("settings", *place), message


def _check_mistakes(
    owner: str, table: ResponsibilitySettings, name: str, check: CheckSettings, kinds: Collection[str]
) -> Iterator[_Mistake]:
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]*", name):
        yield (), "the id of a check holds only letters, digits, hyphens and underscores"
    own = BUILT_IN_CHECKS.get(owner, ())
    if not check.instructions and name not in own:
        hint = f"; the nearest built-in check is {nearest(name, own)}" if own else ""
        yield ("instructions",), f"a new check needs its yes/no question{hint}"
    if table.kind and check.min_threshold is None:
        yield ("min_threshold",), "a declarative check needs a threshold from 0 to 1"
    evidence = check.evidence or ()
    if len(set(evidence)) < len(evidence):
        yield ("evidence",), "a kind is listed twice"
    for kind in evidence:
        if table.enabled and kind not in kinds:
            missing = kind.startswith(COMMAND_KIND)
            fix = "add it to [[evidence.commands]]" if missing else f"the nearest is {nearest(kind, kinds)}"
            yield ("evidence",), f"no evidence is called {kind!r}; {fix}"


def _setting_mistakes(owner: str, settings: Mapping[str, Any]) -> Iterator[_Mistake]:
    shape = _SETTINGS.get(owner, Table)
    try:
        shape.model_validate(settings)
    except ValidationError as error:
        for fault in error.errors():
            message = fault["msg"].removeprefix("Value error, ")
            if fault["type"] == "extra_forbidden":
                message = f"unknown key; {owner} takes {', '.join(shape.model_fields) or 'no settings'}"
            yield fault["loc"], message
