"""Reads the complaints of a linter or a type checker that was told to print JSON."""

import json
import re
from collections.abc import Iterator

from foreman_daemon.judge.readers.checks.lines import LINE_LIMIT, MOST_MATCHES
from foreman_daemon.judge.readers.checks.report import Complaint

_FILE = ("filename", "filePath", "file", "path", "uri", "location", "locations", "physicalLocation", "artifactLocation")
_CODE = ("code", "ruleId", "check_name", "rule", "message-id", "value")
_MESSAGE = ("message", "description", "text")
_HARMLESS = (1, "warning", "information", "note")


def complaints_in_json(output: str) -> list[Complaint] | None:
    """None if the output holds no JSON that can be read whole. There may be one document, or one a line."""
    found: list[Complaint] = []
    end = 0
    for start in re.finditer(r'^(?:\[\s*[{\]]|\{\s*")', output, re.M):
        if start.start() < end:
            continue
        try:
            document, end = json.JSONDecoder().raw_decode(output, start.start())
            found += _walk(document, "")
        except (ValueError, RecursionError):
            return found[:MOST_MATCHES] or None
    return found[:MOST_MATCHES] if end else None


def _walk(node: object, file: str) -> Iterator[Complaint]:
    if isinstance(node, list):
        for child in node:
            yield from _walk(child, file)
    elif isinstance(node, dict):
        file, message = _text(node, _FILE).removeprefix("file://") or file, _text(node, _MESSAGE)
        if not (file and message):
            for key in ("messages", "diagnostics", "generalDiagnostics", "runs", "results"):
                yield from _walk(node.get(key), file)
        elif node.get("severity") not in _HARMLESS:
            code = _text(node, _CODE)
            yield Complaint(file, code, message.removeprefix(f"{code}: "))


def _text(node: object, keys: tuple[str, ...]) -> str:
    """The first text under one of these keys, however deeply it is wrapped in more of them."""
    if isinstance(node, list):
        return _text(node[0], keys) if node else ""
    if isinstance(node, dict):
        return next(filter(None, (_text(node.get(key), keys) for key in keys)), "")
    return node.partition("\n")[0][:LINE_LIMIT] if isinstance(node, str) else ""
