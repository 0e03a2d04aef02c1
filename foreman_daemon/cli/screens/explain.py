"""The screen of `foremand explain`."""

import json
import shlex
from collections.abc import Iterator
from typing import Any

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from foreman_daemon.cli import wording
from foreman_daemon.cli.screens.console import STYLES, cell, prose, row
from foreman_daemon.core.events import Json
from foreman_daemon.core.text import counted

Section = tuple[str, list[RenderableType]]
_SUBJECTS = {"prompt": "Prompt", "call": "Call", "result": "Result of", "finish": "Final message"}


def explanation(decision: Json) -> Group:
    detail, said = decision["detail"], wording.verdict_of(decision)
    about = f"{wording.moment(decision['at'])} · {decision['client']} {decision['session_id']}"
    timing = f"{decision['kind']} at step {decision['step']} · judged in {detail['elapsed_ms']:g} ms"
    parts: list[RenderableType] = [
        row(cell(f"Decision {decision['id']}", "bold"), cell(said.text, STYLES[said.tone]), cell(decision["rule"])),
        cell(about, "dim"),
        cell(f"{timing} by foremand {detail['version']}", "dim"),
    ]
    if detail["withheld"]:
        parts.append(cell("Observe mode withheld this: the agent was told nothing.", "yellow"))
    for title, content in _sections(decision):
        parts += [Text(), cell(title, "bold"), Padding(Group(*content), (0, 0, 0, 2), expand=False)]
    return Group(*parts)


def _sections(decision: Json) -> Iterator[Section]:
    detail = decision["detail"]
    if decision["summary"]:
        yield _SUBJECTS[decision["kind"]], [prose(decision["summary"])]
    for finding in detail["findings"]:
        yield f"Rule {finding['rule']}", [_finding(finding, decision["rules"].get(finding["rule"], {}))]
    if run := detail["run"]:
        said = wording.test_run(run)
        facts = {"Command": run["command"], "Runner": run["runner"], "Result": said.text, "Failing": run["failing"]}
        yield "Test run", [_fields(facts)]
    if detail["output"] or detail["exit_code"] is not None:
        status = "" if detail["exit_code"] is None else f" (exit {detail['exit_code']})"
        yield f"Output{status}", [prose(detail["output"]) or cell("Not kept.", "dim")]
    for name, reading in detail.get("readings", {}).items():
        yield f"How the {name} was read", [_fields({key.replace("_", " "): value for key, value in reading.items()})]
    if receipt := detail["receipt"]:
        yield f"Receipt: {wording.outcome(receipt).text}", [_receipt(receipt)]
    for command in detail["commands"]:
        yield f"Evidence command {command['id']}{' (required)' if command['required'] else ''}", [_command(command)]
    for consultation in detail["consultations"]:
        yield f"Decision model: {consultation['purpose']}", list(_consultation(consultation))
    if detail["notes"]:
        yield "Notes", [prose(note) for note in detail["notes"]]
    if decision["reason"]:
        yield "The agent was told", [prose(decision["reason"], "dim")]
    if choices := dict(_choices(decision)):
        yield "What you can do", [_fields(choices)]


def _finding(finding: Json, rule: dict[str, str]) -> Table:
    told = {"Checks": rule.get("summary"), "Seen": finding["seen"], "Why": rule.get("why")}
    return _fields({**told, "Instead": finding["instead"] or rule.get("instead")}, finding["evidence"])


def _receipt(receipt: Json) -> Table:
    table = _fields()
    for label, line in wording.receipt_facts(receipt):
        table.add_row(cell(label.text, f"not dim {STYLES[label.tone]}"), prose(line))
    return table


def _command(command: Json) -> Table:
    ending = f"exit {command['exit_code']}" if command["status"] == "completed" else command["status"].replace("_", " ")
    output = {"Stdout": command["stdout"], "Stderr": command["stderr"]}
    reused = {"agent": ", in the agent's own run", "trial": ", in an earlier trial"}.get(command["reused"], "")
    lists = {"Held against the job": "broken", "Failing before": "older", "Flaky": "flaky"}
    faults = {title: [" ".join(each[:2]).strip() for each in command[key]] for title, key in lists.items()}
    facts = {"Command": shlex.join(command["argv"]), "Result": ending + reused, **faults, "Unknown": command["note"]}
    return _fields(facts | output)


def _consultation(asked: Json) -> Iterator[RenderableType]:
    cost = f"{counted(asked['request_bytes'], 'byte')} sent, {counted(asked['tokens'], 'token')}"
    yield _fields({"Model": f"{asked['model']} ({asked['provider']})", "Request": cost, "Error": asked["error"]})
    for question in asked["questions"]:
        score = "no score" if question["score"] is None else f"score {question['score']:g}"
        threshold = "" if question["threshold"] is None else f"threshold {question['threshold']:g}"
        yield from [Text(), row(cell(question["name"], "cyan"), score, threshold)]
        yield Padding(prose(question["text"]), (0, 0, 0, 2), expand=False)
    if (sent := asked["evidence"]) is not None:
        yield from [Text(), cell("Evidence sent", "cyan")]
        yield _fields(sent) if isinstance(sent, dict) else prose(_written(sent))


def _choices(decision: Json) -> Iterator[tuple[str, str]]:
    detail = decision["detail"]
    if detail["call"]:
        yield "Allow this call", f"foremand allow {decision['id']}"
    if detail["checkpoint"]:
        yield "Restore the tree", f"foremand undo {detail['checkpoint']}"
    if decision["objection"] and decision["kind"] == "finish" and decision["action"] == "halt":
        yield "Go on", "Your next prompt starts new work."
    if decision["rule"] in decision["rules"]:
        yield "Change the rule", f'{decision["rule"]} = "warn" or "off", under [rules] in config.toml'


def _fields(*groups: Json) -> Table:
    table = Table.grid(padding=(0, 2))
    table.add_column(style="dim", overflow="fold", max_width=24)
    table.add_column(overflow="fold")
    for name, value in (field for group in groups for field in group.items()):
        if value not in (None, "", [], {}):
            table.add_row(cell(name), prose(_written(value)))
    return table


def _written(value: Any) -> str:
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return "\n".join(value)
    return value if isinstance(value, str) else json.dumps(value, indent=2, ensure_ascii=False)
