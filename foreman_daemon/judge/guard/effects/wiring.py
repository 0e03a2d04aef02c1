"""The files that wire the supervisor into each host."""

import re
from collections.abc import Iterator, Mapping, Sequence

from foreman_daemon.core.case import Place
from foreman_daemon.core.host_files import HostFiles
from foreman_daemon.core.script import within
from foreman_daemon.core.stakes import Reach, Write

_OUR_NAME = r"\bforeman"
_OUR_VARIABLES = "FOREMAN_(?:DATA_DIR|CONFIG)"
_INSTALLED = r"/(?:site|dist)-packages/foreman_daemon(?:/|$)|/bin/foremand?$|^/tmp/foreman-\d+(?:/|$)"


def settings_files(place: Place, variables: Mapping[str, str], reached: Sequence[Reach]) -> dict[str, Reach]:
    """The settings files that a call reaches, whether or not they exist."""
    names = tuple(name for host in place.hosts for name in host.names)
    near = [reach for reach in reached if reach.whole or reach.path.endswith(names)]
    if not near:
        return {}
    files = [
        f"{folder}/{name}" for host in place.hosts for folder in _folders(host, place, variables) for name in host.names
    ]
    return {
        file: reach
        for reach in near
        for file in files
        if file == reach.path or (reach.whole and within(file, reach.path))
    }


def _folders(host: HostFiles, place: Place, variables: Mapping[str, str]) -> Iterator[str]:
    for top in {place.home, place.root or place.cwd, place.cwd}:
        yield from (f"{top}/{folder}" for folder in (host.folder, host.project_folder) if folder)
    if moved := host.moved_to(variables):
        yield moved


def installed_in_host(place: Place, variables: Mapping[str, str], path: str) -> bool:
    """Whether `path` is a file of our own in a host's folder."""
    folders = ((host, folder) for host in place.hosts for folder in (f"/{host.folder}", host.moved_to(variables)))
    return any(folder and f"{folder}/{start}" in path for host, folder in folders for start in host.installed)


def unhooks(place: Place, reach: Reach, before: str) -> bool:
    """Would the file lose a hook of ours, or gain a switch that turns hooks off? `before` is its text now.

    Every host's patterns apply to every file, because some hosts read another's settings.
    """
    wires = "|".join([_OUR_NAME, *(wire for host in place.hosts for wire in host.wires)])
    switches = "|".join([_OUR_VARIABLES, *(switch for host in place.hosts for switch in host.switches)])
    events = '"(?:{})"'.format("|".join(event for host in place.hosts for event in host.events))
    effect = reach.effect
    after = _text_after(effect, before, wires) if isinstance(effect, Write) else None
    if after is None:
        return bool(re.search(wires, before) or re.search(switches, effect.command))
    needed = (wires, events) if re.search(wires, before) else ()
    cut = any(_count(each, after) < _count(each, before) for each in needed)
    return cut or _count(switches, after) > _count(switches, before)


def _text_after(write: Write, before: str, wires: str) -> str | None:
    if write.replacements:
        for old, new in write.replacements:
            if old not in before and _count(wires, old) > _count(wires, new):
                return None  # The host may match it more loosely than we do.
            before = before.replace(old, new, 1) if old in before else before + new
        return before
    return before + (write.text or "") if write.appends else write.text


def _count(pattern: str, text: str) -> int:
    return len(re.findall(pattern, text))


def is_our_program(path: str) -> bool:
    return bool(re.search(_INSTALLED, path))
