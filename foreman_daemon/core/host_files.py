"""The settings through which a host calls the supervisor, as data for the guard and for `install`."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class HostFiles:
    folder: str  # From the home, and from the top of a project.
    variable: str  # It names another folder in place of the home's.
    names: tuple[str, ...]  # From the folder. `install` writes the first.
    project_folder: str = ""  # Where a project has a folder of another name, too.
    installed: tuple[str, ...] = ()  # How the paths of our own files in the folder begin.
    events: tuple[str, ...] = ()  # A file that has our hooks must not lose one of these keys.
    wires: tuple[str, ...] = ()  # Patterns of what else keeps us wired in, besides our name.
    switches: tuple[str, ...] = ()  # Patterns of a setting that turns hooks off.
