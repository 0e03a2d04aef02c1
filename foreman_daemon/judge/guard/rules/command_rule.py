from collections.abc import Iterator
from dataclasses import replace

from foreman_daemon.core.case import View
from foreman_daemon.core.events import ToolCall
from foreman_daemon.core.patterns import Matcher, UnusablePattern
from foreman_daemon.core.script import Command
from foreman_daemon.core.settings import CommandRule, GuardSettings, Level, Settings
from foreman_daemon.core.stakes import Effect, Loss, LossKind
from foreman_daemon.core.verdict import Action
from foreman_daemon.judge.facts import PROMPT
from foreman_daemon.judge.guard.banned import command_rules_at
from foreman_daemon.judge.guard.bans import MATCHING_SECONDS
from foreman_daemon.judge.guard.objections import objections
from foreman_daemon.judge.readers.calls import spelling
from foreman_daemon.judge.rule import Example, Objection, Rule, Said
from foreman_daemon.judge.story import tries


def check(view: View) -> Iterator[Said]:
    rules: dict[CommandRule, list[Command]] = {}
    for command in view.script.commands if view.script and (view.settings.guard.commands or view.projects) else ():
        for rule in command_rules_at(view, command):
            rules.setdefault(rule, []).append(command)
    for rule, commands in rules.items():
        level = view.settings.rules.get(rule.id, rule.level)
        if level is not Level.OFF:
            losses = _broken(rule, commands, Matcher(MATCHING_SECONDS / len(rules)))
            action = Action.STEER if level is Level.WARN else Action.BLOCK
            for said in objections(view, losses, lambda lost: lost[0].note):
                own = isinstance(said, Objection) and replace(said, seen=f"{said.seen} {rule.reason}")
                yield replace(own, rule=rule.id, action=action) if own else said


def _broken(rule: CommandRule, commands: list[Command], matcher: Matcher) -> Iterator[Loss]:
    for command in commands:
        try:
            if rule.matches(command, matcher):
                yield Loss(LossKind.COMMAND, Effect(spelling(command)), rule.id, note="break a rule of the user's")
        except UnusablePattern as error:
            note = f"run unchecked by a rule of the user's, because {error}"
            yield Loss(LossKind.COMMAND, Effect(spelling(command)), rule.id, note=note)
            return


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
