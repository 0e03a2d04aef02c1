"""The settings in force for one caller. The files are read on every event, so a change needs no restart."""

import contextlib
import math
import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from foreman_daemon.config import repository
from foreman_daemon.config.repository import RepositoryFile, read_repository_file
from foreman_daemon.config.settings_file import Mistakes, read_settings, valid_settings
from foreman_daemon.config.trust import Trust
from foreman_daemon.config.variables import with_dotenv, without_own_keys
from foreman_daemon.core.case import Place
from foreman_daemon.core.settings import REPOSITORY_FILE, RepositorySettings, Settings
from foreman_daemon.core.text import digest, excerpt
from foreman_daemon.workspace.checkpoints.worth import tree_root

FILE_LIMIT = 2**20
MOST_REPOSITORIES = 64
TTL_VARIABLE = "FOREMAN_HOOK_SESSION_TTL_SECONDS"
DEFAULT_TTL = 7 * 86400.0


@dataclass(frozen=True, slots=True)
class Config:
    settings: Settings
    variables: Mapping[str, str]  # The caller's, over those of .env.
    callers: Mapping[str, str]  # The caller's alone.
    path: str
    session_ttl: float
    problems: tuple[str, ...] = ()  # Mistakes in the files: one line each, naming file, key and fix.
    repository: RepositoryFile | None = None

    @property
    def for_commands(self) -> dict[str, str]:
        return without_own_keys(self.variables, self.callers)


@dataclass(frozen=True, slots=True)
class _Reading:
    content: bytes | Mistakes
    settings: Settings
    problems: list[str]
    last_good: Settings  # Those of the last file that had no mistake.


class ConfigSource:
    def __init__(self, data_dir: str, keeps_last_good: bool = False) -> None:
        """Only the daemon `keeps_last_good` settings on disk; a command that merely looks writes nothing."""
        self._data_dir, self._keeps_last_good = data_dir, keeps_last_good
        self._readings: dict[str, _Reading] = {}
        self._merged: dict[str, tuple[Settings, RepositoryFile, Settings]] = {}
        self.shortest_ttl = DEFAULT_TTL  # Of any caller so far.

    def load(self, variables: Mapping[str, str]) -> Config:
        problems: list[str] = []
        callers = variables
        path = self._path(variables, problems)
        content, reading = content_of(path), self._readings.get(path)
        if reading is None or reading.content != content:
            reading = self._readings[path] = self._read(path, content)
        problems += reading.problems
        dotenv = f"{self._data_dir}/.env"
        if content := content_of(dotenv):
            variables, mistakes = (
                with_dotenv(variables, content) if isinstance(content, bytes) else (variables, content.args)
            )
            problems += [f"{dotenv}: {mistake}" for mistake in mistakes]
        ttl = _session_ttl(variables, problems)
        self.shortest_ttl = min(self.shortest_ttl, ttl)
        return Config(
            reading.settings, variables, callers, path, ttl, tuple(excerpt(problem, 1000) for problem in problems)
        )

    def at(self, place: Place, config: Config) -> Config:
        """With the settings of the repository around `place`, if it has any."""
        if (file := repository_file(self._data_dir, tree_root(place))) is None:
            return config
        known = self._merged.get(file.root)
        if known is None or known[0] is not config.settings or known[1] != file:
            if len(self._merged) >= MOST_REPOSITORIES:
                self._merged.clear()
            known = self._merged[file.root] = config.settings, file, file.over(config.settings)
        problems = (*config.problems, *filter(None, [file.notice]))
        return replace(config, settings=known[2], problems=problems, repository=file)

    def _path(self, variables: Mapping[str, str], problems: list[str]) -> str:
        named = variables.get("FOREMAN_CONFIG", "")
        if named.startswith("~/"):
            named = variables.get("HOME", "") + named[1:]
        if named and not os.path.isabs(named):
            # It would be found in whichever repository the agent works in, and no repository may choose the settings.
            problems.append(f"FOREMAN_CONFIG: {named!r} is ignored; make it an absolute path")
        return named if os.path.isabs(named) else f"{self._data_dir}/config.toml"

    def _read(self, path: str, content: bytes | Mistakes) -> _Reading:
        last_good = Path(self._data_dir, "last-good", f"{digest(path)}.toml")
        try:
            settings = good = _settings(content)
        except Mistakes as mistakes:
            good = self._last_good(path, last_good)
            settings, kept = _fallback(good, content)
            problems = [f"{path}: {mistake}. {kept}" for mistake in mistakes.args]
        else:
            problems = []
            if self._keeps_last_good and isinstance(content, bytes):
                _keep(last_good, content)
        return _Reading(content, settings, problems, good)

    def _last_good(self, path: str, copy: Path) -> Settings:
        with contextlib.suppress(Mistakes):
            return self._readings[path].last_good if path in self._readings else _settings(content_of(str(copy)))
        return Settings()


def repository_file(data_dir: str, root: str) -> RepositoryFile | None:
    content = content_of(f"{root}/{REPOSITORY_FILE}", repository.FILE_LIMIT)
    if isinstance(content, Mistakes):
        return RepositoryFile(root, b"", RepositorySettings(), content.args) if os.access(root, os.X_OK) else None
    if not content:
        return None
    settings, mistakes = read_repository_file(content)
    return RepositoryFile(root, content, settings, mistakes, not mistakes and Trust(data_dir, root).covers(content))


def _fallback(last_good: Settings, content: bytes | Mistakes) -> tuple[Settings, str]:
    """What is in force while the file has a mistake, and a sentence that says so."""
    if last_good != Settings():
        return last_good, "The last good settings stay in force."
    if isinstance(content, bytes) and (valid := valid_settings(content)) != Settings():
        return valid, "The file's valid settings are in force."
    return Settings(), "The default settings stay in force."


def content_of(path: str, limit: int = FILE_LIMIT) -> bytes | Mistakes:
    """Empty for a missing file."""
    try:
        with open(os.open(path, os.O_RDONLY | os.O_NONBLOCK), "rb") as file:
            content = file.read(min(os.fstat(file.fileno()).st_size, limit + 1))
    except (FileNotFoundError, NotADirectoryError):
        return b""
    except OSError as error:
        return Mistakes(f"cannot be read: {error.strerror}")
    size = f"{limit >> 20} MiB" if limit >> 20 else f"{limit >> 10} KiB"
    return content if len(content) <= limit else Mistakes(f"is over the limit of {size}")


def _settings(content: bytes | Mistakes) -> Settings:
    if isinstance(content, Mistakes):
        raise content
    return read_settings(content)


def _keep(copy: Path, content: bytes) -> None:
    with contextlib.suppress(OSError):  # On a full disk they still hold until the daemon stops.
        if not content:
            copy.unlink()
            return
        copy.parent.mkdir(0o700, exist_ok=True)
        draft = copy.with_suffix(".new")
        draft.touch(0o600)
        draft.write_bytes(content)
        draft.replace(copy)


def _session_ttl(variables: Mapping[str, str], problems: list[str]) -> float:
    text = variables.get(TTL_VARIABLE, "").strip()
    with contextlib.suppress(ValueError):
        if 0 < (seconds := float(text or DEFAULT_TTL)) < math.inf:
            return seconds
    problems.append(f"{TTL_VARIABLE}: expected a number of seconds above 0, got {text!r}. It is taken as 7 days.")
    return DEFAULT_TTL
