"""One provider a fact: the only place that asks workspace/ or store/ on a rule's behalf."""

import asyncio
import logging
import math
import time
from collections.abc import Collection
from typing import Any

from foreman_daemon.core.case import Case, Fact, Unknown
from foreman_daemon.core.errors import ForemanError
from foreman_daemon.core.state import sealed
from foreman_daemon.supervisor.facts import extensions
from foreman_daemon.supervisor.facts.finish import (
    changes,
    children,
    commits,
    evidence,
    late,
    named_files,
    nearby_tests,
    new_trees,
    project_checks,
    suite,
    trials,
    users_work,
)
from foreman_daemon.supervisor.facts.guard import instructions, replaced_texts, snapshot, staged_files, stakes, written
from foreman_daemon.supervisor.facts.provider import FactProvider, Sources

# In this order: what the commands write is not among the job's changes, and their results are among the failures.
PROVIDERS: tuple[FactProvider[Any], ...] = (
    snapshot.PROVIDER,
    instructions.PROVIDER,
    stakes.PROVIDER,
    staged_files.PROVIDER,
    staged_files.SECRETS_PROVIDER,
    instructions.CONTEXT_PROVIDER,
    written.PROVIDER,
    new_trees.PROVIDER,
    children.PROVIDER,
    changes.PROVIDER,
    commits.PROVIDER,
    evidence.PROVIDER,
    named_files.PROVIDER,
    users_work.PROVIDER,
    replaced_texts.PROVIDER,
    trials.PROVIDER,
    late.PROVIDER,
    suite.PROVIDER,
    project_checks.PROVIDER,
    nearby_tests.PROVIDER,
    extensions.PROVIDER,
)

log = logging.getLogger(__name__)


async def gather(case: Case, wanted: Collection[Fact[Any]], sources: Sources) -> None:
    """Whatever goes wrong leaves that fact unknown, with the cause."""
    for provider in PROVIDERS:
        if provider.fact in wanted and provider.applies(case):
            left = sources.deadline - time.monotonic()
            try:
                async with asyncio.timeout(left if left < math.inf else None):
                    with sealed():
                        case.provide(provider.fact, await provider.gather(case, sources))
            except Exception as error:
                if not isinstance(error, ForemanError | OSError):
                    log.exception("gathering %s failed", provider.fact.name)
                cause = "it took too long" if isinstance(error, TimeoutError) else str(error) or type(error).__name__
                case.provide(provider.fact, Unknown(cause))
