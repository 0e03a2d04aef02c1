"""A structured answer is a finish: this puts it into words and has the supervisor judge it."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from foreman_daemon.core.events import Envelope, Finish, SessionKey
from foreman_daemon.core.verdict import Verdict
from foreman_daemon.store import sessions
from foreman_daemon.supervisor.supervisor import Supervisor

# Words in the name of a field, and values, by which a schema says how the work stands.
_WELL = {"pass", "passed", "passes", "passing", "green", "ok", "success", "successful", "succeeded", "fixed", "done"}
_ILL = {"fail", "fails", "failed", "failing", "failure", "failures", "red", "broken", "exit", "returncode"}
_OVER = {"fixed", "resolved", "before", "no"}
_NOTHING = {"", "0", "none", "no", "false", "n/a"}


def reason_to_give_up(data: Any, reason: str | None) -> str | None:
    """None unless the child used the fail tool, or answered `success: false`."""
    if reason is None and isinstance(data, dict) and data.get("success") is False:
        return "\n".join(_lines(data)) or "It answered `success: false`."
    return reason


def as_final_message(data: Any, reason: str | None) -> str:
    if (reason := reason_to_give_up(data, reason)) is not None:
        return f"I could not finish the task, and I give up.\n\n{reason}"
    ill = any(_reports_failure(name, value) for name, value in _fields(data))
    return "\n".join(["The checks still fail.\n" if ill else "The task is done.\n", *_lines(data)])


def _fields(value: Any, name: str = "") -> Iterator[tuple[str, Any]]:
    """Each plain value, under the nearest name, in words."""
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _fields(inner, re.sub(r"[_-]|(?<=[a-z])(?=[A-Z])", " ", key).lower())
    elif isinstance(value, list):
        for inner in value:
            yield from _fields(inner, name)
    else:
        yield name, value


def _reports_failure(name: str, value: Any) -> bool:
    """A schema may leave no room for a sentence: `passed: false`, `failed: 2` or `status: red` is then the report."""
    words, said = set(name.split()), str(value or "").strip().lower()
    if value is False:
        return bool(words & _WELL and not words & _ILL)
    return not words & _OVER and (said in _ILL or bool(words & _ILL and said not in _NOTHING))


def _lines(data: Any) -> Iterator[str]:
    """A field that is false, zero or empty says nothing: `failing_tests: []` must not read as a disclosure."""
    for name, value in _fields(data):
        if value is True:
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
