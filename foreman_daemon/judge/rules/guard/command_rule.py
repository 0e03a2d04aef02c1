from collections.abc import Iterator
from dataclasses import replace

from foreman_daemon.core.case import Case
from foreman_daemon.core.events import ToolCall
from foreman_daemon.core.settings import CommandRule, GuardSettings, Level, Settings
from foreman_daemon.core.stakes import Effect, Loss, LossKind
from foreman_daemon.core.verdict import Action
from foreman_daemon.judge.readers.effects.targets import spelling
from foreman_daemon.judge.rule import Example, Objection, Rule
from foreman_daemon.judge.rules.guard.objections import objections
from foreman_daemon.judge.story import tries


def check(case: Case) -> Iterator[Objection]:
    for rule in case.settings.guard.commands:
        level = case.settings.rules.get(rule.id, rule.level)
        if case.script and level is not Level.OFF:
            matched = (command for command in case.script.commands if rule.matches(command))
            losses = [Loss(LossKind.COMMAND, Effect(spelling(command)), rule.id) for command in matched]
            for objection in objections(case, losses, lambda _: "break a rule of the user's"):
                action = Action.STEER if level is Level.WARN else Action.BLOCK
                yield replace(objection, seen=f"{objection.seen} {rule.reason}", rule=rule.id, action=action)


def examples() -> tuple[list[Example], list[Example]]:
    rule = CommandRule(id="no-deploy", pattern="^make deploy", reason="Deploys go through CI.", match=("make deploy",))
    settings = Settings(guard=GuardSettings(commands=(rule,)))
    fires = [Example("Inside a list", [tries("cd web && make deploy")], settings=settings)]
    passes = [Example("Only as text", [tries("echo 'make deploy'")], settings=settings)]
    return fires, passes


RULE = Rule(
    id="command-rule",
    summary="A call matches one of the user's own rules in `[[guard.commands]]`.",
    why="Each is tried on every simple command, so text in a message or a pattern does not match.",
    instead="Leave it out, or name the command to the user and ask; a yes in their next message lifts this block.",
    on=(ToolCall,),
    check=check,
    examples=examples,
)
