"""The lines of `foremand log`."""

from collections.abc import Iterator, Sequence

from rich.console import Console
from rich.text import Text

from foreman_daemon.cli import wording
from foreman_daemon.cli.screens.console import STYLES, cell, fitted, prose, row, tail
from foreman_daemon.core.events import Json

MOST_LABELLED = 200
LONGEST_NAME = 28


class LogPrinter:
    """A terminal gets columns cut to its width and a line for each day. A pipe gets each decision whole, on a line."""

    def __init__(self, console: Console) -> None:
        self._console = console
        self._day = ""
        self._name_width = 0
        self._sessions: dict[str, None] = {}  # The least recently seen first.

    def print(self, decisions: Sequence[Json]) -> None:
        self._sessions = dict.fromkeys([*list(self._sessions)[-MOST_LABELLED:], *(d["session_id"] for d in decisions)])
        labels = wording.labels(self._sessions)
        names = [cell(f"{each['client']} {labels[each['session_id']]}", "blue") for each in decisions]
        self._name_width = min(LONGEST_NAME, max([self._name_width, *(name.cell_len for name in names)]))
        for decision, name in zip(decisions, names, strict=True):
            if self._console.is_terminal:
                name.truncate(self._name_width, overflow="ellipsis", pad=True)
                self._show(decision, name)
            else:
                self._pipe(decision)

    def _show(self, decision: Json, name: Text) -> None:
        if (day := wording.moment(decision["at"], "%A %Y-%m-%d")) != self._day:
            self._day = day
            self._console.print(cell(day, "bold"))
        when = Text(f"{decision['id']:>5} {wording.moment(decision['at'], '%H:%M:%S')}", "dim")
        line = row(when, name, Text(f"{decision['kind']:<6}", "dim"), *_tags(decision), gap=" ")
        summary = _summary(decision, self._console.width - line.cell_len - 1)
        self._console.print(fitted(row(line, summary, gap=" "), self._console.width), soft_wrap=True)
        for finding in decision["detail"]["findings"] if decision["objection"] else ():
            said = row(cell(f"{finding['rule']}:", "bold"), prose(finding["seen"]), gap=" ")
            for wrapped in said.wrap(self._console, max(20, self._console.width - 15)):
                self._console.print(row(wrapped, indent=15), soft_wrap=True)

    def _pipe(self, decision: Json) -> None:
        who = cell(f"{decision['id']} {wording.moment(decision['at'])} {decision['client']} {decision['session_id']}")
        findings = [cell(f"({each['rule']}: {each['seen']})") for each in decision["detail"]["findings"]]
        line = row(who, decision["kind"], *_tags(decision), cell(decision["summary"]), *findings, gap=" ")
        self._console.print(line, soft_wrap=True)


def _tags(decision: Json) -> Iterator[Text]:
    detail = decision["detail"]
    if said := wording.verdict_of(decision) if decision["rule"] else wording.result(detail):
        yield cell(f"[{said.text}]", STYLES[said.tone])
    if detail["checkpoint"] and decision["kind"] != "prompt":  # Every prompt has one.
        yield cell("[checkpoint]", "dim")


def _summary(decision: Json, room: int) -> Text:
    """A file tool's path is cut at its start, which keeps the name of the file."""
    tool, _, path = decision["summary"].partition(" ")
    if tool == decision["tool"] and path.startswith("/"):
        return row(cell(tool), tail(path, max(8, room - len(tool) - 1)), gap=" ")
    return cell(decision["summary"])
