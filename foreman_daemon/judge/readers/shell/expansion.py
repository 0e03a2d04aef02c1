"""Expands one word of the syntax tree to marked text."""

import fnmatch
import re
from collections.abc import Callable, Mapping

from tree_sitter import Node

from foreman_daemon.core.case import Place
from foreman_daemon.judge.readers.shell import marks
from foreman_daemon.judge.readers.shell.limits import ReadingLimits
from foreman_daemon.judge.readers.shell.scope import Scope

_ESCAPED = re.compile(r"\\(.)", re.S)
_ESCAPED_IN_QUOTES = re.compile(r'\\([$`"\\])|\\\n')
_IN_HEREDOC = re.compile(r"\\([$`\\])|\$\{(\w++)\}|\$(\w++)|`([^`]++)`|\$\(([^()]++)\)")
_PARAMETER = re.compile(r"\$\{?(\w+|[@*])(\[[@*]\]|\[\d{1,4}\])?(:?[-=?+]|%%?|##?|)(.*?)\}?", re.S)
_SET_BY_THE_SHELL = re.compile(r"RANDOM|PPID|E?UID|USER|LOGNAME|HOSTNAME|SECONDS|LINENO|BASH\w*|REPLY|OLDPWD|\d+|_")
_CONTROLS = {"n": "\n", "t": "\t", "r": "\r", "0": "\n"}
MOST_COUNTED = 12


def source_of(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")


def unescaped(text: str) -> str:
    """As `printf` and `$'...'` read backslashes."""
    return _ESCAPED.sub(lambda escape: _CONTROLS.get(escape[1], escape[1]), text)


class Expander:
    def __init__(
        self,
        place: Place,
        variables: Mapping[str, str],
        limits: ReadingLimits,
        substitute: Callable[[Node | str, Scope], str],
    ) -> None:
        self.holes, self.spend = marks.Holes(), limits.spend
        self._place, self._variables, self._substitute = place, variables, substitute

    def expand(self, node: Node, scope: Scope, splits: bool = True) -> str:
        """`splits` is false inside quotes and in an assignment."""
        self.spend(steps=1)
        match node.type:
            case "word" | "number" | "extglob_pattern":
                return self._bare(source_of(node), scope)
            case "raw_string":
                return marks.EMPTY + source_of(node)[1:-1]
            case "ansi_c_string":
                return marks.EMPTY + unescaped(source_of(node)[2:-1])
            case "string":
                return self._quoted(node, scope)
            case "concatenation" | "command_name" | "translated_string":
                return "".join(self.expand(child, scope, splits) for child in node.children)
            case "simple_expansion" | "expansion" | "command_substitution":
                substituted = node.type == "command_substitution"
                value = self._substitute(node, scope) if substituted else self._parameter(source_of(node), scope)
                self.spend(len(value))
                return marks.split(value) if splits else value
            case "process_substitution":
                return self._substitute(node, scope)
            case "brace_expression" if counted := _counted(source_of(node)):
                return marks.activated(counted)
            case "arithmetic_expansion" | "brace_expression":
                return self.holes.add(source_of(node))
        return source_of(node)

    def heredoc(self, body: str, scope: Scope) -> str:
        values: dict[str, str] = {}

        def fill(found: re.Match[str]) -> str:
            if script := found[4] or found[5]:
                return self._substitute(script, scope)
            if found[0] not in values:
                values[found[0]] = found[1] or self._parameter(found[0], scope)
            self.spend(len(values[found[0]]))
            return values[found[0]]

        return _IN_HEREDOC.sub(fill, body)

    def _bare(self, text: str, scope: Scope) -> str:
        if text == "~" or text.startswith("~/"):
            return self._parameter("$HOME", scope) + self._bare(text[1:], scope)
        if "\\" not in text:
            return marks.activated(text)
        parts = _ESCAPED.split(text)
        return "".join(part.strip("\n") if index % 2 else marks.activated(part) for index, part in enumerate(parts))

    def _quoted(self, node: Node, scope: Scope) -> str:
        """The grammar leaves line ends out of a string's children, so the literal parts are cut from its bytes."""
        raw, position, parts = node.text or b"", 1, []
        for child in node.named_children:
            if child.type != "string_content":
                spelling = child.text or b""
                start = child.end_byte - node.start_byte - len(spelling.lstrip())
                parts += [_literal(raw[position:start]), self.expand(child, scope, splits=False)]
                position = child.end_byte - node.start_byte
        return "".join([marks.EMPTY, *parts, _literal(raw[position:-1])])

    def _parameter(self, spelling: str, scope: Scope) -> str:
        spelling = spelling.strip()
        parts = _PARAMETER.fullmatch(spelling)
        if not parts or (parts[4] and not parts[3]) or parts[3].endswith("+"):
            return self.holes.add(spelling)
        name, index, operator, operand = parts.groups("")
        values = self._values(name, scope)
        if index[1:-1].isdigit():
            values = values[int(index[1:-1]) :]
        value = marks.BREAK.join(values if name in "@*" or index in ("[@]", "[*]") else values[:1])
        if operator.endswith(("-", "=")) and not value:
            return self._bare(self.heredoc(operand.strip("\"'"), scope), scope)
        if operator.startswith(("%", "#")):
            value = value.replace(marks.EMPTY, "")
            plain = value and value.isascii() and len(value) < 256 and "$" not in operand
            self.spend(steps=len(value) // 8)
            return _trimmed(value, operator, operand) if plain else self.holes.add(spelling)
        if values or name in "@*":
            return value
        return self.holes.add(spelling, not (operator or scope.open_ended or _SET_BY_THE_SHELL.fullmatch(name)))

    def _values(self, name: str, scope: Scope) -> list[str]:
        if name in scope.values:
            return scope.values[name]
        if name in "@*":
            return scope.arguments
        if name.isdecimal():
            return scope.arguments[int(name[:4]) - 1 :][:1] if name != "0" else []
        if name == "PWD":
            return [scope.cwd or self.holes.add("$PWD")]
        if name == "HOME":
            return [self._place.home]
        value = self._variables.get(name)
        if not value:
            return []
        # Any other value may be a secret, and arguments find their way into records.
        is_path = value.startswith("/") and ":" not in value and not re.search("KEY|TOKEN|SECRET|PASS", name)
        return [marks.unmarked(value) if is_path else self.holes.add(f"${name}")]


def _counted(braces: str) -> str:
    """`{1..3}` as `{1,2,3}`. Empty for a range that is too long to follow."""
    first, _, last = braces.strip("{}").partition("..")
    numbers = range(int(first[:9]), int(last[:9]) + 1) if (first + last).isdecimal() and first and last else ()
    width = len(first) if first.startswith("0") else 0
    return "{" + ",".join(f"{n:0{width}}" for n in numbers) + "}" if 1 < len(numbers) <= MOST_COUNTED else ""


def _literal(raw: bytes) -> str:
    return _ESCAPED_IN_QUOTES.sub(r"\1", raw.decode(errors="replace"))


def _trimmed(value: str, operator: str, pattern: str) -> str:
    """`${name%.c}` and its kin."""
    from_end = operator.startswith("%")
    cuts = range(len(value) + 1)
    for cut in reversed(cuts) if from_end == (len(operator) == 1) else cuts:
        if fnmatch.fnmatchcase(value[cut:] if from_end else value[:cut], pattern[:256]):
            return value[:cut] if from_end else value[cut:]
    return value
