"""Finds AGENTS.md and its kin, and reads their bans. It blocks."""

import contextlib
import os
import re
import stat
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

from foreman_daemon.core.case import Place
from foreman_daemon.core.host_files import HostFiles
from foreman_daemon.core.instructions import InstructionsFound, PlacedBan
from foreman_daemon.core.paths import ancestry, expanded, shown
from foreman_daemon.core.requirements import Requirement
from foreman_daemon.core.script import absolute, within
from foreman_daemon.core.text import excerpt, listing
from foreman_daemon.judge.readers.language.bans import read_bans
from foreman_daemon.judge.readers.language.requirements.stated import read_requirements
from foreman_daemon.workspace.checkpoints.worth import is_too_wide
from foreman_daemon.workspace.git import Git, GitError, git_dirs
from foreman_daemon.workspace.snapshot import snapshot_of
from foreman_daemon.workspace.stamps import resolved, stamp_of

FILE_LIMIT = 64_000  # Characters.
TOTAL_LIMIT = 200_000
MOST_BANS = 80
MOST_IMPORTS = 10
OVERRIDE = "agents.override.md"  # It takes the place of the AGENTS.md beside it.
NAMES = (OVERRIDE, "agents.md", "claude.md", "claude.local.md", "gemini.md")
_IMPORT = r"(?m)(?:^|(?<=\s))@([\w./~-]{1,200}\.md)\b"
_NOT_UTF8 = re.compile("[\0\udc80-\udcff]")  # A byte that did not decode, or half of a character of UTF-16.

_bans_in = lru_cache(maxsize=64)(read_bans)
_requirements_in = lru_cache(maxsize=64)(read_requirements)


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
    required: list[Requirement] = []
    files, problems = {}, []
    for path, folder in found:  # It grows by what they import.
        if resolved(path) in files:
            continue
        name = files[resolved(path)] = shown(path, place)
        text, fault = _text_in(path) if room > 0 else ("", f"the files before it hold over {TOTAL_LIMIT:,} characters")
        room -= len(text)
        reach, imports = folder or _reach(path, top), _imports(text, path, place)
        in_it = _bans_in(text, name)
        bans += [PlacedBan(ban, reach) for ban in in_it]
        required += [
            replace(each, folder=os.path.join(reach, each.folder).rstrip("/")) for each in _requirements_in(text, name)
        ]
        found += [(each, reach) for each in imports[:MOST_IMPORTS]]
        if in_it and len(bans) > MOST_BANS:
            first = bans[max(MOST_BANS, len(bans) - len(in_it))].ban.line
            fault = fault or f"from line {first} on it is past the limit of {MOST_BANS} bans in all files"
        if len(imports) > MOST_IMPORTS:
            left = listing([shown(each, place) for each in imports[MOST_IMPORTS:]])
            fault = fault or f"it imports over {MOST_IMPORTS} files, which leaves out {left}"
        problems += [excerpt(f"Bans in {name} may be missed: {fault}.", 1000)] if fault else []
    return InstructionsFound(tuple(bans[:MOST_BANS]), tuple(files.values()), tuple(problems), tuple(required))


def _text_in(path: str) -> tuple[str, str]:
    """As much as can be read, and why that is not all."""
    try:
        if not stat.S_ISREG(os.stat(path).st_mode):
            return "", "it is not a plain file"
        with open(path, encoding="utf-8-sig", errors="surrogateescape") as file:
            text = file.read(FILE_LIMIT + 1)
    except OSError as error:
        return "", f"it cannot be read ({error.strerror})"
    if wrong := _NOT_UTF8.search(text):
        line = text.count("\n", 0, wrong.start()) + 1
        return _NOT_UTF8.sub("\ufffd", text[:FILE_LIMIT]), f"line {line} is not UTF-8; save the file as UTF-8"
    return text[:FILE_LIMIT], f"only its first {FILE_LIMIT:,} characters are read" * (len(text) > FILE_LIMIT)


def _reach(path: str, top: str) -> str:
    folder = os.path.dirname(path).removesuffix("/.claude")
    return os.path.relpath(folder, top) if folder != top and within(folder, top) else ""


def _is_one(path: str) -> bool:
    return path.endswith((".md", ".MD")) and os.path.basename(path).lower() in NAMES


def _files_in(folder: str) -> list[str]:
    """Under the two spellings that are in use, since listing a home directory at each prompt could be slow."""
    spellings = (f"{stem.upper()}.{rest}" for stem, _, rest in (name.partition(".") for name in NAMES))
    present = {name.lower(): path for name in (*NAMES, *spellings) if os.path.lexists(path := f"{folder}/{name}")}
    is_overridden = os.path.isfile(present.get(OVERRIDE, ""))
    return [path for name, path in present.items() if not (name == "agents.md" and is_overridden)]


def _imports(text: str, path: str, place: Place) -> list[str]:
    named = (absolute(os.path.dirname(path), expanded(name, place)) for name in re.findall(_IMPORT, text))
    return list(filter(os.path.lexists, dict.fromkeys(named)))


def _tracked(place: Place) -> Sequence[str]:
    with contextlib.suppress(GitError):
        if place.root and not is_too_wide(place.root, place):
            return _listed(place.root, stamp_of(f"{git_dirs(place.root)[0]}/index"))
    return ()


@lru_cache(maxsize=16)
def _listed(root: str, index: object) -> Sequence[str]:
    """Kept while the index is the same, so that most prompts start no git for it."""
    return [absolute(root, name) for name in Git(root).names("ls-files") if _is_one(name)]
