"""The `[hooks.responsibilities."<id>"]` tables of config.toml."""

from foreman_daemon.core.table import Table


class ResponsibilitySettings(Table):
    enabled: bool = True


class BudgetSettings(Table):
    pass
