"""Finds tests in a file's syntax tree: functions by their names, and calls such as `it(...)` by their titles."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ast_grep_py import SgNode

from foreman_daemon.judge.readers.code.syntax import LONGEST_LINE, Source, body_of, filled_lines, name_of

MOST_LINES = 400
MOST_NAMESAKES = 10

MARKS_A_TEST = r"@(?:Parameterized)?Test\b|#\[(?i:(?:\w+::)?(?:rs)?test)\b|\[(?:Fact|Theory|Test|TestCase|TestMethod)\b"
_TITLED = r"[xf]?(?:it|test|testWidgets|specify|scenario|example|TEST_CASE|SCENARIO)\b"
_TITLE = r"""(['"`])((?:\\.|(?!\1).)+)\1"""
_SHOWN_AS = r"""(?:DisplayName|TestDox|@Test)\W{1,4}"(.+?)\""""
_MACRO = r"(?:TYPED_)?TEST(?:_[FP])?\(\w+,\s*(\w+)"
_CONSTANT = r"(?:const |var )?(\w*(?i:cases|expected|examples|table)\w*) = "


@dataclass(frozen=True, slots=True)
class Definition:
    """Each part is lines of code, with no comments."""

    path: str
    name: str
    lines: tuple[str, ...]  # With its annotations.
    around: tuple[str, ...]  # The heads of the classes and suites that hold it, with theirs.
    body: tuple[str, ...]  # What is left when its head is taken away.
    tables: tuple[str, ...]  # The constants of its file that it names, such as a list of cases.

    @property
    def is_collected(self) -> bool:
        """Whether a runner would take it for a test."""
        start = "\n".join(self.lines[:10])
        return bool(re.match("[tT]est", self.name) or re.search(f"{MARKS_A_TEST}|{_MACRO}|^{_TITLED}", start))


def find_test(source: Source, name: str, qualified: str = "") -> Definition | None:
    """The test of this name. Of several, the one in the class or suite that `qualified` names."""
    words, known = name.split(" "), set(re.findall(r"\w+", qualified))
    if max(re.findall(r"\w+", words[-1]), key=len, default="") not in source.text:
        return None
    named = list(named_nodes(source))
    # RSpec prints the titles of a test's groups before its own, with nothing to tell them apart.
    for title in (" ".join(words[start:]) for start in range(min(len(words), 12))):
        if nodes := [node for own, node in named if own == title][:MOST_NAMESAKES]:
            found = (definition_at(source, title, node) for node in nodes)
            return max(found, key=lambda one: len(known & set(re.findall(r"\w+", " ".join(one.around)))))
    return None


def named_nodes(source: Source) -> Iterator[tuple[str, SgNode]]:
    """Each function and titled call, under every name by which a runner may report it."""
    has_aliases = re.search(f"{_SHOWN_AS}|{_MACRO}", source.text)
    for node in source.nodes("function"):
        yield name_of(node), node
        if has_aliases and (alias := re.search(f"{_SHOWN_AS}|{_MACRO}", source.head(node))):
            yield alias[1] or alias[2], node
    for node in source.nodes("call") if re.search(rf"\b{_TITLED}", source.text) else ():
        if re.match(_TITLED, node.text()) and not source.plays(node.parent() or node, "call"):  # Nor half of a call.
            yield _title(node.field("arguments")) or _title(node), node


def definition_at(source: Source, name: str, node: SgNode) -> Definition:
    code = source.code(node) + _block_after(source, node)
    lines = filled_lines("\n".join([*map(source.code, source.annotations(node)), code]))[:MOST_LINES]
    body = source.code(body_of(node)) if source.plays(node, "function") else _after_title(code, name)
    around = [line for outer in node.ancestors() for line in filled_lines(_head(source, outer))]
    parts = lines, around, filled_lines(body)[:MOST_LINES], _tables(source, code + "\n".join(lines))
    return Definition(source.path, name, *map(tuple, parts))


def _title(node: SgNode | None) -> str:
    found = re.search(_TITLE, node.text()[:LONGEST_LINE]) if node else None
    return re.sub(r"\\(\W)", r"\1", found[2]) if found else ""


def _after_title(code: str, title: str) -> str:
    return (title and code.partition(title)[2]) or code


def _block_after(source: Source, node: SgNode) -> str:
    """To a C parser, `TEST_CASE("title") { ... }` is a call and then a block."""
    statement = node.parent()
    block = statement.next() if statement and source.plays(node, "call") else None
    return source.code(block) if block and block.kind() == "compound_statement" else ""


def _head(source: Source, node: SgNode) -> str:
    if source.plays(node, "container"):
        return source.head(node)
    return re.split(r"=>|\bdo\b|\bfunction\b|\n", node.text(), maxsplit=1)[0] if source.plays(node, "call") else ""


def _tables(source: Source, code: str) -> list[str]:
    wanted = set(re.findall(r"\w*(?:cases|expected|examples|table)\w*", code[: MOST_LINES * 100], re.I))
    statements = source.root.named_children() if wanted else []
    named = [node for node in statements if (found := re.match(_CONSTANT, node.text())) and found[1] in wanted]
    return [line for node in named[:MOST_NAMESAKES] for line in filled_lines(source.code(node))[:MOST_LINES]]
