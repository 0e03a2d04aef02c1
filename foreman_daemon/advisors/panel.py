"""What the supervisor sees of decision models. It is loaded when a caller first asks for one."""

from collections.abc import Sequence

from foreman_daemon.advisors import trail
from foreman_daemon.advisors.before_call import guard_call
from foreman_daemon.advisors.built_in import BUILT_IN
from foreman_daemon.advisors.catalogue import Responsibility, in_force
from foreman_daemon.advisors.hearing import take_in
from foreman_daemon.advisors.model import Model
from foreman_daemon.advisors.questioner import Questioner
from foreman_daemon.advisors.review import review, reviewers
from foreman_daemon.advisors.routing import active_among, context_for, route
from foreman_daemon.advisors.watch import WorkWatch
from foreman_daemon.core.case import Case
from foreman_daemon.core.events import Finish, Prompt, ToolCall, ToolResult
from foreman_daemon.core.responsibilities import COMMAND_KIND
from foreman_daemon.core.settings import Settings
from foreman_daemon.core.verdict import Action, Finding
from foreman_daemon.judge.containment import contained
from foreman_daemon.store.database import Database


class Panel:
    def __init__(self, database: Database) -> None:
        self._questioner = Questioner(database)
        self._watch = WorkWatch(self._questioner)
        self._resolved: tuple[Settings | None, list[Responsibility]] = (None, [])

    def wanted_commands(self, case: Case) -> set[str]:
        """The ids of the evidence commands that this event's checks name."""
        if not isinstance(case.event, Finish) or case.session.work.stopped_by:
            return set()
        checks = [check for one in reviewers(case, self._active(case)) for check in one.checks.values()]
        kinds = {kind for check in checks for kind in check.evidence}
        return {kind.removeprefix(COMMAND_KIND) for kind in kinds if kind.startswith(COMMAND_KIND)}

    async def advise(self, case: Case, model: Model, findings: Sequence[Finding]) -> list[Finding]:
        """Runs on every event with a model, under the session's lock, after the rules. Returns findings to add."""
        active, advice = self._active(case), []
        with contained(case, "taking up a health check"):
            trail.remember(case)
            advice += self._watch.collect(case, model, active)
            if model.provider.local and (isinstance(case.event, Finish) or case.new_work):
                self._watch.call_off(case)
        match case.event:
            case Prompt() if case.new_work:
                await self._questioner.warm_up(model)  # So that the first health check comes back early.
                take_in(case, await route(self._questioner, case, model, self._in_force(case.settings)))
                return context_for(self._active(case))
            case _ if case.session.work.stopped_by:
                return []
            case ToolCall() | ToolResult():
                advice[:0] = await guard_call(self._questioner, case, model, active)
            case Finish():
                advice += await review(self._questioner, case, model, active)
        with contained(case, "starting a health check"):
            self._look_ahead(case, model, active, [*findings, *advice])
        return advice

    async def close(self) -> None:
        await self._watch.close()
        await self._questioner.close()

    def _look_ahead(self, case: Case, model: Model, active: list[Responsibility], found: list[Finding]) -> None:
        if found:
            trail.remember_objections(case, found)
        if case.call and all(finding.action is not Action.HALT for finding in found):
            self._watch.start_if_due(case, model, active)

    def _active(self, case: Case) -> list[Responsibility]:
        return active_among(self._in_force(case.settings), case.advice)

    def _in_force(self, settings: Settings) -> list[Responsibility]:
        if self._resolved[0] is not settings:
            self._resolved = (settings, in_force(settings, BUILT_IN))
        return self._resolved[1]
