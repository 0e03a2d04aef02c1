"""One event with what is known about it: the view that rules get, and the case that the engine keeps."""

import logging
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Generic, TypeVar, cast

from foreman_daemon.core.advice import AdviceMemory
from foreman_daemon.core.events import Call, Event, ToolCall, ToolResult
from foreman_daemon.core.evidence import NewResult
from foreman_daemon.core.host_files import HostFiles
from foreman_daemon.core.instructions import PlacedBan
from foreman_daemon.core.record import Detail
from foreman_daemon.core.script import Script, within
from foreman_daemon.core.session import Session
from foreman_daemon.core.settings import Settings
from foreman_daemon.core.stakes import Effect

T = TypeVar("T")

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Place:
    """Absolute paths, with symbolic links resolved."""

    cwd: str
    root: str | None  # The top of the git repository, if there is one.
    home: str
    data_dir: str
    hosts: tuple[HostFiles, ...] = ()  # Where each host is wired to us, for the guard.


@dataclass(frozen=True, slots=True)
class Project:
    """A working tree, with the settings and the bans that hold in it."""

    root: str
    settings: Settings
    bans: tuple[PlacedBan, ...]
    is_the_jobs: bool = False  # The tree in which the job began, or another worktree of that repository.


@dataclass(frozen=True, slots=True)
class Unknown:
    """It never stands for "nothing at stake", "verified" or "permitted", and no accusation rests on it."""

    reason: str


NOT_GATHERED = Unknown("there is no working tree to look at")  # As in a replay. Any other reason is a failure.


@dataclass(frozen=True, eq=False)
class Fact(Generic[T]):
    """The name of a fact. A provider gathers it, unless it can `derive` itself from the view and the facts it needs."""

    name: str
    derive: "Callable[[View], T | Unknown] | None" = None
    needs: "tuple[Fact[Any], ...]" = ()

    def rests_on(self, other: "Fact[Any]") -> bool:
        return self.derive is not None and any(each is other or each.rests_on(other) for each in self.needs)


@dataclass(frozen=True, slots=True)
class View:
    """What a rule or a reader sees. Nothing in it may be changed, the session included."""

    session: Session
    event: Event
    place: Place
    now: float
    settings: Settings
    variables: Mapping[str, str]  # The caller's environment over the data directory's .env. Never stored.
    subagent: str = ""
    new_job: bool = False  # This event began `session.job`.
    new_work: bool = False  # This event began `session.work`.
    script: Script | None = None  # For a shell call and its result.
    effects: tuple[Effect, ...] = ()  # For a tool call.
    projects: tuple[Project, ...] = ()  # Only for an event that reaches past the job's tree. The innermost first.
    _facts: dict[Fact[Any], Any] = field(default_factory=dict)
    _declared: tuple[Fact[Any], ...] | None = None

    @property
    def call(self) -> Call | None:
        return self.event.call if isinstance(self.event, ToolCall | ToolResult) else None

    @property
    def job_root(self) -> str:
        """The top of the tree in which the job began, wherever the agent has gone since."""
        return self.session.job.root or self.place.root or self.place.cwd

    def projects_at(self, path: str | None) -> list[Project]:
        """Those that hold the path, the innermost first. Where none does, the job's own rules apply."""
        found = []
        for project in self.projects:
            if path and within(path, project.root):
                found.append(project)
                if project.is_the_jobs:
                    break
        return found or [Project(self.job_root, self.settings, tuple(self.session.instructions.bans), is_the_jobs=True)]

    def fact(self, fact: Fact[T]) -> T | Unknown:
        if self._declared is not None and fact not in self._declared:
            raise LookupError(f"the fact `{fact.name}` is not listed in `needs`")
        if fact.derive and fact not in self._facts:
            try:
                self._facts[fact] = fact.derive(self.limited_to(fact.needs))
            except Exception as error:
                log.exception("deriving %s failed", fact.name)
                self._facts[fact] = Unknown(f"reading {fact.name} failed: {type(error).__name__}: {error}")
        return cast("T | Unknown", self._facts.get(fact, NOT_GATHERED))

    def known(self, fact: Fact[T]) -> T | None:
        """For a caller that says nothing when the fact is unknown."""
        value = self.fact(fact)
        return None if isinstance(value, Unknown) else value

    def failure_of(self, fact: Fact[Any]) -> Unknown | None:
        """None if the fact is known, or there was no tree to gather it from."""
        value = self.fact(fact)
        return value if isinstance(value, Unknown) and value is not NOT_GATHERED else None

    def limited_to(self, needs: tuple[Fact[Any], ...]) -> "View":
        given = (self.session, self.event, self.place, self.now, self.settings, self.variables, self.subagent)
        return View(*given, self.new_job, self.new_work, self.script, self.effects, self.projects, self._facts, needs)


@dataclass(slots=True)
class Drafts:
    """State that is worked out beyond the judge. The reducer puts it in the session."""

    advice: AdviceMemory | None = None
    results: list[NewResult] = field(default_factory=list)  # These go to the store of results instead.
    told: list[str] | None = None  # For `Told.problems`.


@dataclass(frozen=True, slots=True)
class Case(View):
    """The view, with what will be recorded."""

    detail: Detail = field(default_factory=Detail)
    notices: list[str] = field(default_factory=list)  # For the user, once.
    drafts: Drafts = field(default_factory=Drafts)

    @property
    def advice(self) -> AdviceMemory:
        """The advisors' own copy of their memory."""
        self.drafts.advice = self.drafts.advice or self.session.advice.model_copy(deep=True)
        return self.drafts.advice

    def moved_to(self, place: Place, settings: Settings) -> "Case":
        """The same event, as it concerns another tree. Facts that are provided there stay there."""
        return replace(self, place=place, settings=settings, _facts=dict(self._facts))

    def provide(self, fact: Fact[T], value: T | Unknown) -> None:
        """What was derived without it is derived anew."""
        self._facts[fact] = value
        for derived in [each for each in self._facts if each.rests_on(fact)]:
            del self._facts[derived]

    def failed_facts(self) -> dict[str, str]:
        """The reason for each, by name."""
        unknown = ((fact, value) for fact, value in self._facts.items() if isinstance(value, Unknown))
        return {fact.name: value.reason for fact, value in unknown if value is not NOT_GATHERED}
