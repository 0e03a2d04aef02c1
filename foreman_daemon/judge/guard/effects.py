"""What a call would destroy, read from the call alone."""

from collections.abc import Iterator
from dataclasses import replace

from foreman_daemon.core.case import Case
from foreman_daemon.core.events import Edit, Other
from foreman_daemon.core.script import Command, Script
from foreman_daemon.core.stakes import Discard, Effect, MoveRef, Push, Remove, Shelve
from foreman_daemon.judge.guard.readers.control import control_effects
from foreman_daemon.judge.guard.readers.databases import database_effects
from foreman_daemon.judge.guard.readers.files import file_effects
from foreman_daemon.judge.guard.readers.git import GitCommand, git_effects
from foreman_daemon.judge.guard.readers.inline import inline_as_shell
from foreman_daemon.judge.guard.readers.services import service_effects
from foreman_daemon.judge.guard.readers.tools import edit_effects, other_tool_effects
from foreman_daemon.judge.shell.reader import read_script


def effects_of(case: Case) -> tuple[Effect, ...]:
    """In running order."""
    if case.call is None:
        return ()
    if isinstance(case.call.operation, Edit):
        return tuple(edit_effects(case.call.tool, case.call.operation, case.place))
    if isinstance(case.call.operation, Other):
        return tuple(other_tool_effects(case.call, case.place))
    if case.script is None or case.script.read_only:
        return ()
    effects = list(_of_script(case.script, case, inline=True))
    # Adding and committing matter only to a later command that could lose the work, and must not cost a run of git.
    risks = (index for index, effect in enumerate(effects) if isinstance(effect, Remove | Discard | MoveRef))
    last_risk = max(risks, default=0)
    return tuple(
        effect
        for index, effect in enumerate(effects)
        if index < last_risk or not isinstance(effect, Shelve) or effect.into == "stash"
    )


def _of_script(script: Script, case: Case, inline: bool) -> Iterator[Effect]:
    backed_up, branch = False, ""
    for command in script.commands:
        yield from file_effects(command)
        if command.program == "git":
            git = GitCommand(command)
            for effect in git_effects(git):
                if isinstance(effect, Push):
                    yield replace(effect, branch=effect.branch or branch)
                elif not (backed_up and isinstance(effect, MoveRef) and effect.ref == "HEAD"):
                    yield effect
            backed_up |= _keeps_head(git)
            branch = git.enters() or branch
            continue
        yield from database_effects(command)
        yield from service_effects(command)
        yield from control_effects(command, case.place)
        if inline and not command.remote:
            yield from _of_inline(command, case)


def _keeps_head(git: GitCommand) -> bool:
    """`git branch backup && git reset --hard origin/main` loses no commit."""
    if git.verb in ("checkout", "switch"):
        return git.options.has("-b -c --create")
    return git.verb in ("branch", "tag") and bool(git.operands) and not git.options.has("-d -D --delete -l --list")


def _of_inline(command: Command, case: Case) -> Iterator[Effect]:
    for text in inline_as_shell(command, case.place.home):
        script = read_script(text, replace(case.place, cwd=command.cwd or "/nowhere"), case.variables)
        for effect in _of_script(script, case, inline=False):
            yield replace(effect, command=f"{command.program} (as {effect.command})")
