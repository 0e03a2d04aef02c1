"""The settings in force, each with the place where it is written."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from foreman_daemon.config.lines import Location, line_finder
from foreman_daemon.config.settings_file import key_of
from foreman_daemon.config.source import Config, content_of
from foreman_daemon.core.settings import Settings
from foreman_daemon.core.table import Table

_ALWAYS_SHOWN = {"mode", "require_tests", "receipts"}
_ADDED_UP = ("guard.protected_paths", "guard.commands", "evidence.commands")


class ListedSetting(NamedTuple):
    key: str
    value: Any
    file: str = ""  # Empty for a default.
    line: int = 0


def settings_in_force(config: Config, own: Settings) -> tuple[list[ListedSetting], list[ListedSetting]]:
    """Those that count, and those of the repository that do not. `own` are the user's alone."""
    content, repository = content_of(config.path), config.repository
    mine = list(_written(own, config.path, content if isinstance(content, bytes) else b""))
    theirs = list(_written(repository.settings, repository.path, repository.content)) if repository else []
    merged = [(each.key, each.value) for each in _written(config.settings, "", b"")]

    def counts(each: ListedSetting) -> bool:
        anchored = each.key == "guard.protected_paths" and each.value.startswith("/")
        return anchored or (each.key, each.value) in merged

    kept = [each for each in (*mine, *theirs) if counts(each)]
    defaults = Settings().model_dump(include=_ALWAYS_SHOWN).items()
    unset = [ListedSetting(key, value) for key, value in defaults if all(each.key != key for each in kept)]
    return [*unset, *kept], [each for each in theirs if not counts(each)]


def _written(settings: Table, path: str, content: bytes) -> Iterator[ListedSetting]:
    line_of = line_finder(content)

    def walk(location: Location, value: Any) -> Iterator[ListedSetting]:
        if isinstance(value, dict) and value:
            for name, inner in value.items():
                yield from walk((*location, name), inner)
        elif key_of(location) in _ADDED_UP:
            for index, entry in enumerate(value):
                yield ListedSetting(key_of(location), entry, path, line_of((*location, index)))
        elif location:
            yield ListedSetting(key_of(location), value, path, line_of(location))

    return walk((), settings.model_dump(mode="json", exclude_unset=True))
