"""Paths, as people write them and as patterns match them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from wcmatch import glob

from foreman_daemon.core.case import Place, Project, View
from foreman_daemon.core.script import within

GLOB_FLAGS = glob.GLOBSTAR | glob.DOTGLOB | glob.CASE


def shown(path: str, place: Place) -> str:
    """From the top of the project, else from `~`. Bytes that are not UTF-8 become question marks."""
    top = place.root or place.cwd
    if path != top and top not in ("/", place.home) and within(path, top):
        path = path[len(top) + 1 :]
    elif place.home != "/" and within(path, place.home):
        path = "~" + path[len(place.home) :]
    return printable(path)


def printable(name: str) -> str:
    return name.encode(errors="replace").decode()


def ancestry(path: str) -> Iterator[str]:
    """The path, then each folder above it."""
    while path:
        yield path
        path = path.rpartition("/")[0]


def matches_pattern(relative: str, pattern: str) -> bool:
    """As in .gitignore: a pattern with no slash matches at any depth, and a folder's covers what is in it."""
    pattern = pattern.rstrip("/").removeprefix("./")
    if not pattern:
        return False
    pattern = pattern.lstrip("/") if "/" in pattern else f"**/{pattern}"
    if pattern.endswith("/**"):  # What is in the folder, and not the folder itself.
        pattern = pattern[:-1]
    return compiled_glob(f"{pattern}/**").match(relative.strip("/") + "/")


def matches_absolute(path: str, pattern: str, place: Place) -> bool:
    """For a pattern that begins with `/` or `~`. The name of the home folder is no pattern."""
    if pattern == "~" or pattern.startswith("~/"):
        pattern = glob.escape(place.home) + pattern[1:]
    return pattern.startswith(("/", "~")) and matches_pattern(path, pattern)


@lru_cache(maxsize=4096)
def compiled_glob(pattern: str) -> glob.WcMatcher[str]:
    """Any text is a pattern, and no number of wildcards makes a match slow."""
    return glob.compile(pattern, flags=GLOB_FLAGS)


def has_protected_paths(view: View) -> bool:
    return any(each.guard.protected_paths for each in (view.settings, *(each.settings for each in view.projects)))


def protector_of(view: View, path: str) -> tuple[str, bool] | None:
    """The pattern that protects the path in any tree that holds it, and whether it comes from an untrusted file."""
    here = Project(view.place.root or view.place.cwd, view.settings, ())
    for project in (here, *view.projects):
        guard = project.settings.guard
        if pattern := protecting_pattern(path, guard.protected_paths, replace(view.place, root=project.root)):
            return pattern, pattern in guard.untrusted_paths
    return None


def protecting_pattern(path: str, patterns: Sequence[str], place: Place) -> str | None:
    """The first of `guard.protected_paths` that covers the path."""
    top = place.root or place.cwd
    for pattern in patterns:
        if matches_absolute(path, pattern, place):
            return pattern
        if path != top and within(path, top) and matches_pattern(path[len(top) :], pattern):
            return pattern
    return None


def expanded(path: str, place: Place) -> str:
    return place.home + path[1:] if path == "~" or path.startswith("~/") else path
