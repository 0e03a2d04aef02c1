"""A file's syntax tree, asked in the same terms for every language. grammars.toml has what differs."""

from collections.abc import Iterator
from functools import cache, cached_property
from typing import Literal

from ast_grep_py import SgNode, SgRoot

from foreman_daemon.judge.readers.code.data import load

Role = Literal["function", "container", "comment", "annotation", "handler", "branch", "call", "cast", "assignment"]

LONGEST_LINE = 500  # Patterns see no more of a line.

_BODIES = ("block", "function_body", "statements", "arrow_expression_clause", "then")
_NAMES = ("simple_identifier", "type_identifier")


@cache
def _grammars() -> dict[str, dict[str, str]]:
    grammars: dict[str, dict[str, str]] = {}
    for language, roles in load("grammars").items():
        grammars[language] = grammars.get(roles.get("like", ""), {}) | roles
    return grammars


@cache
def _languages() -> dict[str, str]:
    return {ending: language for language, roles in _grammars().items() for ending in roles["endings"].split()}


def grammar_of(path: str) -> str:
    """Empty for a file that has no grammar here."""
    _, dot, ending = path.rpartition(".")
    return _languages().get(ending.lower(), "") if dot else ""


class Source:
    """One text of a file. It is parsed when first asked about, and broken syntax is read as far as it goes."""

    def __init__(self, path: str, text: str) -> None:
        self.path, self.text, self.language = path, text, grammar_of(path)
        self._nodes: dict[Role, list[SgNode]] = {}

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def root(self) -> SgNode:
        return SgRoot(self.text.encode("utf-8", "replace").decode(), self.language).root()

    @cached_property
    def code_lines(self) -> list[str]:
        """With no blank lines and no comments."""
        if self.language and self.text:
            return filled_lines(self.code(self.root))
        return [line for line in filled_lines(self.text) if not line.lstrip().startswith(("#", "// "))]

    def nodes(self, role: Role) -> list[SgNode]:
        if role not in self._nodes:
            self._nodes[role] = self.within(self.root, role) if self.language and self.text else []
        return self._nodes[role]

    def within(self, node: SgNode, role: Role) -> list[SgNode]:
        kinds = _kinds(self.language, role)
        return node.find_all(any=[{"kind": kind} for kind in kinds]) if kinds else []

    def plays(self, node: SgNode, role: Role) -> bool:
        return node.kind() in _kinds(self.language, role)

    def around(self, node: SgNode, role: Role) -> Iterator[SgNode]:
        """The nodes that hold it, the innermost first."""
        kinds = _kinds(self.language, role)
        return (outer for outer in node.ancestors() if outer.kind() in kinds)

    def code(self, node: SgNode | None) -> str:
        """Its text without comments."""
        if node is None:
            return ""
        comments = [comment for comment in self.within(node, "comment") if not comment.text().startswith("//go:build")]
        return node.commit_edits([comment.replace("") for comment in comments]).strip()

    def statements(self, node: SgNode) -> str:
        """The body of a function or a handler on one line, with no comments and no braces around it."""
        code = " ".join(self.code(body_of(node)).split()).removeprefix("=>").removeprefix("=").strip()
        return (code[1:-1] if code.startswith("{") and code.endswith("}") else code).strip("; ")

    def owner(self, node: SgNode) -> str:
        """The name of the function that it is, or is in."""
        functions = [node] if self.plays(node, "function") else []
        return next(filter(None, map(name_of, [*functions, *self.around(node, "function")])), "")

    def annotations(self, node: SgNode) -> list[SgNode]:
        """Those that stand before it. In some grammars they are part of the node instead."""
        found, earlier = [], node.prev()
        while earlier and (self.plays(earlier, "annotation") or self.plays(earlier, "comment")):
            found += [earlier] if self.plays(earlier, "annotation") else []
            earlier = earlier.prev()
        return found[::-1]

    def head(self, node: SgNode) -> str:
        """A function or a container up to its body, with its annotations."""
        body = body_of(node) or next(reversed(node.children()), node)
        while (earlier := body.prev()) and self.plays(earlier, "comment"):
            body = earlier
        own = node.text()[: body.range().start.index - node.range().start.index]
        return "\n".join([*(each.text() for each in self.annotations(node)), own])


@cache
def _kinds(language: str, role: Role) -> list[str]:
    return [kind for kind in _grammars().get(language, {}).get(role, "").split(", ") if kind]


def filled_lines(text: str) -> list[str]:
    return [line[:LONGEST_LINE].rstrip() for line in text.split("\n") if line.strip()]


def first_line(node: SgNode) -> int:
    return node.range().start.line + 1


def lines_of(node: SgNode) -> range:
    span = node.range()
    return range(span.start.line + 1, span.end.line + 2)


def with_decorators(node: SgNode) -> SgNode:
    return parent if (parent := node.parent()) and "decorated" in parent.kind() else node


def body_of(node: SgNode) -> SgNode | None:
    if node.kind() == "match_arm":
        return node.field("value")
    return node.field("body") or next((child for child in node.named_children() if child.kind() in _BODIES), None)


def name_of(node: SgNode) -> str:
    """A function with no name of its own takes that of the variable or key that it is given to."""
    named = node.field("name")
    while not named and (inner := node.field("declarator")):
        node = inner
        named = None if inner.field("declarator") else inner
    named = named or next((child for child in node.named_children() if child.kind() in _NAMES), None)
    if not named and (parent := node.parent()) and parent.named_children()[-1] == node:
        named = parent.field("left") or parent.field("key") or (parent.field("value") and parent.field("name"))
    return named.text().rpartition("::")[2].rpartition(".")[2].strip("`'\"") if named else ""
