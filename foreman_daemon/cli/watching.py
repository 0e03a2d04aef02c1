"""`status --watch` and `log --follow`."""

import json
import time
from collections.abc import Iterator
from itertools import chain

from rich.console import Group
from rich.live import Live

from foreman_daemon.cli.following import follow
from foreman_daemon.cli.records import Records
from foreman_daemon.cli.screens.console import console
from foreman_daemon.cli.screens.log import LogPrinter
from foreman_daemon.cli.screens.status import screen
from foreman_daemon.core.events import Json

FRAME_SECONDS = 0.25
REFRESH_SECONDS = 2  # A pause, a stop, a change of settings and a subagent's progress come with no event.


def watch_status(records: Records, as_json: bool) -> None:
    """A terminal is redrawn in place. A pipe gets the status again whenever it has changed."""
    output = console()
    if output.is_interactive and not as_json:
        with Live(Group(), console=output, screen=True, auto_refresh=False) as live:
            for status in _statuses(records):
                live.update(screen(status, output), refresh=True)
        return
    last = None
    for status in _statuses(records):
        if status != last and as_json:
            print(json.dumps(status), flush=True)
        elif status != last:
            output.print(screen(status, output), "")
        last = status


def _statuses(records: Records) -> Iterator[Json]:
    status, asked_at = {}, float("-inf")
    for news in chain([[]], follow(records.layout, {})):
        if news or time.monotonic() - asked_at >= REFRESH_SECONDS:
            status, asked_at = records.status(), time.monotonic()
        yield status
        time.sleep(FRAME_SECONDS)


def follow_log(records: Records, selection: Json, first: list[Json], after: str, as_json: bool) -> None:
    printer = LogPrinter(console())
    for decisions in chain([first], follow(records.layout, selection, after)):
        if as_json:
            print("".join(f"{json.dumps(decision)}\n" for decision in decisions), end="", flush=True)
        else:
            printer.print(decisions)
