"""Whether what a call takes out of a file is still there afterwards: in its new text, or in a saved patch."""

import io
import os
from collections.abc import Sequence

from dotenv import dotenv_values

from foreman_daemon.core.case import View
from foreman_daemon.core.ownership import VersionState
from foreman_daemon.core.script import within
from foreman_daemon.core.stakes import Discard, SavedPatch
from foreman_daemon.workspace.git import find_root
from foreman_daemon.workspace.stakes.exposure import Exposure
from foreman_daemon.workspace.stamps import read_start, resolved

LARGEST = 2**22


def dropped_keys(path: str, new_text: str) -> list[str]:
    """Those of a `.env` whose value would be gone with them. A renamed key is not dropped."""
    old, new = (
        dotenv_values(stream=io.StringIO(text.removeprefix("\ufeff")), interpolate=False)
        for text in (read_start(path, LARGEST) or "", new_text)
    )
    return [key for key, value in old.items() if value and not new.get(key) and value not in new_text]


def in_patches(effect: Discard, found: Sequence[Exposure], view: View) -> list[Exposure]:
    """Each file whose changes are in a patch that is newer than it, and that the call leaves alone."""
    patches, commands = view.session.guard.patches, view.script.commands if view.script else ()
    if not (found and patches and (root := find_root(resolved(effect.cwd)))):
        return []
    cleans = any(command.argv[:2] == ("git", "clean") for command in commands)
    named = {command.path(word) for command in commands if command.program == "rm" for word in command.argv[1:]}
    saved: list[Exposure] = []
    for patch in patches:
        stays = patch.path not in named and not (cleans and within(patch.path, root))
        if patch.root == root and stays and (text := read_start(patch.path, LARGEST)):
            names = {line[6:].rstrip("\t") for line in text.split("\n") if line.startswith("+++ b/")}
            saved += [each for each in found if each not in saved and _holds(patch, names, each)]
    return saved


def _holds(patch: SavedPatch, names: set[str], exposure: Exposure) -> bool:
    loss, question = exposure
    is_whole = patch.has_staged or question.least is VersionState.UNSTAGED
    is_current = loss.changed_at <= os.path.getmtime(patch.path)
    return is_whole and is_current and os.path.relpath(loss.path, patch.root) in names
