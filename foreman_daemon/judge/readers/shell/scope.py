"""What a shell knows at one point of a script."""

from collections import ChainMap
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from tree_sitter import Node

from foreman_daemon.core.script import Command, Redirect


@dataclass(slots=True)
class Scope:
    cwd: str | None
    values: ChainMap[str, list[str]] = field(default_factory=ChainMap)  # Marked text; several for an array.
    functions: dict[str, Node] = field(default_factory=dict)
    exported: Mapping[str, str] = field(default_factory=dict)  # By the script itself.
    arguments: list[str] = field(default_factory=list)
    earlier: tuple[str | None, ...] = ()  # For `cd -` and `popd`.
    cwd_if_missing: str | None = None
    stops_on_error: bool = False
    open_ended: bool = False  # A variable that we have not seen set may be set all the same, or ends the script.
    remote: bool = False

    def subshell(self) -> "Scope":
        return replace(self, values=self.values.new_child())


@dataclass(frozen=True, slots=True)
class Plumbing:
    """How a statement is connected to those around it."""

    stdin: str | None = None
    feed: Command | None = None
    redirects: tuple[Redirect, ...] = ()
    piped: bool = False
    silenced: bool = False
    background: bool = False
    wrappers: tuple[str, ...] = ()  # Of the shell or `xargs` that runs it.
    checked: bool = False  # What follows depends on its status.
    decides: bool = False  # The whole script succeeds only if it runs and succeeds.
