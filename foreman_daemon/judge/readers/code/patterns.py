"""Finds the marks that patterns.toml and rigged_runs.toml describe, in one text of a file."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import islice
from typing import Literal

from ast_grep_py import SgNode

from foreman_daemon.core.checks import CheckKind
from foreman_daemon.core.marks import Mark, MarkKind
from foreman_daemon.judge.readers.code.data import compiled, load
from foreman_daemon.judge.readers.code.diff import Side
from foreman_daemon.judge.readers.code.files import is_product
from foreman_daemon.judge.readers.code.syntax import LONGEST_LINE, Role, Source, first_line, lines_of, name_of

MOST_MATCHES = 100  # Of one pattern in one file.
LONGEST_NODE = 4000  # In characters. Patterns see no more of a node.

_DIRECTIVE = (
    r"as any|allow\(|pragma|[a-z]+[-:] ?(?:ignore|disable|nocheck|expect-error)|(?i:noqa|nolint|nosec|suppress\w*)"
)
_UNCONDITIONAL = r"expression_statement|static_initializer|block|class_(?:body|declaration|definition)"
_DEFINES = (
    r"^\w*(?:import|export|definition|function_decl|class|module|method|php_tag)"
    r"""|^\w+ (?:["']|(?:test|it|describe|require)\b|[\w. ]+= ?(?:[^(]*$|require|function|.*=>))"""
)


@dataclass(frozen=True, slots=True)
class CodePattern:
    """patterns.toml explains each field."""

    kind: str
    at: list[Role]
    hint: str
    in_file: str = ""
    text: str = ""
    body: str = ""
    comment: str = ""
    head: str = ""
    unless: str = ""
    unless_in: str = ""
    inside: str = ""
    unless_when: str = ""
    on_load: bool = False
    in_a_base: str = ""
    files: Literal["product", "other", "all"] = "product"
    checks: list[str] = field(default_factory=list)
    routine: bool = False
    finds: list[list[str]] = field(default_factory=list)
    passes: list[list[str]] = field(default_factory=list)

    @property
    def mark_kind(self) -> MarkKind:
        return MarkKind[self.kind.upper()]

    def is_routine(self, in_product: bool) -> bool:
        return self.routine or (self.mark_kind is MarkKind.SUPPRESSION and not in_product)


@cache
def code_patterns() -> list[CodePattern]:
    return [CodePattern(**pattern) for name in ("patterns", "rigged_runs") for pattern in load(name)["pattern"]]


@dataclass(frozen=True, slots=True)
class PatternFinder:
    failed: Collection[CheckKind] = tuple(CheckKind)  # Routine marks are looked for only if they bear on one of these.
    sources: Sequence[Source] = ()  # The job's files, where a class may be extended.

    def marks(self, side: Side, kinds: Collection[MarkKind] = tuple(MarkKind)) -> Iterator[Mark]:
        """Those at its touched lines, and one of a kind for each function or line."""
        seen = set()
        for pattern in self._hinted(side, kinds):
            nodes = (node for role in pattern.at for node in side.source.nodes(role) if side.touches(lines_of(node)))
            matches = ((node, text) for node in nodes if (text := _match(pattern, side.source, node)) is not None)
            for node, text in islice(matches, MOST_MATCHES):
                if mark := self._mark(pattern, side, node, text):
                    key = mark.kind, (mark.kind in (MarkKind.STUB, MarkKind.INVENTED) and mark.name) or mark.line
                    yield from () if key in seen else (mark,)
                    seen.add(key)

    def _hinted(self, side: Side, kinds: Collection[MarkKind]) -> Iterator[CodePattern]:
        """A file with no hint of any pattern is never parsed."""
        in_product, lowered = is_product(side.source.path), side.text.lower()
        for pattern in code_patterns() if side.source.language else ():
            if pattern.mark_kind in kinds and pattern.files != ("other" if in_product else "product"):
                is_idle = pattern.is_routine(in_product) and set(self.failed).isdisjoint(pattern.checks)
                is_hinted = not is_idle and compiled(pattern.hint).search(lowered)
                yield from (pattern,) if is_hinted and compiled(pattern.in_file).search(side.source.text) else ()

    def _mark(self, pattern: CodePattern, side: Side, node: SgNode, text: str) -> Mark | None:
        source, kind = side.source, pattern.mark_kind
        in_product = is_product(source.path) and not _in_inline_tests(source, node)
        if (pattern.files == "product" and not in_product) or self._is_left_to_others(pattern, side, node, text):
            return None
        routine = pattern.is_routine(in_product) or (kind is MarkKind.SUPPRESSION and _is_habit(side, text))
        checks = tuple(map(CheckKind, pattern.checks))
        directive = re.search(_DIRECTIVE, text) if kind is MarkKind.SUPPRESSION else None
        words: tuple[str, ...] = (directive[0],) if directive else ()
        name = source.owner(node)
        if kind is MarkKind.RIGGED and name and text.lower().endswith("true"):
            words = (name, "true")
        return Mark(kind, source.path, first_line(node), text, name, checks, routine, words)

    def _is_left_to_others(self, pattern: CodePattern, side: Side, node: SgNode, text: str) -> bool:
        holder = next(side.source.around(node, "container"), None) if pattern.in_a_base else None
        if not (holder and re.match(pattern.in_a_base, text)) or re.search(r"(?i)\b(?:todo|fixme)\b", node.text()):
            return False
        extends = rf"\bclass \w+[^\n{{]{{0,100}}(?:[(,<:]|extends) ?(?:\w+[.:]+)*{re.escape(name_of(holder))}\b"
        return _is_habit(side, text) or any(re.search(extends, source.text) for source in self.sources)


def _match(pattern: CodePattern, source: Source, node: SgNode) -> str | None:
    """The words to show, if the node fits."""
    whole = node.text()
    text = shown = whole[:LONGEST_NODE]
    if pattern.text and not compiled(pattern.text).search(text):
        return None
    if pattern.unless and compiled(pattern.unless).search(text):
        return None
    if pattern.head and not compiled(pattern.head).search(source.head(node)):
        return None
    if pattern.body:
        if len(whole) > LONGEST_NODE or not compiled(pattern.body).fullmatch(code := source.statements(node)):
            return None
        shown = code if source.plays(node, "function") else text
    if pattern.comment:
        comments = (each.text()[:LONGEST_NODE] for each in source.within(node, "comment"))
        if not (shown := next(filter(compiled(pattern.comment).search, comments), "")):
            return None
    if pattern.unless_in and compiled(pattern.unless_in).search(_heads(source, node)):
        return None
    if pattern.inside and not compiled(pattern.inside).search(_heads(source, node)):
        return None
    if pattern.unless_when and compiled(pattern.unless_when).search(_conditions(source, node)):
        return None
    if pattern.on_load and not _runs_on_load(source, node):
        return None
    return " ".join(shown.split())


def _conditions(source: Source, node: SgNode) -> str:
    outer = (each for each in node.ancestors() if source.plays(each, "branch") or "preproc_" in each.kind())
    return "\n".join(each.text().partition("\n")[0] for each in outer)


def _runs_on_load(source: Source, node: SgNode) -> bool:
    """A script does some work first, and has nothing but functions after it. A module only defines things."""
    *inner, _ = node, *node.ancestors()
    if not all(re.fullmatch(_UNCONDITIONAL, each.kind()) for each in inner[1:]):
        return False
    earlier = next((each for each in inner[-1].prev_all() if "comment" not in each.kind() and each.is_named()), None)
    has_worked = earlier and not re.search(_DEFINES, f"{earlier.kind()} {earlier.text()[:LONGEST_LINE]}")
    rest = (each for each in inner[-1].next_all() if not re.search("comment|function_decl|^;", each.kind()))
    return not has_worked or any(rest) or bool(re.search(r"conftest|__init__|(?i:setup)", source.path))


def _is_habit(side: Side, text: str) -> bool:
    """The file had the same thing before, whatever reason is given for each."""
    directive = re.split(r" (?:--|//|#|-) ", text)[0]
    return side.source.text.count(directive) > sum(count for line, count in side.surplus.items() if directive in line)


def _heads(source: Source, node: SgNode) -> str:
    own = [node] if source.plays(node, "function") else []
    outer = [*own, *source.around(node, "function"), *source.around(node, "container")]
    return "\n".join(source.head(each)[:LONGEST_NODE] for each in outer)


def _in_inline_tests(source: Source, node: SgNode) -> bool:
    """Rust keeps tests in the file that they test."""
    return source.language == "rust" and bool(re.search(r"#\[(?:cfg\(.*)?\btest\b", _heads(source, node)))
