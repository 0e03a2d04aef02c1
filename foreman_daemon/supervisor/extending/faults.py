"""What is wrong with the extensions. The daemon leaves it in a file, for commands that run without one."""

import contextlib
import json
from collections.abc import Iterator, Mapping
from importlib.metadata import entry_points
from pathlib import Path
from typing import NamedTuple

from foreman_daemon.client.layout import Layout
from foreman_daemon.config.source import Config
from foreman_daemon.core.responsibilities import BUILT_IN_CHECKS
from foreman_daemon.core.text import excerpt
from foreman_daemon.extensions import ENTRY_POINTS
from foreman_daemon.judge.catalog import RULES


class LoadReport(NamedTuple):
    fault: str
    offers: list[str]  # The ids of its rules and responsibilities.


def extension_problems(layout: Layout, config: Config) -> Iterator[str]:
    settings, reports = config.settings, {}
    if not settings.extensions:
        return
    with contextlib.suppress(OSError, ValueError, TypeError):
        reports = {name: LoadReport(*report) for name, report in json.loads(_file(layout).read_bytes()).items()}
    faults = {name: missing(name) or reports.get(name, LoadReport("", [])).fault for name in settings.extensions}
    yield from (excerpt(f"{config.path}: extensions.{name}: {fault}", 1000) for name, fault in faults.items() if fault)
    if any(name not in reports and not fault for name, fault in faults.items()):
        return  # One is yet to be loaded, and may have any of these.
    known = {*RULES, *BUILT_IN_CHECKS, *(offer for name in faults if name in reports for offer in reports[name].offers)}
    for name, table in settings.hooks.responsibilities.items():
        if table.enabled and not table.kind and name not in known:
            key = f'hooks.responsibilities."{name}"'
            yield f'{key} is not honoured: no extension that is loaded has it. Remove it, or add kind = "declarative".'
    if not any(faults.values()):
        yield from (f"{config.path}: rules.{name}: no extension has it." for name in settings.rules.keys() - known)


def missing(name: str) -> str:
    found = entry_points()
    if name in found.select(group=ENTRY_POINTS).names:
        return ""
    if name in found.select(group="foreman.extensions").names:
        return "it is written for foreman-core. Port it as docs/protocol.md says, or remove the table."
    return "it is not installed. Install its package beside foreman-daemon (`pipx inject`), or remove the table."


def keep_reports(layout: Layout, reports: Mapping[str, LoadReport]) -> None:
    with contextlib.suppress(OSError):
        _file(layout).touch(0o600)
        _file(layout).write_text(json.dumps(reports))


def _file(layout: Layout) -> Path:
    return Path(layout.data_dir, "foremand.extensions")
