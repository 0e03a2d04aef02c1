"""Where the hosts look for instructions. It blocks."""

import contextlib
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

from foreman_daemon.core.case import Place
from foreman_daemon.core.errors import Invalid
from foreman_daemon.core.host_files import HostFiles
from foreman_daemon.core.paths import ancestry, shown
from foreman_daemon.core.script import absolute, within
from foreman_daemon.workspace.checkpoints.worth import is_too_wide
from foreman_daemon.workspace.git import Git, GitError, git_dirs
from foreman_daemon.workspace.stamps import read_start, stamp_of

OVERRIDE = "agents.override.md"  # It takes the place of the AGENTS.md beside it.
NAMES = (OVERRIDE, "agents.md", "claude.md", "claude.local.md", "gemini.md")
MOST_FOLDERS = 200  # Below one folder of rules. Its links may form a loop.
LARGEST_SETTINGS = 2**20


@dataclass(frozen=True, slots=True)
class _Shelf:
    """What a host's folder holds, in a project or in the home."""

    names: tuple[str, ...]
    rules: str  # A folder of further files,
    ending: str  # whose names end so,
    scope_key: str  # and whose frontmatter may limit them to some paths.


_SHELVES = {
    ".claude": _Shelf(NAMES, "rules", ".md", "paths"),
    ".github": _Shelf(("copilot-instructions.md",), "instructions", ".instructions.md", "applyTo"),
}


@dataclass(frozen=True, slots=True)
class InstructionFile:
    path: str
    folder: str = ""  # From the top, if it reaches no further than that.
    scope_key: str = ""


class Places:
    """The user's own files for these `hosts`, those from the working directory upwards, then the subfolders'."""

    def __init__(self, place: Place, variables: Mapping[str, str], hosts: Iterable[HostFiles]) -> None:
        self._place, self._top = place, place.root or place.cwd
        self._homes = {host: host.moved_to(variables) or f"{place.home}/{host.folder}" for host in hosts}
        self.problems: list[str] = []
        self._added = [name for host in self._homes for name in self._configured(host, as_fallback=False)]
        self._fallbacks = [name for host in self._homes for name in self._configured(host, as_fallback=True)]

    def files(self, uncommitted: Sequence[str]) -> Iterator[InstructionFile]:
        for host, folder in self._homes.items():
            yield from map(InstructionFile, (*_named(folder, NAMES), *_present(folder, self._added)))
            if shelf := _SHELVES.get(host.project_folder or host.folder):
                yield from _on_shelf(folder, shelf, "")
        above = list(ancestry(self._place.cwd))
        others = (*self._added, *self._fallbacks)
        listed = (*_tracked(self._place, others), *uncommitted)
        below = sorted({_owner(path) for path in listed if _is_one(path, others)} - {*above, self._place.home})
        for folder in dict.fromkeys((*above, self._place.home, *below)):
            is_below = folder != self._top and within(folder, self._top) and folder != self._place.home
            reach = os.path.relpath(folder, self._top) if is_below else ""
            yield from (InstructionFile(path, reach) for path in self._in(folder))
            for name, shelf in _SHELVES.items() if folder != self._place.home else ():
                yield from _on_shelf(f"{folder}/{name}", shelf, reach)

    def _in(self, folder: str) -> list[str]:
        usual = _named(folder, NAMES)
        has_agents = any(os.path.basename(path).lower().startswith("agents.") for path in usual)
        return [*usual, *_present(folder, self._added), *([] if has_agents else _present(folder, self._fallbacks)[:1])]

    def _configured(self, host: HostFiles, as_fallback: bool) -> list[str]:
        """The names that the project's settings for the host give, or else the user's."""
        setting = host.instruction_names
        if setting is None or setting.is_fallback != as_fallback:
            return []
        for path in (f"{self._top}/{host.folder}/{setting.file}", f"{self._homes[host]}/{setting.file}"):
            try:
                text = read_start(path, LARGEST_SETTINGS)
                value = setting.read(text.removeprefix("\ufeff")) if text and text.strip() else None
            except (Invalid, OSError, ValueError, RecursionError) as error:
                self.problems.append(
                    f"Files of instructions that {shown(path, self._place)} names are missed: {error}."
                )
                continue
            if value is not None:
                named = value if isinstance(value, list) else [value]
                return [name for name in named[:20] if isinstance(name, str) and name.strip()]
        return []


def _on_shelf(folder: str, shelf: _Shelf, reach: str) -> Iterator[InstructionFile]:
    if not os.path.isdir(folder):
        return
    yield from (InstructionFile(path, reach) for path in _named(folder, shelf.names))
    for below, _, names in sorted(islice(os.walk(f"{folder}/{shelf.rules}", followlinks=True), MOST_FOLDERS)):
        rules = sorted(name for name in names if name.endswith(shelf.ending))
        yield from (InstructionFile(f"{below}/{name}", reach, shelf.scope_key) for name in rules)


def _named(folder: str, names: Sequence[str]) -> list[str]:
    """Under the two spellings that are in use, since listing a home directory at each prompt could be slow."""
    spellings = (f"{stem.upper()}.{rest}" for stem, _, rest in (name.partition(".") for name in names))
    present = {os.path.basename(path).lower(): path for path in _present(folder, (*names, *spellings))}
    is_overridden = os.path.isfile(present.get(OVERRIDE, ""))
    return [path for name, path in present.items() if not (name == "agents.md" and is_overridden)]


def _present(folder: str, names: Iterable[str]) -> list[str]:
    return [path for name in names if os.path.lexists(path := f"{folder}/{name}")]


def _owner(path: str) -> str:
    """The folder that a file of instructions is about."""
    for name in _SHELVES:
        path = path.partition(f"/{name}/")[0] + "/" if f"/{name}/" in path else path
    return os.path.dirname(path)


def _is_one(path: str, others: Sequence[str]) -> bool:
    name = os.path.basename(path)
    is_shelved = any(f"/{folder}/" in path for folder in _SHELVES)
    return name in others or (name.endswith((".md", ".MD")) and (name.lower() in NAMES or is_shelved))


def _tracked(place: Place, others: tuple[str, ...]) -> Sequence[str]:
    with contextlib.suppress(GitError):
        if place.root and not is_too_wide(place.root, place):
            return _listed(place.root, others, stamp_of(f"{git_dirs(place.root)[0]}/index"))
    return ()


@lru_cache(maxsize=16)
def _listed(root: str, others: tuple[str, ...], index: object) -> Sequence[str]:
    """Kept while the index is the same, so that most prompts start no git for it."""
    return [absolute(root, name) for name in Git(root).names("ls-files") if _is_one(f"/{name}", others)]
