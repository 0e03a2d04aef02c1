"""The `[crew]` table of config.toml."""

from pydantic import Field

from foreman_daemon.core.table import Table


class CrewSettings(Table):
    max_depth: int = Field(default=2, ge=1, le=8)
    max_concurrent: int = Field(default=8, ge=1)  # At each depth, for the whole daemon.
    max_children: int = Field(default=200, ge=0)  # For one session and all below it, deleted ones included.
    max_turns: int = Field(default=100, ge=1)  # For one child, so that two cannot wake each other for ever.
    timeout_seconds: float = Field(default=1800, gt=0, le=7 * 86400)  # For one turn, from when it leaves the queue.
    retention_days: float = Field(default=7, gt=0, allow_inf_nan=False)
    pi_command: tuple[str, ...] = ()  # By default the parent's own Pi, else `pi` on the caller's PATH.
