"""The settings in force for one caller."""

from collections.abc import Mapping
from dataclasses import dataclass

from foreman_daemon.core.settings import Settings


@dataclass(frozen=True, slots=True)
class Config:
    settings: Settings
    variables: Mapping[str, str]  # The caller's, over those of .env.
    path: str
    session_ttl: float
    problems: tuple[str, ...] = ()  # Mistakes in the files: one line each, naming file, key and fix.


class ConfigSource:
    def __init__(self, data_dir: str) -> None:
        self._data_dir = data_dir

    def load(self, variables: Mapping[str, str]) -> Config:
        return Config(Settings(), variables, f"{self._data_dir}/config.toml", 604800)
