"""The words for recorded facts, the same on screens and in the report."""

import os
import time
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from foreman_daemon.cli.common import Json
from foreman_daemon.core.receipt import HEADINGS, PROOFS
from foreman_daemon.core.text import counted

Tone = Literal["good", "warn", "bad", "busy", "quiet"]
SHORTEST_LABEL = 8
_UNITS = (("d", 86400), ("h", 3600), ("m", 60))


@dataclass(frozen=True, slots=True)
class StyledText:
    text: str
    tone: Tone


STALLS = {"waiting": StyledText("waiting for you", "warn"), "error": StyledText("error", "bad")}
_TONES: dict[str, Tone] = {"verified": "good", "no-change": "quiet", "failing": "bad", "objected": "bad"}
_CHECKS = {
    "passed": StyledText("Passed", "good"),
    "failed": StyledText("Failed", "bad"),
    "not-run": StyledText("Not run", "warn"),
    "running": StyledText("Running", "busy"),
    "unknown": StyledText("Unknown", "warn"),
}
_CLAIMS = {
    "borne-out": StyledText("Borne out", "good"),
    "contradicted": StyledText("Contradicted", "bad"),
    "unknown": StyledText("Unknown", "quiet"),
}


def verdict(kind: str, action: str, withheld: str = "") -> StyledText:
    """What was done about an event or, in observe mode, would have been."""
    meant = withheld or action
    tone: Tone = "bad"
    if meant == "allow":
        return StyledText("allowed", "quiet")
    if meant == "halt":
        done, would = "halted", "would halt"
    elif meant == "block":
        done, would = ("sent back", "would send back") if kind == "finish" else ("blocked", "would block")
    elif kind == "prompt":
        done, would, tone = "context added", "would add context", "busy"
    else:
        done, would, tone = "warned", "would warn", "warn"
    return StyledText(would if withheld else done, tone)


def verdict_of(decision: Json) -> StyledText:
    return verdict(decision["kind"], decision["action"], decision["detail"]["withheld"])


def phase(session: Json) -> StyledText:
    if session["phase"] == "halted":
        return StyledText("halted", "bad")
    if session["phase"] in STALLS:
        return STALLS[session["phase"]]
    if session["ended"]:
        return StyledText("ended", "quiet")
    if session["phase"] == "sent-back":
        return StyledText("sent back", "warn")
    if session["phase"] == "done":
        return StyledText("done", "good")
    return StyledText("working", "busy") if session["job"] or session["steps"] else StyledText("idle", "quiet")


def outcome(receipt: Json) -> StyledText:
    name: str = receipt["outcome"]
    return StyledText(HEADINGS.get(name, name), _TONES.get(name, "warn"))


def check_status(check: Json) -> StyledText:
    return _CHECKS[check["status"]]


def check_counts(check: Json) -> str:
    return ", ".join(
        f"{check[name]:,} {name}" for name in ("failed", "passed", "skipped", "deselected") if check.get(name)
    )


def _check(check: Json) -> str:
    command = f"`{check['command']}`" if check["command"] else ""
    about = ", ".join(filter(None, [check_counts(check), check["source"]]))
    return ": ".join(filter(None, [check["kind"], command])) + (f" ({about})" if about else "")


def test_run(run: Json) -> StyledText:
    counts = ", ".join(f"{run[name]} {name}" for name in ("failed", "passed") if run[name])
    if run["outcome"] == "unknown":
        return StyledText("test result unknown", "warn")
    if run["outcome"] == "passed":
        return StyledText(counts or "tests passed", "good")
    return StyledText(counts if run["failed"] else "tests failed", "bad")


def result(detail: Json) -> StyledText | None:
    """What a call's result, or a finish, has to tell."""
    if detail["run"]:
        return test_run(detail["run"])
    if detail["receipt"]:
        return outcome(detail["receipt"])
    return StyledText(f"exit {detail['exit_code']}", "warn") if detail["exit_code"] else None


def duration(seconds: float) -> str:
    return next(
        (f"{seconds // size:.0f}{unit}" for unit, size in _UNITS if seconds >= size), f"{max(0, int(seconds))}s"
    )


def ago(at: float) -> str:
    return f"{duration(time.time() - at)} ago"


def moment(at: float, form: str = "%Y-%m-%d %H:%M:%S") -> str:
    return time.strftime(form, time.localtime(at))


def from_home(path: str) -> str:
    home = os.path.realpath(os.path.expanduser("~"))
    return f"~{path[len(home) :]}" if f"{path}/".startswith(f"{home}/") else path


def labels(session_ids: Iterable[str]) -> dict[str, str]:
    """Each id's shortest start that tells it from the others. Pi's ids begin with the time, so eight may not do."""
    lengths = dict.fromkeys(sorted(session_ids), SHORTEST_LABEL)
    for neighbours in pairwise(list(lengths)):
        shared = len(os.path.commonprefix(neighbours))  # noqa: RUF071 (these are no paths)
        for name in neighbours:
            lengths[name] = max(lengths[name], shared + 1)
    return {name: name if len(name) <= 2 * SHORTEST_LABEL else name[:length] for name, length in lengths.items()}


def receipt_facts(receipt: Json) -> list[tuple[StyledText, str]]:
    """All that a receipt holds, a line each under a label. Those that 1.x stored have no list of checks."""
    files = [f"{each['path']} ({each['status']})" for each in receipt.get("files", ())]
    files += [f"and {more} more"] if (more := receipt.get("files_changed", 0) - len(files)) > 0 else []
    pushes = [receipt.get("push"), receipt.get("unpushed") and f"{counted(receipt['unpushed'], 'commit')} on no remote"]
    return [
        *((check_status(check), _check(check)) for check in receipt.get("checks", ())),
        *((_CHECKS["passed"], line) for line in receipt["verified"] if not receipt.get("checks")),
        *((StyledText("Open", "warn"), line) for line in open_points(receipt)),
        *((StyledText("Proof" if line in PROOFS.values() else "Note", "quiet"), line) for line in notes(receipt)),
        *((StyledText("Deleted", "quiet"), line) for line in filter(None, [", ".join(receipt.get("deleted", ()))])),
        *((_CLAIMS[each["status"]], f'"{each["quote"]}": {each["evidence"]}') for each in receipt.get("claims", ())),
        *((StyledText("Mark", "warn" if each["open"] else "quiet"), _mark(each)) for each in receipt.get("marks", ())),
        *((StyledText("Changed", "quiet"), line) for line in filter(None, [", ".join(files)])),
        *((StyledText("Commit", "quiet"), line) for line in receipt.get("commits", ())),
        *((StyledText("Push", "quiet"), line) for line in filter(None, pushes)),
        *((StyledText("Not read", "quiet"), line) for line in receipt.get("not_read", ())),
    ]


def notes(receipt: Json) -> list[str]:
    """The remarks, after the proof where they do not tell it."""
    proof = [PROOFS[receipt["proof"]]] if receipt.get("proof") in ("fails-before", "unknown") else []
    return [*proof, *receipt.get("remarks", ())]


def open_points(receipt: Json) -> list[str]:
    """Those that its list of checks does not show."""
    return [line for line in receipt["unverified"] if not line.startswith("Not run: ")]


def _mark(mark: Json) -> str:
    place = f"{mark['path']}:{mark['line']}" if mark["line"] else mark["path"]
    return f"{mark['kind']} at {place}" + (f": {mark['text']}" if mark["text"] else "")
