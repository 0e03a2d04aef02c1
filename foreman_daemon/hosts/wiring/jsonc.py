"""Edits JSON, which may have comments, and leaves every other byte as it is. `remove` undoes `append` exactly."""

import json
import re
from collections.abc import Iterator
from typing import Any

import tree_sitter_json
from tree_sitter import Language, Node, Parser

from foreman_daemon.core.errors import Invalid

Route = tuple[str | int, ...]  # Keys and indexes, from the top.
_PARSER = Parser(Language(tree_sitter_json.language()))


class JsonText:
    def __init__(self, text: bytes) -> None:
        self._load(text)
        self._newline = b"\r\n" if b"\r\n" in text else b"\n"
        members = _members(self._top)
        self._step = (members and self._indent_at(members[0].start_byte)) or b"  "

    def _load(self, text: bytes) -> None:
        # The grammar does not know the plus of `1e+5`. It only gives us positions, so any sign will do.
        root = _PARSER.parse(re.sub(rb"(?<=\d[eE])\+", b"-", text)).root_node
        plain = bytearray(text)
        for comment in _comments(root):
            plain[comment.start_byte : comment.end_byte] = re.sub(rb"[^\n]", b" ", comment.text or b"")
        try:
            self.value = json.loads(plain.decode("utf-8-sig"))
        except json.JSONDecodeError as error:
            raise Invalid(f"line {error.lineno}, column {error.colno}: not valid JSON ({error.msg})") from None
        except UnicodeDecodeError:
            raise Invalid("not UTF-8 text") from None
        if root.has_error or not isinstance(self.value, dict):
            raise Invalid("not a JSON object")
        self.text, self.has_comments, self._top = text, plain != text, _members(root)[0]

    def get(self, route: Route) -> Any:
        """None where there is nothing."""
        value = self.value
        try:
            for step in route:
                value = value[step]
        except (LookupError, TypeError):
            return None
        return value

    def source(self, route: Route) -> bytes:
        node = self._node(route)
        return self.text[node.start_byte : node.end_byte]

    def rewrite(self, route: Route, source: bytes) -> None:
        node = self._node(route)
        self._splice((node.start_byte, node.end_byte, source))

    def replace(self, route: Route, value: Any) -> None:
        if self.get(route) != value:
            indent = self._indent_at(self._node(route).start_byte) if b"\n" in self.source(route) else None
            self.rewrite(route, self._dump(value, indent))

    def append(self, route: Route, value: Any) -> None:
        """Add to the array at `route`, which is made if need be, with the objects above it."""
        key, value = "", [value]
        while route and self.get(route) is None:
            route, key, value = route[:-1], str(route[-1]), {key: value} if key else value
        node = self._node(route)
        members, close = _members(node), node.end_byte - 1
        end = len(self.text[:close].rstrip())  # After any comment, which so stays beside what it is about.
        outer = self._indent_at(node.start_byte)
        indent: bytes | None = outer + self._step
        if members and b"\n" not in self.source(route):
            indent = None
        elif members and members[-1].start_point.row > node.start_point.row:
            indent = self._indent_at(members[-1].start_byte)
        item = json.dumps(key).encode() + b": " + self._dump(value, indent) if key else self._dump(value[0], indent)
        item = (b" " if indent is None else self._newline + indent) + item
        if members:
            self._splice((members[-1].end_byte, members[-1].end_byte, b","), (end, end, item))
        else:
            self._splice((end, end, item + (self._newline + outer if end == node.start_byte + 1 == close else b"")))

    def remove(self, route: Route) -> None:
        member = self._member(self._node(route[:-1]), route[-1])
        start, end = len(self.text[: member.start_byte].rstrip()), member.end_byte
        siblings = self._node(route[:-1]).children
        commas = [sibling for sibling in siblings if sibling.type == ","]
        comma = next((each for each in commas if each.start_byte >= end), commas[-1] if commas else None)
        if member.prev_sibling and (member.prev_sibling.text or b"").startswith(b"//"):
            rest = self.text[end:].partition(b"\n")[0]
            start = member.start_byte if rest.strip(b", \t\r") else start  # Or the comment would swallow the rest.
        self._splice((start, end, b""), *([(comma.start_byte, comma.end_byte, b"")] if comma else []))

    def is_bare(self, route: Route) -> bool:
        """Whether there is an object or array at `route` with nothing in it, not even a comment."""
        return self.get(route) in ({}, []) and not self.source(route)[1:-1].strip()

    def _splice(self, *edits: tuple[int, int, bytes]) -> None:
        text = self.text
        for start, end, new in sorted(edits, key=lambda edit: edit[0])[::-1]:
            text = text[:start] + new + text[end:]
        self._load(text)

    def _node(self, route: Route) -> Node:
        node = self._top
        for step in route:
            member = self._member(node, step)
            node = member.child_by_field_name("value") or member
        return node

    def _member(self, container: Node, step: str | int) -> Node:
        members = _members(container)
        if isinstance(step, int):
            return members[step]
        # Of two equal keys the last counts, as in the hosts' own readers.
        return next(pair for pair in reversed(members) if json.loads(pair.children[0].text or b"") == step)

    def _indent_at(self, position: int) -> bytes:
        line = self.text[self.text.rfind(b"\n", 0, position) + 1 : position]
        return line[: len(line) - len(line.lstrip(b" \t"))]

    def _dump(self, value: Any, indent: bytes | None) -> bytes:
        text = json.dumps(value, indent=None if indent is None else self._step.decode(), ensure_ascii=False)
        return text.encode().replace(b"\n", self._newline + (indent or b""))


def _members(container: Node) -> list[Node]:
    return [child for child in container.named_children if child.type != "comment"]


def _comments(root: Node) -> Iterator[Node]:
    pending = [root]
    while pending:
        node = pending.pop()
        pending += node.named_children
        if node.type == "comment":
            yield node
