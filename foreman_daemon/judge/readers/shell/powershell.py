"""Reads PowerShell as the POSIX commands that would do the same, so that one reader follows both."""

import re
import shlex
from collections import deque
from dataclasses import dataclass, field
from itertools import pairwise

from foreman_daemon.judge.readers.shell.cmdlets import Argument, filter_tests, translated
from foreman_daemon.judge.readers.shell.limits import STEPS, TooComplex

_SINGLE, _DOUBLE = r"'(?:[^']++|'')*+'?", r'"(?:[^"`]++|`.|"")*+"?'
_TOKEN = (
    rf"""(?s)(?P<skipped>(?:[ \t\r]|`\r?\n)++|<\#.*?(?:\#>|\Z)|\#[^\n]*+)|@(?P<quote>['"])\r?\n(?P<here>.*?)"""
    rf"""(?:\r?\n(?P=quote)@|\Z)|[\d*]?>>?(?:&\d)?|&&|\|\||[$@]?[({{]|[;\n|&)}},=]|"""
    rf"""(?:{_SINGLE}|{_DOUBLE}|\$\{{[\w:]++\}}|`.|(?<=[\w])=(?<!\s)|[^\s;|&(){{}},'"`>])++|."""
)
_VARIABLE = r"(?i)\$\{?(?:env:)?(\w++)\}?(?:\.(?:FullName|Path|Name)\b)?"
_VARIABLES = {"_": "PSITEM", "USERPROFILE": "HOME", "TEMP": "TMPDIR", "TMP": "TMPDIR"}
_DOTNET = r"(?i)\[(?:System\.)?IO\.(File|Directory)\]::Delete"
_ENDS = (";", "\n", "&&", "||", "|")
_KEYWORDS = ("if", "elseif", "else", "while", "try", "catch", "finally", "do", "for", "switch")
DEEPEST = 30


@dataclass(slots=True)
class _Group:
    """What stands between brackets."""

    is_block: bool
    items: "list[str | _Group]" = field(default_factory=list)


def as_posix(text: str) -> str:
    return _statements(_grouped(text).items)


def _grouped(text: str) -> _Group:
    open_groups = [_Group(True)]
    for count, token in enumerate(re.finditer(_TOKEN, text)):
        if count > STEPS or len(open_groups) > DEEPEST:
            raise TooComplex
        items = open_groups[-1].items
        if token["quote"]:
            items.append("'" + token["here"].replace("'", "''") + "'")
        elif re.fullmatch(r"[$@]?[({]", token[0]):
            open_groups.append(_Group(token[0].endswith("{")))
            items.append(open_groups[-1])
        elif token[0] in (")", "}"):
            del open_groups[max(1, len(open_groups) - 1) :]
        elif not token["skipped"]:
            items.append(token[0])
    return open_groups[0]


def _statements(items: list[str | _Group]) -> str:
    parts: list[str] = []
    stage: list[str | _Group] = []
    for item in [*items, ";"]:
        if item not in _ENDS:
            stage.append(item)
        elif stage:
            piped = parts[-1:] == ["|"]
            tests = _filter(stage) if piped and parts[-2].startswith("find ") else None
            if tests is None:
                parts += [_stage(stage, piped) or ":", ";" if item == "\n" else str(item)]
            else:  # `Get-ChildItem | Where-Object ...` is one `find`.
                parts[-2:] = [f"{parts[-2]} {tests}", ";" if item == "\n" else str(item)]
            stage = []
    return " ".join(parts[:-1]) or ":"


def _filter(stage: list[str | _Group]) -> str | None:
    if str(stage[0]).lower() not in ("where-object", "where", "?"):
        return None
    condition = stage[1].items if len(stage) == 2 and isinstance(stage[1], _Group) else stage[1:]
    return filter_tests([item.strip("'\"") if isinstance(item, str) else "()" for item in condition])


