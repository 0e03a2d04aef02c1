"""The output of `foremand replay`."""

from collections.abc import Iterator

from rich import box
from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from foreman_daemon.cli import wording
from foreman_daemon.cli.rehearsal import OUTCOMES
from foreman_daemon.cli.screens.console import STYLES, cell, prose, row
from foreman_daemon.core.events import Json
from foreman_daemon.core.receipt import HEADINGS
from foreman_daemon.core.text import counted


def findings(results: Json, each_alarm: bool) -> Group:
    parts: list[RenderableType] = [part for alarm in results["alarms"] if each_alarm for part in _alarm(alarm)]
    runs, calls = counted(results["runs"], "run"), counted(results["calls"], "tool call")
    parts.append(cell(f"Replayed {runs} with {calls} from {counted(len(results['files']), 'file')}.", "bold"))
    if outcomes := [f"{number:,} {HEADINGS[name]}" for name, number in results["receipts"].items()]:
        parts.append(prose(f"Receipts of {counted(results['jobs'], 'job')}: {', '.join(outcomes)}."))
    if results["alarms"]:
        share = f"{results['interrupted_runs']:,} of {runs} ({results['interrupted_runs'] / results['runs']:.1%})"
        hint = "" if each_alarm else " --alarms lists each one."
        total = f"{counted(len(results['alarms']), 'alarm')}, in {share}.{hint}"
        parts += [Text(), _by_rule(results["rules"]), Text(), cell(total)]
    else:
        parts.append(cell("No alarms: the supervisor would have stayed silent.", "green"))
    return Group(*parts, Text(), cell(results["not_replayed"], "dim"))


def _by_rule(rules: list[Json]) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))
    table.add_column("rule", overflow="fold")
    for name in (*OUTCOMES, "runs"):
        table.add_column(name.replace("_", " "), justify="right", no_wrap=True)
    for rule in rules:
        counts = (cell(f"{rule[name]:,}", "" if rule[name] else "dim") for name in (*OUTCOMES, "runs"))
        table.add_row(cell(rule["rule"]), *counts)
    return table


def _alarm(alarm: Json) -> Iterator[RenderableType]:
    yield row(cell(f"{alarm['file']}:{alarm['line']}", "bold"), cell(f"{alarm['run']}, step {alarm['step']}", "dim"))
    tone = wording.verdict(alarm["kind"], alarm["action"]).tone
    said = Group(row(cell(alarm["kind"], "dim"), cell(alarm["summary"])), prose(alarm["reason"], STYLES[tone]))
    yield Padding(said, (0, 0, 1, 2), expand=False)
