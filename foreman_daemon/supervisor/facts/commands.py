"""The results of the evidence commands."""

from foreman_daemon.core.case import Case
from foreman_daemon.core.events import Finish
from foreman_daemon.core.record import CommandRun
from foreman_daemon.core.settings import Level
from foreman_daemon.core.text import clip
from foreman_daemon.judge.facts import COMMANDS
from foreman_daemon.judge.rules.finish.required_evidence import RULE
from foreman_daemon.supervisor.facts.provider import Provider, Sources
from foreman_daemon.workspace.checkpoints.worth import tree_root
from foreman_daemon.workspace.evidence import run_evidence

RECORDED_OUTPUT = 4000


async def _gather(case: Case, sources: Sources) -> tuple[CommandRun, ...]:
    runs, enforced = [], RULE.level_in(case.settings) is not Level.OFF
    for command in case.settings.evidence.commands:
        if (command.required and enforced) or command.id in sources.commands:
            runs.append(run := await run_evidence(command, tree_root(case.place), case.variables))
            shorter = {"stdout": clip(run.stdout, RECORDED_OUTPUT), "stderr": clip(run.stderr, RECORDED_OUTPUT)}
            case.detail.commands.append(run.model_copy(update=shorter))
    return tuple(runs)


PROVIDER = Provider(COMMANDS, lambda case: isinstance(case.event, Finish), _gather)
