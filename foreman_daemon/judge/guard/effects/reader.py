"""What a call would destroy, read from the call alone."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from foreman_daemon.core.case import View
from foreman_daemon.core.events import Edit, Other, Shell, ToolCall
from foreman_daemon.core.paths import has_protected_paths
from foreman_daemon.core.script import Command, Script
from foreman_daemon.core.stakes import Copy, Discard, Effect, Irreversible, MoveRef, Remove, Shelve, Unread, Write
from foreman_daemon.judge.guard.banned import has_bans_on_paths
from foreman_daemon.judge.guard.effects.control import control_effects
from foreman_daemon.judge.guard.effects.creations import created_names
from foreman_daemon.judge.guard.effects.databases import FILE_CLIENTS, SQL_CLIENTS, database_effects
from foreman_daemon.judge.guard.effects.files import alterations, file_effects
from foreman_daemon.judge.guard.effects.git_sequence import GitSequence
from foreman_daemon.judge.guard.effects.inline import inline_as_shell
from foreman_daemon.judge.guard.effects.services import service_effects
from foreman_daemon.judge.guard.effects.tools import edit_effects, other_tool_effects
from foreman_daemon.judge.guard.effects.unread import BLINDLY, with_blind_writes
from foreman_daemon.judge.readers.git.calls import read_git, teed_diff
from foreman_daemon.judge.readers.shell.limits import destructive_part
from foreman_daemon.judge.readers.shell.reader import TOO_DEEP, read_script, read_shell
from foreman_daemon.judge.readers.shell.wrappers import SHELLS

MOST_SCRIPTS = 20
_INTERPRETERS = SHELLS | SQL_CLIENTS | FILE_CLIENTS | {"source", ".", "node", "bun", "ruby", "perl", "tsx"}


def effects_of(view: View, scripts: Mapping[str, str] | None = None) -> tuple[Effect, ...]:
    """In running order. `scripts` has the text of files that the call runs, by path."""
    if view.call is None:
        return ()
    if isinstance(operation := view.call.operation, Edit):
        return tuple(with_blind_writes(view, edit_effects(view.call.tool, operation, view.place)))
    if not isinstance(operation, Shell):
        return tuple(other_tool_effects(view.call, view.place)) if isinstance(operation, Other) else ()
    script = read_shell(operation, view.place, view.variables, scripts) if scripts else view.script
    if script is None or script.read_only:
        return () if script else unread_effects(view)
    effects = list(_Reading(view, script, scripts or {}, follows_inline=True).effects())
    if operation.dialect == "powershell":
        effects = [replace(effect, command=f"PowerShell (as {effect.command})") for effect in effects]
    # Adding and committing matter only to a later command that could lose the work, and must not cost a run of git.
    risks = (index for index, effect in enumerate(effects) if isinstance(effect, Remove | Discard | MoveRef))
    last_risk = max(risks, default=0)
    return tuple(
        effect
        for index, effect in enumerate(effects)
        if index < last_risk or not isinstance(effect, Shelve) or effect.into == "stash"
    )


def unread_effects(view: View) -> tuple[Effect, ...]:
    """All that can be said of a call whose reading has failed."""
    shell = view.call.operation if view.call and isinstance(view.event, ToolCall) else None
    part = destructive_part(shell.command) if isinstance(shell, Shell) else ""
    return (Unread(part, "the command could not be read"),) if part else ()


def files_run(command: Command) -> list[str]:
    """The files whose text may be what the command runs."""
    if command.program.startswith("python") or command.program in _INTERPRETERS:
        words = (*command.argv[1:8], *(command.feed.argv[1:2] if command.feed else ()))
    else:
        words = tuple(word for word in command.argv[:1] if "/" in word)
    rehearses = any(re.fullmatch("--?(dry-?run|help|h|check)", word) for word in command.argv[1:8])
    return [] if rehearses else list(filter(None, map(command.path, words)))


class _Reading:
    """One pass over a script, with what its earlier commands have established."""

    def __init__(self, view: View, script: Script, texts: Mapping[str, str], follows_inline: bool) -> None:
        self._view, self._script, self._follows_inline = view, script, follows_inline
        self._git = GitSequence(script, view)
        self._created = set(view.session.guard.created)
        self._tested: set[str | None] = set()  # As in `[ -f .env ] || cp .env.example .env`.
        self._filters = False  # A loop compares each name before it acts, so we cannot tell which it reaches.
        self._texts: dict[str, str] = {**texts}
        self._scripts_left = MOST_SCRIPTS

    def effects(self) -> Iterator[Effect]:
        for command in self._script.commands:
            if command.program in ("[", "test"):
                self._tested.update(map(command.path, command.argv[1:]))
                self._filters |= len(command.argv) > 2 and any(word.pattern or word.source for word in command.argv)
            for effect in with_blind_writes(self._view, self._of(command)):
                if isinstance(effect, Write) and effect.text:
                    self._texts[effect.path] = effect.text
                if isinstance(effect, Copy) and effect.path in self._tested:
                    yield replace(effect, clobbers=False)
                elif isinstance(effect, Remove) and effect.verb == BLINDLY and effect.targets[0].path in self._tested:
                    continue
                elif self._filters and isinstance(effect, Remove):
                    yield replace(effect, targets=tuple(each for each in effect.targets if each.how == "path"))
                elif not self._removes_its_own(effect):
                    yield effect
            self._created.update(name.lower() for name in created_names(command))
        if self._script.unread:
            yield Unread(self._script.unread, "it is in a part of the command that is too long or odd to read")

    def _of(self, command: Command) -> Iterator[Effect]:
        yield from file_effects(command)
        if has_protected_paths(self._view) or has_bans_on_paths(self._view):
            yield from alterations(command)
        if git := read_git(command) or teed_diff(command):
            yield from self._git.effects(git)
            return
        command = self._with_its_script(command)
        yield from database_effects(command)
        yield from service_effects(command)
        yield from control_effects(command, self._view.place)
        if self._follows_inline and not command.remote:
            yield from self._of_inline(command)

    def _removes_its_own(self, effect: Effect) -> bool:
        names = effect.names if isinstance(effect, Irreversible) else ()
        return bool(names) and all(name.lower().rstrip("/") in self._created for name in names)

    def _with_its_script(self, command: Command) -> Command:
        """A file that the session wrote and now runs is read as if it came on stdin."""
        if self._texts and self._scripts_left and command.stdin is None and not command.writes:
            for path in files_run(command):
                if text := self._texts.get(path):
                    self._scripts_left -= 1
                    rest = (word for word in command.argv[1:] if command.path(word) != path)
                    return replace(command, argv=(command.argv[0], *rest), stdin=text)
        return command

    def _of_inline(self, command: Command) -> Iterator[Effect]:
        view = self._view
        for text in inline_as_shell(command, view.place.home):
            script = read_script(text, replace(view.place, cwd=command.cwd or "/nowhere"), view.variables)
            self._follows_inline &= script.problem != TOO_DEEP  # Each reading has limits of its own.
            for effect in _Reading(view, script, {}, follows_inline=False).effects():
                yield replace(effect, command=f"{command.program} (as {effect.command})")
