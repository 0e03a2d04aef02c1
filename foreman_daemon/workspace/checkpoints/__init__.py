"""Checkpoints: what git could not restore, kept in a separate git directory under the data directory."""

from foreman_daemon.workspace.checkpoints.keeper import Checkpoints

__all__ = ["Checkpoints"]
