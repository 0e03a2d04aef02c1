"""The settings through which a host calls the supervisor, as data for the guard and for `install`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class NamesSetting:
    """A setting that gives the files of instructions other names."""

    file: str  # From the host's folder.
    read: Callable[[str], object]  # From the file's text to a name, a list of them, or None.
    is_fallback: bool = False  # The first of them that a folder has counts, and only where it has no AGENTS.md.


@dataclass(frozen=True, slots=True)
class HostFiles:
    folder: str  # From the home, and from the top of a project.
    variable: str  # It names another folder in place of the home's.
    names: tuple[str, ...]  # From the folder. `install` writes the first.
    below_variable: str = ""  # Where the variable names a folder further up: the way down from it.
    project_folder: str = ""  # Where a project has a folder of another name, too.
    installed: tuple[str, ...] = ()  # How the paths of our own files in the folder begin.
    events: tuple[str, ...] = ()  # A file that has our hooks must not lose one of these keys.
    wires: tuple[str, ...] = ()  # Patterns of what else keeps us wired in, besides our name.
    switches: tuple[str, ...] = ()  # Patterns of a setting that turns hooks off.
    instruction_names: NamesSetting | None = None

    def moved_to(self, variables: Mapping[str, str]) -> str:
        """The folder that the variable chooses, if it is set."""
        chosen = variables.get(self.variable)
        return f"{chosen.rstrip('/')}/{self.below_variable}".rstrip("/") if chosen else ""
