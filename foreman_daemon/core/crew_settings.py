"""The `[crew]` table of config.toml."""

from foreman_daemon.core.table import Table


class CrewSettings(Table):
    pass
