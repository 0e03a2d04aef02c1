"""Follows each push through CI, until there is a result or the time is up."""

import asyncio
import logging
import os
import shlex
import time
from collections.abc import Mapping
from functools import partial

from foreman_daemon.client.layout import Layout
from foreman_daemon.client.pauses import pause_at
from foreman_daemon.config.source import Config, ConfigSource
from foreman_daemon.core.case import Case, Place
from foreman_daemon.core.checks import CheckKind
from foreman_daemon.core.errors import ForemanError
from foreman_daemon.core.events import ToolResult
from foreman_daemon.core.evidence import Result
from foreman_daemon.core.paths import expanded
from foreman_daemon.core.redaction import redact_words
from foreman_daemon.core.text import excerpt
from foreman_daemon.core.trials import Defect
from foreman_daemon.core.watches import WATCH_SECONDS, Watch
from foreman_daemon.judge.readers.git.calls import GitCall, read_git
from foreman_daemon.supervisor.late.watches import Watches, new_watch
from foreman_daemon.workspace.checkpoints.worth import place_at
from foreman_daemon.workspace.ci import github
from foreman_daemon.workspace.ci.asking import CiAnswer, ask_command
from foreman_daemon.workspace.ci.pushes import pushes_since
from foreman_daemon.workspace.git import find_root, repository_of, surviving_tree
from foreman_daemon.workspace.scope import in_scope
from foreman_daemon.workspace.versions import as_stored, version_of_commit

FIRST_SECONDS = 10
LONGEST_WAIT = 900
MOST_FAULTS = 8  # In a row.
# These are in units of `poll_seconds`.
SLOWEST = 10
FIRST_CHECK_WITHIN = 10
RERUN_WITHIN = 60

log = logging.getLogger(__name__)


