"""Pauses, which are files in the data directory, so that they need no daemon and a timed one ends by itself.

The shim mostly reads only `Layout.paused`. Which repository an event is in takes its JSON, so the daemon decides that.
"""

import contextlib
import json
import os
import time
from typing import NamedTuple

from foreman_daemon.client.layout import Layout


class Pause(NamedTuple):
    repository: str | None  # None for everywhere.
    until: float | None  # None for until `foremand resume`.

    @property
    def extent(self) -> str:
        """Such as `in /srv/shop until 14:30`."""
        form = "%H:%M" if self.until and self.until - time.time() < 20 * 3600 else "%Y-%m-%d %H:%M"
        end = time.strftime(form, time.localtime(self.until)) if self.until else "`foremand resume`"
        return f"{f'in {self.repository} ' if self.repository else ''}until {end}"


def in_force(layout: Layout) -> list[Pause]:
    everywhere = [Pause(None, layout.paused_until)] if layout.paused else []
    return everywhere + [Pause(*each) for each in _of_repositories(layout).items()]


def pause_at(layout: Layout, cwd: str) -> Pause | None:
    """The pause that covers work in this folder. Outside git, a folder's pause covers those below it."""
    if layout.paused:
        return Pause(None, layout.paused_until)
    if paused := _of_repositories(layout):
        place, is_git = repository_of(cwd)
        for folder, until in paused.items():
            if place == folder or (not is_git and place.startswith(os.path.join(folder, ""))):
                return Pause(folder, until)
    return None


def repository_of(cwd: str) -> tuple[str, bool]:
    """Its top, or outside git the folder, and whether it is git's. Worktrees and submodules go with their owner."""
    top = cwd = os.path.realpath(cwd)
    while not os.path.lexists(marker := os.path.join(top, ".git")):
        top, name = os.path.split(top)
        if not name:
            return cwd, False
    if os.path.isfile(marker):
        with contextlib.suppress(OSError, ValueError), open(marker, "rb") as file:
            target = os.path.join(top, os.fsdecode(file.readline(4096)).removeprefix("gitdir: ").rstrip("\r\n"))
            owner, is_linked, _ = os.path.realpath(target).partition("/.git/")
            return owner if is_linked else top, True
    return top, True


def begin(layout: Layout, pause: Pause) -> None:
    """It takes the place of an earlier pause of the same reach."""
    layout.prepare()
    if pause.repository:
        _write(layout.paused_repositories, json.dumps(_of_repositories(layout) | {pause.repository: pause.until}))
    elif pause.until:
        _write(layout.timed_pause, str(pause.until))
        _remove(layout.pause_marker)
    else:
        os.close(os.open(layout.pause_marker, os.O_CREAT | os.O_WRONLY, 0o600))
        _remove(layout.timed_pause)


def end(layout: Layout, repository: str | None) -> None:
    """That repository's pause or, with None, every pause."""
    if repository is None:
        _remove(layout.pause_marker, layout.timed_pause, layout.paused_repositories)
    elif left := {folder: until for folder, until in _of_repositories(layout).items() if folder != repository}:
        _write(layout.paused_repositories, json.dumps(left))
    else:
        _remove(layout.paused_repositories)


def _of_repositories(layout: Layout) -> dict[str, float | None]:
    """Those that have not run out. A file that cannot be read pauses nothing."""
    if not os.access(layout.paused_repositories, os.F_OK):
        return {}
    try:
        with open(layout.paused_repositories, "rb") as file:
            return {name: until for name, until in json.load(file).items() if until is None or until > time.time()}
    except (OSError, ValueError, AttributeError, TypeError):
        return {}


def _write(path: str, text: str) -> None:
    """Whole or not at all, because a hook may read it at any moment."""
    draft = f"{path}.{os.getpid()}"
    with open(os.open(draft, os.O_CREAT | os.O_WRONLY | os.O_TRUNC, 0o600), "w", encoding="ascii") as file:
        file.write(text)
    os.replace(draft, path)


def _remove(*paths: str) -> None:
    for path in paths:
        with contextlib.suppress(FileNotFoundError):
            os.unlink(path)
