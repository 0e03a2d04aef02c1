"""The calls inside a script of Codex's `exec` tool, which is JavaScript that calls `tools.NAME(arguments)`."""

import json
import re
from typing import Any, NamedTuple

from ast_grep_py import SgNode, SgRoot

SCRIPT_LIMIT = 2**20
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|.)", re.DOTALL)
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "\n": ""}


class ScriptedCall(NamedTuple):
    name: str
    arguments: dict[str, Any]


class _Computed(Exception):
    """Only running the script would give this value."""


def calls_in(script: str) -> list[ScriptedCall] | None:
    """None if an argument is computed."""
    if len(script) > SCRIPT_LIMIT:
        return None
    root = SgRoot(script, "javascript").root()
    declared = [(each.field("name"), each.field("value")) for each in root.find_all(kind="variable_declarator")]
    constants = {name.text(): value for name, value in declared if name and value}
    try:
        found = root.find_all(pattern="tools.$NAME($ARGUMENT)")
        given = [(call["NAME"].text(), _value(call["ARGUMENT"], constants)) for call in found]
    except (_Computed, RecursionError):
        return None
    return [ScriptedCall(name, value if isinstance(value, dict) else {"input": value}) for name, value in given]


def _value(node: SgNode | None, constants: dict[str, SgNode]) -> Any:
    kind, parts = (node.kind(), [each for each in node.children() if each.is_named()]) if node else ("", [])
    if node is None or any(each.kind() == "template_substitution" for each in parts):
        raise _Computed
    match kind:
        case "string" | "template_string":
            return _ESCAPE.sub(_unescaped, node.text()[1:-1])
        case "number" | "true" | "false" | "null" if re.fullmatch(r"[a-z]+|\d{1,15}", node.text()):
            return json.loads(node.text().lstrip("0") or "0")
        case "property_identifier":
            return node.text()
        case "identifier":
            return _value(constants.get(node.text()), constants)
        case "array":
            return [_value(each, constants) for each in parts]
        case "object":
            return {str(_value(each.field("key"), {})): _value(each.field("value"), constants) for each in parts}
    raise _Computed


def _unescaped(found: re.Match[str]) -> str:
    return chr(int(found[1][1:], 16)) if len(found[1]) > 1 else _ESCAPED.get(found[1], found[1])