class CiWatcher:
    def __init__(self, layout: Layout, configs: ConfigSource, watches: Watches) -> None:
        self._layout, self._configs, self._watches = layout, configs, watches
        self._starting: set[asyncio.Task[None]] = set()
        self._variables: dict[str, Mapping[str, str]] = {}  # By watch: those of its session's latest event.
        self._limited_until = 0.0  # GitHub counts requests by user.
        self.problems: dict[str | None, list[str]] = {}  # By tree: what the user has to mend.

    async def resume(self) -> None:
        for watch in await self._watches.load():
            await self._watches.start(watch, partial(self._follow, watch))

    async def settled(self) -> None:
        """Wait until each push that has been reported has its watch."""
        if self._starting:
            await asyncio.wait(self._starting, timeout=FIRST_SECONDS)

    def note(self, case: Case, variables: Mapping[str, str], decision_id: int) -> None:
        """After each event. Only a push starts anything."""
        self._variables |= {w.id: variables for w in self._watches.live if w.session == case.session.key and w.commit}
        push = case.session.ledger.deeds.push
        if isinstance(case.event, ToolResult) and push and push.at == case.now and push.outcome != "failed":
            task = asyncio.create_task(self._begin(case, variables, decision_id, push.outcome == "passed"))
            self._starting.add(task)
            task.add_done_callback(self._starting.discard)

    async def _begin(self, case: Case, variables: Mapping[str, str], decision_id: int, went_well: bool) -> None:
        since = max(case.session.job.started_at, case.session.ledger.reported_at)
        for root, calls in _pushing_in(case).items():
            place = place_at(root, case.place)
            config = self._configs.at(place, self._configs.load(variables))
            if config.settings.ci.is_on and in_scope(place, config.settings.hooks.repositories):
                try:
                    await self._watch(case, root, config, since, calls * went_well, decision_id)
                except (ForemanError, OSError) as error:
                    log.warning("a push is not watched: %s", error)

    async def _watch(
        self, case: Case, root: str, config: Config, since: float, calls: list[GitCall], decision_id: int
    ) -> None:
        command, repository = config.settings.ci.command, repository_of(root)
        for push in await asyncio.to_thread(pushes_since, root, since, calls):
            asked = () if command else await github.repositories_of(root, push.remote, config.for_commands)
            version = as_stored(await asyncio.to_thread(version_of_commit, root, push.commit))
            watch = new_watch(case, root, push.branch, commit=push.commit, version=version, on_github=asked)
            watch.command = excerpt(shlex.join(redact_words(command)), 160) if command else "GitHub"
            watch.settings_file = expanded(config.callers.get("FOREMAN_CONFIG", ""), case.place)
            watch.decision_id = str(decision_id)
            kept = (w for w in self._watches.kept.values() if (w.repository, w.branch) == (repository, watch.branch))
            is_known = [w.commit for w in kept if w.commit][-1:] == [push.commit]
            if (command or asked) and not is_known:
                self._variables[watch.id] = config.callers
                await self._watches.start(watch, partial(self._follow, watch))

    async def _follow(self, watch: Watch) -> None:
        last, faults = CiAnswer("running"), 0
        try:
            await asyncio.sleep(min(FIRST_SECONDS, self._config_of(watch)[1].settings.ci.poll_seconds))
            while True:
                folder, config = self._config_of(watch)
                poll = config.settings.ci.poll_seconds
                if not (config.settings.ci.command or (config.settings.ci.github and watch.on_github)):
                    return await self._watches.give_up(watch, "the settings no longer ask for it")
                if not pause_at(self._layout, folder) and (answer := await self._ask(watch, folder, config)):
                    faults = faults + 1 if answer.is_fault else 0
                    await self._take(watch, config, answer, last, is_last=faults >= MOST_FAULTS)
                    last = answer
                if watch.is_live and time.time() >= watch.until:
                    await self._watches.give_up(watch, f"it had not ended after {WATCH_SECONDS // 3600} hours")
                if not watch.is_live:
                    return None
                usual = min(poll + (time.time() - watch.started_at) / 10, SLOWEST * poll)
                usual = poll if last.status == "passed" else usual
                await asyncio.sleep(min(usual * 2 ** max(faults - 1, 0), LONGEST_WAIT))
        finally:
            self._variables.pop(watch.id, None)

    def _config_of(self, watch: Watch) -> tuple[str, Config]:
        """As it is now, so trust that has ended runs nothing more."""
        own = {**os.environ, "FOREMAN_CONFIG": watch.settings_file}
        folder = surviving_tree(watch.root, watch.repository)
        place = Place(folder, folder, os.path.expanduser("~"), self._layout.data_dir)
        return folder, self._configs.at(place, self._configs.load(self._variables.get(watch.id, own)))

    async def _ask(self, watch: Watch, folder: str, config: Config) -> CiAnswer | None:
        """None while GitHub's rate limit is reached."""
        if command := config.settings.ci.command:
            answer = await ask_command(command, watch.commit, folder, config.for_commands)
        elif time.time() < self._limited_until:
            return None
        else:
            answer = await github.ask(watch.on_github, watch.commit, folder, config.for_commands)
        self._limited_until = max(self._limited_until, answer.not_before)
        self.problems.pop(watch.root, None)
        if answer.problem:
            self.problems[watch.root] = [answer.problem]
        return None if answer.not_before else answer

    async def _take(self, watch: Watch, config: Config, answer: CiAnswer, last: CiAnswer, is_last: bool) -> None:
        poll, now, before = config.settings.ci.poll_seconds, time.time(), watch.model_copy()
        is_early = now < watch.started_at + FIRST_CHECK_WITHIN * poll
        if answer.is_fault:
            watch.is_live = not is_last
            watch.status, watch.note = (watch.status, "") if watch.status == "failed" else ("unknown", answer.note)
        elif answer.status == "running" or (now < watch.until and _may_grow(answer, last, is_early)):
            watch.status, watch.failing, watch.note, watch.until = "running", (), "", watch.started_at + WATCH_SECONDS
        else:
            watch.status, watch.failing, watch.note = answer.status, answer.failing, answer.note
            watch.is_live = answer.status == "failed" and answer.checks is not None  # It may be run again.
            watch.until = min(watch.until, now + RERUN_WITHIN * poll)
        if watch != before:
            await self._watches.report(watch, config, [_result_of(watch)])


def _may_grow(answer: CiAnswer, last: CiAnswer, is_early: bool) -> bool:
    """GitHub never says that it has listed all the checks. So only a failure counts at first sight."""
    if answer.checks is None or answer.status == "failed":
        return False
    return answer != last or (is_early and not answer.checks)


def _pushing_in(case: Case) -> dict[str, list[GitCall]]:
    """By tree. A script or a tool is taken to have pushed where the agent stands."""
    found: dict[str, list[GitCall]] = {}
    for git in filter(None, map(read_git, case.script.commands if case.script else ())):
        if git.pushes and not git.command.remote and (root := find_root(git.command.cwd or case.place.cwd)):
            found.setdefault(os.path.realpath(root), []).append(git)
    return found or ({case.place.root: []} if case.place.root else {})


def _result_of(watch: Watch) -> Result:
    """A later one of the same watch overwrites it."""
    return Result(
        kind=CheckKind.CI,
        source="ci",
        status="unknown" if watch.status == "running" else watch.status,
        tool="CI",
        command=watch.command,
        faults=tuple(Defect("", name, False) for name in watch.failing),
        note=watch.note,
        at=watch.started_at,
        root=watch.root,
        branch=watch.branch,
        commit=watch.commit,
        version=watch.version,
    )