def _stage(stage: list[str | _Group], piped: bool) -> str:
    head, *rest = stage[1:] if stage[0] in ("&", ".") and stage[1:] else stage
    groups = [item for item in rest if isinstance(item, _Group)]
    if isinstance(head, _Group):
        return f"{{ {_statements(head.items)}; }}"
    name = head.lower()
    if name in ("foreach-object", "foreach", "%") and groups and groups[0].is_block:
        return f"while read PSITEM; do {_statements(groups[0].items)}; done"
    if name == "foreach" and len(groups) > 1 and len(groups[0].items) > 2:
        variable, _, *values = groups[0].items
        return f"for {_name(str(variable))} in {_value(values)}; do {_statements(groups[1].items)}; done"
    if name in _KEYWORDS:  # Every branch is taken, since any of them may be.
        return f"{{ {'; '.join(_statements(group.items) for group in groups) or ':'}; }}"
    if name == "function" and groups:
        return f"{str(rest[0]).lower()}() {{ {_statements(groups[-1].items)}; }}"
    if assigned := re.fullmatch(r"(?s)(\$[\w:]++)(=.*)?", head) if rest[:1] == ["="] or "=" in head else None:
        values = [*filter(None, [(assigned[2] or "")[1:]]), *rest[not assigned[2] :]]
        exported = name.startswith("$env:")
        return f"export {_name(head)}={_value(values)}" if exported else f"{_name(head)}=({_value(values)})"
    if deletes := re.fullmatch(_DOTNET, head):
        path = _value(groups[0].items[:1]) if groups else ""
        return f"rm {'-r ' * (deletes[1].lower() == 'directory')}-- {path}"
    if head[0] in "'\"$" and stage[0] is head:
        return f"printf '%s\\n' {' '.join(argument.text for argument in _arguments(stage))}{_redirections(rest)}"
    return translated(_argument(head), _arguments(rest), piped, as_posix) + _redirections(rest)


def _value(items: list[str | _Group]) -> str:
    """Of an expression: its strings and variables, or what its command prints."""
    if items and isinstance(items[0], str) and re.match(r"[A-Za-z]", items[0]):
        return f"$({_statements(items)})"
    return " ".join(argument.text for argument in _arguments(items))


def _arguments(items: list[str | _Group]) -> list[Argument]:
    arguments: list[Argument] = []
    rest = deque(items)
    while rest:
        item = rest.popleft()
        if item == "," and arguments and rest:
            last, more = arguments.pop(), _argument(rest.popleft())
            arguments.append(Argument(f"{last.text} {more.text}", f"{last.plain},{more.plain}", (*last.each, more)))
        elif isinstance(item, str) and re.match(r"[\d*]?>", item):
            if rest and "&" not in item:
                rest.popleft()
        else:
            arguments.append(_argument(item))
    return arguments


def _redirections(items: list[str | _Group]) -> str:
    aimed = ((item, target) for item, target in pairwise(items) if item in (">", ">>", "1>", "*>", "*>>"))
    return "".join(
        f" {str(item).lstrip('1*')} {_argument(to).text}" for item, to in aimed if str(to).lower() != "$null"
    )


def _argument(item: str | _Group) -> Argument:
    if isinstance(item, _Group):
        return Argument("''" if item.is_block else _value(item.items) or "''", "")
    texts, plains = [], []
    for part in re.findall(rf"(?s){_SINGLE}|{_DOUBLE}|(?:`.|[^'\"])++", item):
        quote = part[0] if part[0] in "'\"" else ""
        body = part[1:].removesuffix(quote).replace(quote * 2, quote) if quote else part
        body = body if "\n" in body else body.replace("\\", "/")
        plains.append(body)
        for index, piece in enumerate([body] if quote == "'" else re.split(_VARIABLE, body)):
            piece = piece if quote == "'" else re.sub(r"(?s)`(.)", lambda m: m[1].replace("n", "\n"), piece)
            texts.append(f'"${{{_name(piece)}[@]}}"' if index % 2 else _quoted(piece))
    return Argument("".join(texts) or "''", "".join(plains))


def _quoted(text: str) -> str:
    """Cmdlets expand wildcards and a leading `~` themselves, inside quotes too."""
    pieces = re.split(r"(^~/?|[*?]++)", text) if "\n" not in text and len(text) < 300 else [text]
    return "".join(piece if index % 2 else shlex.quote(piece) for index, piece in enumerate(pieces) if piece)


def _name(variable: str) -> str:
    name = re.sub(r"(?i)^\$(env:)?|\W.*", "", variable).upper() or "_"
    return _VARIABLES.get(name, name)
