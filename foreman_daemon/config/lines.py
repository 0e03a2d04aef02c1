"""On which line of a TOML file a key stands. tomllib does not say, so this asks tree-sitter."""

import codecs
import tomllib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

import tree_sitter_toml
from tree_sitter import Language, Node, Parser

Location = Sequence[str | int]

_TOML = Language(tree_sitter_toml.language())
_DEEPEST = 8  # No setting lies deeper.


def line_finder(content: bytes) -> Callable[[Location], int]:
    """Gives the line of a key, or of the nearest table or list around it that is written. With none, 0."""
    root = Parser(_TOML).parse(content.removeprefix(codecs.BOM_UTF8)).root_node
    lines: dict[Location, int] = {}
    for location, node in () if root.has_error else _keys(root, (), Counter()):
        for length in range(1, len(location) + 1):
            lines.setdefault(tuple(location[:length]), node.start_point.row + 1)
    return lambda location: next(filter(None, (lines.get(tuple(location[:n])) for n in range(len(location), 0, -1))), 0)


def _keys(table: Node, above: Location, entries: Counter[Location]) -> Iterator[tuple[Location, Node]]:
    """`entries` counts the `[[headers]]` so far of each list of tables."""
    for node in table.named_children:
        if node.type not in ("pair", "table", "table_array_element"):
            continue
        location = tuple(above)
        for name in _names(node.named_children[0]):
            location = (*location, entries[location] - 1, name) if entries[location] else (*location, name)
        if node.type == "table_array_element":
            entries[location] += 1
            location = (*location, entries[location] - 1)
        yield location, node
        yield from _keys(node, location, entries)


def _names(key: Node) -> list[str]:
    """The parts of a dotted key, without their quotes."""
    names: list[str] = []
    try:
        table = tomllib.loads(f"{(key.text or b'').decode()} = {{}}")
    except ValueError:
        return [""]
    while table and len(names) < _DEEPEST:
        [(name, table)] = table.items()
        names.append(name)
    return names
