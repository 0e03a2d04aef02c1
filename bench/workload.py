"""The ordinary work of an agent, as an endless stream of events."""

import itertools
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Json = dict[str, Any]
PROMPT = "The order total is wrong when there is tax. Find out why, fix it and run the tests."
SOURCE = "def total(net, tax):\n    return net + tax\n" * 40
PASSED = "tests/test_price.py ........................ [100%]\n\n24 passed in 0.31s\n"


def commands() -> Iterator[str]:
    """No two are the same, so no cache helps."""
    for n in itertools.count():
        yield f"grep -rn 'total_{n}' shop | head -20"
        yield f"cd shop && sed -n '1,{n + 20}p' price.py"
        yield f"python -m pytest -q tests -k 'not slow_{n}' 2>&1 | tail -15"
        yield f"git status --short && git log --oneline -{n + 1}"


def calls() -> Iterator[tuple[str, Json, str]]:
    """(tool, arguments, output): four shell calls, a read and an edit, in turn."""
    shell = commands()
    for n in itertools.count():
        for command in itertools.islice(shell, 4):
            yield "bash", {"command": command}, PASSED if "pytest" in command else SOURCE
        yield "read", {"path": "shop/price.py", "offset": n}, SOURCE
        edit = {"oldText": f"rate = {n}", "newText": f"rate = {n + 1}"}
        yield "edit", {"path": f"shop/part_{n % 40}.py", "edits": [edit]}, "Successfully replaced 1 block(s)."


def envelope(session: str, cwd: Path, event: Json) -> Json:
    return {"session_id": session, "cwd": str(cwd), "event": event}


def prompt(session: str, cwd: Path) -> Json:
    return envelope(session, cwd, {"type": "input", "text": PROMPT})


def finish(session: str, cwd: Path) -> Json:
    return envelope(session, cwd, {"type": "agent_before_settle", "last_assistant_message": "I looked into it."})


def tool_events(session: str, cwd: Path) -> Iterator[Json]:
    """Each call, then its result."""
    for n, (tool, arguments, output) in enumerate(calls()):
        call = {"toolName": tool, "toolCallId": f"call-{n}", "input": arguments}
        yield envelope(session, cwd, {"type": "tool_call", **call})
        result = {"content": [{"type": "text", "text": output}], "isError": False}
        yield envelope(session, cwd, {"type": "tool_result", **call, **result})


def silent(answer: Json) -> None:
    if answer:
        raise RuntimeError(f"ordinary work got an answer: {answer}")
