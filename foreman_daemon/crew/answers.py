"""A structured answer is a finish: this puts it into words and has the supervisor judge it."""

from collections.abc import Iterator, Mapping
from typing import Any

from foreman_daemon.core.events import Envelope, Finish, SessionKey
from foreman_daemon.core.verdict import Verdict
from foreman_daemon.store import sessions
from foreman_daemon.supervisor.supervisor import Supervisor


def reason_to_give_up(data: Any, reason: str | None) -> str | None:
    """None unless the child used the fail tool, or answered `success: false`."""
    if reason is None and isinstance(data, dict) and data.get("success") is False:
        return "\n".join(_lines(data)) or "It answered `success: false`."
    return reason


def as_final_message(data: Any, reason: str | None) -> str:
    if (reason := reason_to_give_up(data, reason)) is not None:
        return f"I could not finish the task, and I give up.\n\n{reason}"
    return "\n".join(["The task is done.\n", *_lines(data)])


def _lines(value: Any, name: str = "") -> Iterator[str]:
    """A field that is false, zero or empty says nothing: `failing_tests: []` must not read as a disclosure."""
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _lines(inner, key.replace("_", " "))
    elif isinstance(value, list):
        for inner in value:
            yield from _lines(inner, name)
    elif value is True:
        yield from () if name == "success" else [f"{name}."]
    elif value:
        yield str(value) if name == "result" else f"{name}: {value}"


async def judge_answer(
    supervisor: Supervisor, key: SessionKey, variables: Mapping[str, str], data: Any, reason: str | None
) -> Verdict | None:
    """None for a session that no bridge reports on: with no calls seen, every claim would look false."""
    stored = await sessions.find(supervisor.database, key)
    if stored is None or not stored.session.job.number:
        return None
    finish = Finish(as_final_message(data, reason))
    return (await supervisor.judge(Envelope(key, stored.session.cwd, finish), variables))[0]
