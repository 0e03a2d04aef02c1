"""Parses with tree-sitter, in linear time."""

import threading

import tree_sitter_bash
from tree_sitter import Language, Node, Parser, Point

from foreman_daemon.judge.readers.shell.limits import TooComplex

CHUNK = 1024
MOST_READINGS = 16
_threads = threading.local()


def parse(text: str) -> Node:
    if not hasattr(_threads, "parser"):
        _threads.parser = Parser(Language(tree_sitter_bash.language()))
    parser: Parser = _threads.parser
    source = text.encode(errors="replace")
    if len(source) > 4 * CHUNK:
        _rehearse(parser, source)
    return parser.parse(source).root_node


def _rehearse(parser: Parser, source: bytes) -> None:
    """Recovering from some errors, as in `a=(a=(a=(`, reads the rest of the text again at every word."""
    chunks_left = MOST_READINGS * (len(source) // CHUNK + 64)

    def read(offset: int, _: Point) -> bytes:
        nonlocal chunks_left
        chunks_left -= 1
        return source[offset : offset + CHUNK] if chunks_left > 0 else b""

    parser.parse(read)
    if chunks_left <= 0:
        raise TooComplex
