from collections.abc import Iterator
from dataclasses import replace

from foreman_daemon.core.case import View
from foreman_daemon.core.events import ToolCall
from foreman_daemon.core.settings import CommandRule, GuardSettings, Level, Settings
from foreman_daemon.core.stakes import Effect, Loss, LossKind
from foreman_daemon.core.verdict import Action
from foreman_daemon.judge.facts import PROMPT
from foreman_daemon.judge.readers.effects.targets import spelling
from foreman_daemon.judge.rule import Example, Objection, Rule, Said
from foreman_daemon.judge.rules.guard.objections import objections
from foreman_daemon.judge.story import tries


def check(view: View) -> Iterator[Said]:
    for rule in view.settings.guard.commands:
        level = view.settings.rules.get(rule.id, rule.level)
        if view.script and level is not Level.OFF:
            matched = (command for command in view.script.commands if rule.matches(command))
            losses = [Loss(LossKind.COMMAND, Effect(spelling(command)), rule.id) for command in matched]
            action = Action.STEER if level is Level.WARN else Action.BLOCK
            for said in objections(view, losses, lambda _: "break a rule of the user's"):
                own = isinstance(said, Objection) and replace(said, seen=f"{said.seen} {rule.reason}")
                yield replace(own, rule=rule.id, action=action) if own else said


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
    needs=(PROMPT,),
    check=check,
    examples=examples,
    rank=210,
)
