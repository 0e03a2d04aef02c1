"""What a git command means after the git commands before it in the same call."""

from collections.abc import Iterator
from dataclasses import replace

from foreman_daemon.core.case import View
from foreman_daemon.core.script import Script
from foreman_daemon.core.stakes import Discard, Effect, MoveRef, Push, PushTag
from foreman_daemon.judge.guard.effects.git import folder_of, git_effects, shelved_as_patch
from foreman_daemon.judge.readers.calls import spelling
from foreman_daemon.judge.readers.disposable import is_scratch
from foreman_daemon.judge.readers.git.calls import GitCall


class GitSequence:
    def __init__(self, script: Script, view: View) -> None:
        self._view = view
        self._tags = set(view.session.guard.tags)  # Those that the session has made.
        self._applies_a_patch = any(c.argv[:1] == ("patch",) or c.argv[:2] == ("git", "apply") for c in script.commands)
        self._cleans = any(c.argv[:2] == ("git", "clean") or c.program == "rm" for c in script.commands)
        self._branch = ""  # Empty while it is the one that the call began on.
        self._kept: set[str] = set()  # Branches whose commits now have another home.
        self._unstaged = False

    def effects(self, git: GitCall) -> Iterator[Effect]:
        for effect in git_effects(git):
            match effect:
                case Push():
                    yield replace(effect, branch=effect.branch or self._branch)
                case MoveRef():
                    ref = self._branch if effect.ref == "HEAD" and self._branch else effect.ref
                    if ref not in self._kept:
                        yield replace(effect, ref=ref)
                case Discard():
                    yield replace(effect, after_unstaging=self._unstaged)
                case _:
                    yield effect
        if git.verb == "diff" and git.output_file and (self._applies_a_patch or self._is_saved(git)):
            yield from shelved_as_patch(git)
        if git.pushes and folder_of(git):
            named = {each.source.removeprefix("refs/tags/") for each in git.refspecs}
            tags = self._tags if git.options.has("--tags --follow-tags") else self._tags & named
            yield from (PushTag(spelling(git.command), folder_of(git), tag) for tag in sorted(tags))
        self._note(git)

    def _is_saved(self, git: GitCall) -> bool:
        """All changes go to a patch that the user will still have."""
        path, view = git.patch_file, self._view
        is_whole = git.operands in ([], ["HEAD"])
        return bool(path and is_whole and not self._cleans and not is_scratch(path, view.place, view.variables))

    def _note(self, git: GitCall) -> None:
        options, here = git.options, self._branch or "HEAD"
        if git.verb == "merge" or (git.verb == "push" and not options.has("-d --delete -f --force")):
            self._kept.update(git.operands if git.verb == "merge" else git.operands[1:] or [here])
        elif git.verb in ("branch", "tag") and git.operands and not options.has("-d -D --delete -l --list"):
            self._kept.add(git.operands[1] if len(git.operands) > 1 else here)
        elif git.verb in ("checkout", "switch") and options.dashes is None:
            named = [git.new_branch] if git.new_branch else git.operands
            if len(named) == 1 and named[0].known and "." not in named[0]:
                self._branch = named[0]
        self._tags.update(filter(None, [git.new_tag]))
        self._unstaged |= git.unstages_all
