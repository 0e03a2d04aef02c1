"""Works out the conditions and `${{ }}` expressions of CI files, as far as they can be known here."""

import ast
import re
from collections.abc import Callable

from foreman_daemon.judge.readers.task_files import UNKNOWN

LONGEST = 2000

Value = str | None  # None is unknown. Null and false are empty, and true is `true`.
Lookup = Callable[[str], Value]

_TOKEN = r"""('(?:[^']|'')*'|"[^"]*")|(\$?\w[\w.*-]*)( *\()?|(&&|\|\||!(?!=))"""
_OPERATORS = {"&&": " and ", "||": " or ", "!": "~"}  # Python's `not` binds too loosely.
_STATUSES = {"success": "true", "always": "true", "failure": "", "cancelled": ""}
_TESTS: dict[str, Callable[[str, str], bool]] = {
    "contains": str.__contains__,
    "startswith": str.startswith,
    "endswith": str.endswith,
}


def may_hold(condition: str, lookup: Lookup) -> bool:
    """Unless it is known to be false."""
    bare = condition.replace("${{", " ").replace("}}", " ").strip()
    return not bare or evaluate(bare, lookup) not in ("", "false")


def filled(text: str, lookup: Lookup) -> str:
    def value(found: re.Match[str]) -> str:
        result = evaluate(found[1], lookup)
        return UNKNOWN if result is None else result

    return re.sub(r"\$\{\{([^{}]*(?:\{\d\}[^{}]*)*)\}\}", value, text)


def evaluate(expression: str, lookup: Lookup) -> Value:
    def in_python(token: re.Match[str]) -> str:
        quoted, name, call, operator = token.groups()
        if quoted:
            return repr(quoted[1:-1].replace("''", "'"))
        if operator:
            return _OPERATORS[operator]
        if call:
            return f"{name.lower()}("
        return repr(name if name == "true" or name[0].isdigit() else "" if name in ("false", "null") else lookup(name))

    if len(expression) > LONGEST:
        return None
    try:
        return _value(ast.parse(re.sub(_TOKEN, in_python, " ".join(expression.split())).strip(), mode="eval").body)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def _value(node: ast.expr) -> Value:
    match node:
        case ast.Constant(value=str(text)):
            return text
        case ast.UnaryOp(op=ast.Invert(), operand=operand):
            return None if (inner := _value(operand)) is None else "true" * (not _is_true(inner))
        case ast.BoolOp(op=operator, values=operands):
            values, ends_at = [_value(each) for each in operands], isinstance(operator, ast.Or)
            last = next((each for each in values if each is not None and _is_true(each) == ends_at), values[-1])
            is_settled = None not in values[: values.index(last)] or (
                last is not None and not (ends_at or _is_true(last))
            )
            return last if is_settled else None
        case ast.Compare(left=left, ops=[ast.Eq() | ast.NotEq() as how], comparators=[right]):
            sides = [
                each.lower() if _is_true(each) else "" for each in (_value(left), _value(right)) if each is not None
            ]
            return "true" * ((sides[0] == sides[1]) == isinstance(how, ast.Eq)) if len(sides) == 2 else None
        case ast.Call(func=ast.Name(id=name), args=[whole, piece]) if name in _TESTS:
            sides = [each.lower() for each in (_value(whole), _value(piece)) if each is not None]
            return "true" * _TESTS[name](*sides) if len(sides) == 2 else None
        case ast.Call(func=ast.Name(id=name), args=[]):
            return _STATUSES.get(name)
    return None


def _is_true(value: str) -> bool:
    return value not in ("", "false")
