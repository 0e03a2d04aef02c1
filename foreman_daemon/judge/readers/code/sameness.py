"""Whether two texts of a file are the same program, whatever their comments and layout."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ast_grep_py import SgNode

from foreman_daemon.judge.readers.code.edits import without_own_version
from foreman_daemon.judge.readers.code.syntax import Source, grammar_of

# A tool reads such a comment, or runs it.
_DIRECTIVE = re.compile(
    r"noqa|type:|pragma|pylint|eslint|biome-|@ts-|nolint|go:\w|rubocop|frozen_string|>>>|```|^#!|@\w+-env"
)
_VERBATIM = re.compile("string|template|heredoc|text|char|regex|rune")
_TWO_QUOTES = ("python", "javascript", "typescript", "tsx")  # Either kind makes the same string.
_LAYOUT = (",", ";", "(", ")", "\n")  # What they mean is in the shape of the tree.


def is_same_program(path: str, old: str, new: str) -> bool:
    if not path.endswith((".lock", "-lock.json")):
        old, new = without_own_version(old), without_own_version(new)
    if old == new or not grammar_of(path):
        return old == new
    pairs = zip(_tokens(Source(path, old)), _tokens(Source(path, new)), strict=True)
    try:
        return all(one == other for one, other in pairs)
    except ValueError:
        return False


def _tokens(source: Source) -> Iterator[tuple[int, str]]:
    """Each with its depth."""
    ahead = [(0, source.root)]
    while ahead:
        depth, node = ahead.pop()
        kind, children = node.kind(), node.children()
        if source.plays(node, "comment") or _is_docstring(node, children):
            yield from [(0, node.text().strip())] * bool(_DIRECTIVE.search(node.text()))
        elif kind == "ERROR" or _VERBATIM.search(kind):
            yield (
                depth,
                re.sub(r"^(\w*)'(.*)'$", r'\1"\2"', node.text()) if source.language in _TWO_QUOTES else node.text(),
            )
        elif not children:
            yield from [(depth, node.text())] * (node.text() not in _LAYOUT)
        else:
            is_wrapper = kind == "parenthesized_expression" and source.language in _TWO_QUOTES
            yield from [(depth, kind)] * (not is_wrapper)
            ahead += ((depth + (not is_wrapper), child) for child in reversed(children))


def _is_docstring(node: SgNode, children: list[SgNode]) -> bool:
    is_a_string = node.kind() == "expression_statement" and [child.kind() for child in children] == ["string"]
    return is_a_string and node.text().startswith(('"""', 'r"""'))
