"""What a call would destroy, read from the call alone."""

from collections.abc import Iterator
from dataclasses import replace

from foreman_daemon.core.case import Case
from foreman_daemon.core.events import Edit, Other
from foreman_daemon.core.script import Command, Script
from foreman_daemon.core.stakes import Copy, Discard, Effect, Irreversible, MoveRef, Remove, Shelve, Write
from foreman_daemon.judge.guard.readers.control import control_effects
from foreman_daemon.judge.guard.readers.creations import created_names
from foreman_daemon.judge.guard.readers.databases import database_effects
from foreman_daemon.judge.guard.readers.files import alterations, file_effects
from foreman_daemon.judge.guard.readers.git import GitCommand
from foreman_daemon.judge.guard.readers.git_sequence import GitSequence
from foreman_daemon.judge.guard.readers.inline import inline_as_shell
from foreman_daemon.judge.guard.readers.services import service_effects
from foreman_daemon.judge.guard.readers.tools import edit_effects, other_tool_effects
from foreman_daemon.judge.shell.reader import read_script

MOST_SCRIPTS = 20  # Of those that a call writes and then runs.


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
    effects = list(_Reading(case, case.script, follows_inline=True).effects())
    # Adding and committing matter only to a later command that could lose the work, and must not cost a run of git.
    risks = (index for index, effect in enumerate(effects) if isinstance(effect, Remove | Discard | MoveRef))
    last_risk = max(risks, default=0)
    return tuple(
        effect
        for index, effect in enumerate(effects)
        if index < last_risk or not isinstance(effect, Shelve) or effect.into == "stash"
    )


class _Reading:
    """One pass over a script, with what its earlier commands have established."""

    def __init__(self, case: Case, script: Script, follows_inline: bool) -> None:
        self._case, self._script, self._follows_inline = case, script, follows_inline
        self._git = GitSequence(script)
        self._created = set(case.session.guard.created)
        self._tested: set[str | None] = set()  # As in `[ -f .env ] || cp .env.example .env`.
        self._filters = False  # A loop compares each name before it acts, so we cannot tell which it reaches.
        self._texts: dict[str | None, str] = {}
        self._scripts_left = MOST_SCRIPTS

    def effects(self) -> Iterator[Effect]:
        for command in self._script.commands:
            if command.program in ("[", "test"):
                self._tested.update(map(command.path, command.argv[1:]))
                self._filters |= len(command.argv) > 2 and any(word.pattern or word.source for word in command.argv)
            for effect in self._of(command):
                if isinstance(effect, Write) and effect.text:
                    self._texts[effect.path] = effect.text
                if isinstance(effect, Copy) and effect.path in self._tested:
                    yield replace(effect, clobbers=False)
                elif self._filters and isinstance(effect, Remove):
                    yield replace(effect, targets=tuple(each for each in effect.targets if each.how == "path"))
                elif not self._removes_its_own(effect):
                    yield effect
            self._created.update(name.lower() for name in created_names(command))

    def _of(self, command: Command) -> Iterator[Effect]:
        yield from file_effects(command)
        if self._case.settings.guard.protected_paths:
            yield from alterations(command)
        if command.program == "git":
            yield from self._git.effects(GitCommand(command))
            return
        command = self._with_its_script(command)
        yield from database_effects(command)
        yield from service_effects(command)
        yield from control_effects(command, self._case.place)
        if self._follows_inline and not command.remote:
            yield from self._of_inline(command)

    def _removes_its_own(self, effect: Effect) -> bool:
        names = effect.names if isinstance(effect, Irreversible) else ()
        return bool(names) and all(name.lower().rstrip("/") in self._created for name in names)

    def _with_its_script(self, command: Command) -> Command:
        """A file that the call wrote and now runs is read as if it came on stdin."""
        if self._texts and self._scripts_left and command.stdin is None and not command.writes:
            for word in (*command.argv[1:8], *(command.feed.argv[1:2] if command.feed else ())):
                if text := self._texts.get(command.path(word)):
                    self._scripts_left -= 1
                    return replace(command, argv=tuple(each for each in command.argv if each != word), stdin=text)
        return command

    def _of_inline(self, command: Command) -> Iterator[Effect]:
        case = self._case
        for text in inline_as_shell(command, case.place.home):
            script = read_script(text, replace(case.place, cwd=command.cwd or "/nowhere"), case.variables)
            for effect in _Reading(case, script, follows_inline=False).effects():
                yield replace(effect, command=f"{command.program} (as {effect.command})")
