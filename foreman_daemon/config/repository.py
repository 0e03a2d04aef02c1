"""A repository's own settings, and how much of them counts with and without the user's trust."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from wcmatch import glob

from foreman_daemon.config.settings_file import Mistakes, read_as, valid_part
from foreman_daemon.core.script import within
from foreman_daemon.core.settings import REPOSITORY_FILE, EvidenceSettings, Level, RepositorySettings, Settings
from foreman_daemon.judge.catalog import RULES

FILE_LIMIT = 64 * 1024
MOST_UNTRUSTED_PATHS = 200


@dataclass(frozen=True, slots=True)
class RepositoryFile:
    root: str
    content: bytes
    settings: RepositorySettings  # Less its mistakes.
    mistakes: tuple[str, ...]
    trusted: bool = False

    @property
    def path(self) -> str:
        return f"{self.root}/{REPOSITORY_FILE}"

    @property
    def notice(self) -> str:
        """A host may show this to the agent too, so it quotes nothing from the file."""
        if self.trusted:
            return ""
        line = re.search(r"(line \d{1,9})(?:, column \d+)?\)$", self.mistakes[0]) if self.mistakes else None
        where = f" on {line[1]}" if line else ""
        mistaken = f" It has a mistake{where}, which `foremand config` names." if self.mistakes else ""
        return f"{self.path} is not trusted, so it runs and loosens nothing: see `foremand trust`.{mistaken}"

    def over(self, own: Settings) -> Settings:
        """The user's settings with this file's laid over them."""
        return _trusted(own, self.settings) if self.trusted else _tightened(own, self.settings, self.root)


@lru_cache(maxsize=32)
def read_repository_file(content: bytes) -> tuple[RepositorySettings, tuple[str, ...]]:
    """Its valid settings, and its mistakes."""
    try:
        return read_as(content, RepositorySettings), ()
    except Mistakes as mistakes:
        return valid_part(content, RepositorySettings), mistakes.args


def level_of(rule: str, settings: Settings) -> Level:
    return RULES[rule].level_in(settings)


def is_looser(level: Level, than: Level) -> bool:
    return list(Level).index(level) < list(Level).index(than)


def _trusted(own: Settings, theirs: RepositorySettings) -> Settings:
    levels = {rule: level for rule, level in theirs.rules.items() if own.rules.get(rule) is not Level.OFF}
    taken = {rule.id for rule in own.guard.commands}
    guard = {
        "protected_paths": (*own.guard.protected_paths, *theirs.guard.protected_paths),
        "commands": (*own.guard.commands, *(rule for rule in theirs.guard.commands if rule.id not in taken)),
    }
    commands = {command.id: command for command in (*own.evidence.commands, *theirs.evidence.commands)}
    changes = {
        "require_tests": (theirs if "require_tests" in theirs.model_fields_set else own).require_tests,
        "ci": (theirs if "ci" in theirs.model_fields_set else own).ci,
        "rules": own.rules | levels,
        "guard": own.guard.model_copy(update=guard),
        "evidence": EvidenceSettings(commands=tuple(commands.values())),
    }
    return own.model_copy(update=changes)


def _tightened(own: Settings, theirs: RepositorySettings, root: str) -> Settings:
    levels = {
        rule: level
        for rule, level in theirs.rules.items()
        if own.rules.get(rule) is not Level.OFF and is_looser(level_of(rule, own), level)
    }
    paths = _inside(theirs.guard.protected_paths[:MOST_UNTRUSTED_PATHS], root)
    guard = {"protected_paths": (*own.guard.protected_paths, *paths), "untrusted_paths": paths}
    return own.model_copy(update={"rules": own.rules | levels, "guard": own.guard.model_copy(update=guard)})


def _inside(patterns: Sequence[str], root: str) -> tuple[str, ...]:
    """A leading slash then means the top of the repository, as it does in .gitignore."""
    return tuple(
        glob.escape(root) + (pattern[len(root) :] if within(pattern, root) else pattern)
        if pattern.startswith("/")
        else pattern
        for pattern in patterns
        if not pattern.startswith("~")
    )
