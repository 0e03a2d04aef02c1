"""What `foremand receipt` found, for a terminal and for a pull request."""

from foreman_daemon.cli import wording
from foreman_daemon.cli.common import Json
from foreman_daemon.cli.screens.markdown import inline
from foreman_daemon.cli.terminal import one_line


def as_text(subject: str, receipt: Json) -> str:
    facts = wording.receipt_facts(receipt)
    width = max((len(label.text) for label, _ in facts), default=0)
    lines = (f"  {label.text:{width}}  {one_line(line)}" for label, line in facts)
    return "\n".join([one_line(_heading(subject, receipt)), *lines])


def as_markdown(subject: str, receipt: Json) -> str:
    lines = [f"### {inline(_heading(subject, receipt))}"]
    if checks := receipt["checks"]:
        lines += ["", "| check | command | result |", "|---|---|---|", *map(_row, checks)]
    if notes := [*wording.open_points(receipt), *wording.notes(receipt)]:
        lines += ["", *(f"- {inline(note)}" for note in notes)]
    return "\n".join([*lines, "", "Recorded by `foremand receipt` on the author's machine."])


def _heading(subject: str, receipt: Json) -> str:
    return f"{wording.outcome(receipt).text.capitalize()}: {subject}"


def _row(check: Json) -> str:
    command = check["command"].replace("`", "'")
    result = wording.check_counts(check) or wording.check_status(check).text.lower()
    if check["status"] == "unknown":
        result = "unknown"
    cells = (check["kind"], inline(f"`{command}`") if command else "", inline(result))
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"
