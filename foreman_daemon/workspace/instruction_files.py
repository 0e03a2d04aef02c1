"""Finds AGENTS.md and its kin, and reads their bans. It blocks."""

import contextlib
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache

from foreman_daemon.core.case import Place
from foreman_daemon.core.host_files import HostFiles
from foreman_daemon.core.instructions import InstructionsFound, PlacedBan
from foreman_daemon.core.paths import ancestry, expanded, shown
from foreman_daemon.core.script import absolute, within
from foreman_daemon.judge.readers.language.bans import read_bans
from foreman_daemon.workspace.checkpoints.worth import is_too_wide
from foreman_daemon.workspace.git import Git, GitError, git_dirs
from foreman_daemon.workspace.snapshot import snapshot_of
from foreman_daemon.workspace.stamps import resolved, stamp_of, text_of

FILE_LIMIT = 64_000  # Characters.
TOTAL_LIMIT = 200_000
MOST_BANS = 80
MOST_IMPORTS = 10
OVERRIDE = "agents.override.md"  # It takes the place of the AGENTS.md beside it.
NAMES = (OVERRIDE, "agents.md", "claude.md", "claude.local.md", "gemini.md")
_IMPORT = r"(?m)(?:^|(?<=\s))@([\w./~-]{1,200}\.md)\b"

_bans_in = lru_cache(maxsize=64)(read_bans)


def read_instructions(
    place: Place, variables: Mapping[str, str], hosts: Iterable[HostFiles], uncommitted: Sequence[str] | None = None
) -> InstructionsFound:
    """The user's own files for these `hosts`, those from the working directory upwards, then the subfolders'."""
    top, room = place.root or place.cwd, TOTAL_LIMIT
    if uncommitted is None:
        uncommitted = [version.path for version in snapshot_of(place, 0).versions or ()]
    own = [variables.get(host.variable) or f"{place.home}/{host.folder}" for host in hosts]
    above = [each for folder in ancestry(place.cwd) for each in (folder, f"{folder}/.claude") if folder != place.home]
    below = sorted({os.path.dirname(path) for path in (*_tracked(place), *uncommitted) if _is_one(path)} - {*above})
    found = [(path, "") for folder in (*own, *above, place.home) for path in _files_in(folder)]
    for folder in below:
        found += [(path, os.path.relpath(folder.removesuffix("/.claude"), top)) for path in _files_in(folder)]
    bans: list[PlacedBan] = []
    files, unread = {}, []
    for path, folder in found:  # It grows by what they import.
        if resolved(path) in files:
            continue
        name = files[resolved(path)] = shown(path, place)
        text = (text_of(path, FILE_LIMIT + 1) or "").removeprefix("\ufeff") if room > 0 else None
        if text is None or len(text) > FILE_LIMIT or len(bans) >= MOST_BANS:
            unread.append(name)
        room -= len(text or "")
        reach = folder or _reach(path, top)
        bans += [PlacedBan(ban, reach) for ban in _bans_in((text or "")[:FILE_LIMIT], name)]
        found += [(each, reach) for each in _imports(text or "", path, place)]
    return InstructionsFound(tuple(bans[:MOST_BANS]), tuple(files.values()), tuple(unread))


def _reach(path: str, top: str) -> str:
    folder = os.path.dirname(path).removesuffix("/.claude")
    return os.path.relpath(folder, top) if folder != top and within(folder, top) else ""


def _is_one(path: str) -> bool:
    return path.endswith((".md", ".MD")) and os.path.basename(path).lower() in NAMES


def _files_in(folder: str) -> list[str]:
    """Under the two spellings that are in use, since listing a home directory at each prompt could be slow."""
    spellings = (f"{stem.upper()}.{rest}" for stem, _, rest in (name.partition(".") for name in NAMES))
    present = {name.lower(): path for name in (*NAMES, *spellings) if os.path.isfile(path := f"{folder}/{name}")}
    return [path for name, path in present.items() if not (name == "agents.md" and OVERRIDE in present)]


def _imports(text: str, path: str, place: Place) -> Iterator[str]:
    for name in re.findall(_IMPORT, text)[:MOST_IMPORTS]:
        if os.path.isfile(imported := absolute(os.path.dirname(path), expanded(name, place))):
            yield imported


def _tracked(place: Place) -> Sequence[str]:
    with contextlib.suppress(GitError):
        if place.root and not is_too_wide(place.root, place):
            return _listed(place.root, stamp_of(f"{git_dirs(place.root)[0]}/index"))
    return ()


@lru_cache(maxsize=16)
def _listed(root: str, index: object) -> Sequence[str]:
    """Kept while the index is the same, so that most prompts start no git for it."""
    return [absolute(root, name) for name in Git(root).names("ls-files") if _is_one(name)]
