"""Which folders are surveyed at all, and which files are not worth keeping because a tool makes them again."""

import os

from foreman_daemon.core.case import Place
from foreman_daemon.core.script import within

# Never anyone's work, whether git ignores them or not.
CACHES = frozenset(
    """node_modules bower_components .pnpm-store .venv site-packages __pycache__ .pytest_cache .mypy_cache .ruff_cache
    .hypothesis .tox .nox .eggs .gradle .next .nuxt .svelte-kit .turbo .parcel-cache .terraform .dart_tool .stack-work
    .direnv .ipynb_checkpoints .DS_Store""".split()  # noqa: SIM905
)
# Output when git ignores them. Otherwise they may be source.
_OUTPUT = frozenset(
    """build _build .build dist out target obj bin vendor deps Pods DerivedData venv coverage htmlcov .coverage
    .nyc_output .cache .yarn .angular .vite _site logs tmp temp""".split()  # noqa: SIM905
)
_OUTPUT_ENDINGS = tuple(
    """.pyc .pyo .o .obj .a .so .dylib .dll .exe .class .jar .whl .egg-info .log .tmp .swp .pid .map .tsbuildinfo
    cache""".split()  # noqa: SIM905
)
TOP_LEVEL_OUTPUT = frozenset(("build", "dist", "target", "venv"))  # For a folder with no git to say so.


def is_output(ignored: str) -> bool:
    *folders, name = ignored.rstrip("/").split("/")
    if name in _OUTPUT or name in CACHES or name.endswith(_OUTPUT_ENDINGS):
        return True
    return not (CACHES.isdisjoint(folders) and TOP_LEVEL_OUTPUT.isdisjoint(folders))


def is_cache(path: str) -> bool:
    return not CACHES.isdisjoint(path.split("/"))


def is_too_wide(folder: str, place: Place) -> bool:
    """A home directory, the folders above it, /tmp and the data directory are never taken whole."""
    is_everyones = folder in ("/tmp", "/var/tmp", "/private/tmp") or within(place.home, folder)
    return is_everyones or (within(folder, place.data_dir) and not _is_checkout(folder, place))


def _is_checkout(folder: str, place: Place) -> bool:
    """A subagent may have a worktree inside the data directory."""
    return folder == place.root != place.data_dir


def tree_root(place: Place) -> str:
    """The folder that a checkpoint covers. A repository of dotfiles does not make a home directory one project."""
    return place.root if place.root and not is_too_wide(place.root, place) else place.cwd


def place_at(root: str, place: Place) -> Place:
    """The place whose tree is exactly `root`, whether or not that is still a repository."""
    return Place(root, root if os.path.lexists(f"{root}/.git") else None, place.home, place.data_dir)
