"""Claude Code's task notifications, which tell how a background command ended."""

import re

from foreman_daemon.core.events import LateResult
from foreman_daemon.hosts.hook_input import read_tail

NOTIFICATION = "<task-notification>"
MOST_NOTICES = 10
OUTPUT_LIMIT = 64 * 1024


def late_results(prompt: str) -> tuple[LateResult, ...]:
    notices = [_fields(notice) for notice in prompt.split("</task-notification>")[:MOST_NOTICES]]
    return tuple(
        _result(notice) for notice in notices if notice["tool-use-id"] and notice["status"] not in ("", "running")
    )


def _fields(notice: str) -> dict[str, str]:
    names = ("tool-use-id", "status", "summary", "output-file")
    return {name: notice.partition(f"<{name}>")[2].partition(f"</{name}>")[0].strip() for name in names}


def _result(notice: dict[str, str]) -> LateResult:
    # The summary quotes the agent's own description of the command first.
    code = re.search(r"exit code (\d{1,3})\b", notice["summary"].rpartition('"')[2])
    ended = code and notice["status"] in ("completed", "failed")
    output = read_tail(notice["output-file"], OUTPUT_LIMIT).decode(errors="replace")
    return LateResult(notice["tool-use-id"], int(code[1]) if code and ended else None, output)
