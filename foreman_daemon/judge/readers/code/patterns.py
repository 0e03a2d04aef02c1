"""Finds the marks that patterns.toml describes, in one text of a file."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING, Literal

from foreman_daemon.core.marks import Mark, MarkKind
from foreman_daemon.judge.readers.code.data import load
from foreman_daemon.judge.readers.code.diff import Side
from foreman_daemon.judge.readers.code.files import is_product
from foreman_daemon.judge.readers.code.syntax import Role, Source, body_of, first_line, lines_of

if TYPE_CHECKING:
    from ast_grep_py import SgNode

LONGEST_NODE = 4000  # In characters. Patterns see no more of a node.


@dataclass(frozen=True, slots=True)
class CodePattern:
    """patterns.toml explains each field."""

    kind: str
    at: list[Role]
    hint: str
    text: str = ""
    body: str = ""
    comment: str = ""
    head: str = ""
    unless: str = ""
    unless_in: str = ""
    files: Literal["product", "other", "all"] = "product"
    checks: list[str] = field(default_factory=list)
    routine: bool = False
    finds: list[list[str]] = field(default_factory=list)
    passes: list[list[str]] = field(default_factory=list)


@cache
def code_patterns() -> list[CodePattern]:
    data = load("patterns")

    def spelled_out(value: object) -> object:
        return re.sub(r"<<(\w+)>>", lambda term: data["terms"][term[1]], value) if isinstance(value, str) else value

    return [CodePattern(**{key: spelled_out(value) for key, value in one.items()}) for one in data["pattern"]]  # type: ignore[arg-type]


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern)


def pattern_marks(side: Side, kinds: frozenset[MarkKind] = frozenset(MarkKind)) -> Iterator[Mark]:
    """Those at its touched lines. A file with no hint there is not parsed."""
    source = side.source
    if not source.language:
        return
    in_product, lowered, seen = is_product(source.path), side.text.lower(), set()
    for pattern in code_patterns():
        kind = MarkKind[pattern.kind.upper()]
        if kind not in kinds or pattern.files == ("other" if in_product else "product"):
            continue
        if not _compiled(pattern.hint).search(lowered):
            continue
        for node in (node for role in pattern.at for node in source.nodes(role) if side.touches(lines_of(node))):
            if (text := _match(pattern, source, node)) is None:
                continue
            name, is_tested = source.owner(node), _in_inline_tests(source, node)
            key = kind, name if name and kind in (MarkKind.STUB, MarkKind.INVENTED) else first_line(node)
            if key not in seen and not (is_tested and pattern.files == "product"):
                seen.add(key)
                routine = pattern.routine or (kind is MarkKind.SUPPRESSION and (is_tested or not in_product))
                yield Mark(kind, source.path, first_line(node), text, name, tuple(pattern.checks), routine)


def _match(pattern: CodePattern, source: Source, node: SgNode) -> str | None:
    """The words to show, if the node fits."""
    whole = node.text()
    text = shown = whole[:LONGEST_NODE]
    if pattern.text and not _compiled(pattern.text).search(text):
        return None
    if pattern.unless and _compiled(pattern.unless).search(text):
        return None
    if pattern.head and not _compiled(pattern.head).search(source.head(node)):
        return None
    if pattern.body:
        if len(whole) > LONGEST_NODE or not _compiled(pattern.body).fullmatch(code := _statements(source, node)):
            return None
        shown = code if source.plays(node, "function") else text
    if pattern.comment:
        comments = (each.text()[:LONGEST_NODE] for each in source.within(node, "comment"))
        if not (shown := next(filter(_compiled(pattern.comment).search, comments), "")):
            return None
    if pattern.unless_in and _compiled(pattern.unless_in).search(_heads(source, node)):
        return None
    return " ".join(shown.split())


def _statements(source: Source, node: SgNode) -> str:
    """Its body on one line, with no comments and no braces around it."""
    code = " ".join(source.code(body_of(node)).split()).removeprefix("=>").removeprefix("=").strip()
    return (code[1:-1] if code.startswith("{") and code.endswith("}") else code).strip("; ")


def _heads(source: Source, node: SgNode) -> str:
    own = [node] if source.plays(node, "function") else []
    outer = [*own, *source.around(node, "function"), *source.around(node, "container")]
    return "\n".join(source.head(each)[:LONGEST_NODE] for each in outer)


def _in_inline_tests(source: Source, node: SgNode) -> bool:
    """Rust keeps tests in the file that they test."""
    return source.language == "rust" and bool(re.search(r"#\[(?:cfg\(.*)?\btest\b", _heads(source, node)))
