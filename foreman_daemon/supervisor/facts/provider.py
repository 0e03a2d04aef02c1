"""The shape of a provider of one fact."""

import math
from collections.abc import Awaitable, Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from foreman_daemon.core.case import Case, Fact, Unknown
from foreman_daemon.store.database import Database
from foreman_daemon.supervisor.extending.extensions import Extensions
from foreman_daemon.supervisor.late.watches import Watches
from foreman_daemon.supervisor.projects import Projects
from foreman_daemon.supervisor.result_keeper import ResultKeeper
from foreman_daemon.workspace.checkpoints import Checkpoints

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Sources:
    database: Database
    results: ResultKeeper
    checkpoints: Checkpoints
    extensions: Extensions
    projects: Projects
    watches: Watches
    variables: Mapping[str, str]  # For the evidence commands.
    for_rules: Collection[Fact[Any]]  # The facts that the enabled rules need.
    commands: Collection[str] = ()  # The evidence commands that a decision model will be shown.
    deadline: float = math.inf  # On the monotonic clock. A fact that is not there by then is unknown.


@dataclass(frozen=True, slots=True)
class FactProvider(Generic[T]):
    fact: Fact[T]
    applies: Callable[[Case], object]  # Asked at every event, so it does no I/O.
    gather: Callable[[Case, Sources], Awaitable[T | Unknown]]  # Anything that blocks goes in a thread.
