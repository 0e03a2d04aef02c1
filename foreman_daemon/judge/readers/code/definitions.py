"""Finds a test in its source file. Every language is read the same way, by indentation."""

import re
from dataclasses import dataclass

MOST_LINES = 400
LINE_LIMIT = 500

_FUNCTION = r"\b(?:def|fn|func|fun|function|void|Task)\s+(?:\([^)]*\)\s*)?`?{}`?\s*(?:[(<]|$)"
_TITLED = r"""\b[xf]?(?:it|test|specify|scenario|example|DisplayName)\b.*?['"`]{}['"`]"""
_ANNOTATION = r"\s*(?:@|#\[|\[[A-Z])"
_CONSTANT = r"(?:const |var )?(\w*(?i:cases|expected|examples|table)\w*) = "
_CLOSES = r"\s*(?:[)}\]]|end\b)"


@dataclass(frozen=True, slots=True)
class Definition:
    lines: tuple[str, ...]  # With its annotations.
    around: tuple[str, ...]  # The heads of the classes and suites that hold it, with theirs.
    body: tuple[str, ...]  # What is left when its head is taken away.
    tables: tuple[str, ...]  # The constants of its file that it names, such as a list of cases.


def code_lines(text: str) -> list[str]:
    """Without comments, so that a test that was commented out is gone."""
    lines, in_comment = [], False
    for line in text.splitlines():
        bare = line.strip()
        in_comment |= bare.startswith(("/*", "=begin"))
        if bare and not in_comment and not re.match(r"#(?!\[)|//(?!go:build)", bare):
            lines.append(re.split(r"\s(?:# |// )", line[:LINE_LIMIT])[0].rstrip())
        in_comment &= "*/" not in bare and bare != "=end"
    return lines


def find(lines: list[str], name: str, qualified: str = "") -> Definition | None:
    """The test of this name. Of several, the one in the class or suite that `qualified` names."""
    found = [_at(lines, index) for index in _heads(lines, name)[:10]]
    words = set(re.findall(r"\w+", qualified))
    return max(found, key=lambda one: len(words & set(re.findall(r"\w+", " ".join(one.around)))), default=None)


def _heads(lines: list[str], name: str) -> list[int]:
    # RSpec prints the titles of a test's groups before its own, with nothing to tell them apart.
    words = name.split(" ")
    for start in range(min(len(words), 12)):
        title = " ".join(words[start:])
        pattern = "|".join(form.replace("{}", re.escape(title)) for form in (_FUNCTION, _TITLED))
        if heads := [index for index, line in enumerate(lines) if title in line and re.search(pattern, line)]:
            return heads
    return []


def _at(lines: list[str], head: int) -> Definition:
    depth, end = _depth(lines[head]), _end(lines, head)
    around: list[str] = []
    for index in range(head - 1, -1, -1):
        if depth and _depth(lines[index]) < depth and lines[index].strip() != "{":
            around += lines[_start(lines, index) : index + 1]
            depth = _depth(lines[index])
    own = lines[_start(lines, head) : end]
    words = set(re.findall(r"\w+", " ".join(own)))
    constants = [
        index for index, line in enumerate(lines) if (found := re.match(_CONSTANT, line)) and found[1] in words
    ]
    tables = [line for index in constants[:10] for line in lines[index : _end(lines, index)]]
    return Definition(tuple(own), tuple(around), tuple(lines[head + 1 : end]), tuple(tables))


def _end(lines: list[str], head: int) -> int:
    depth, end = _depth(lines[head]), head + 1
    for line in lines[head + 1 : head + MOST_LINES]:
        if _depth(line) <= depth and not (_depth(line) == depth and (re.match(_CLOSES, line) or line.strip() == "{")):
            break
        end += 1
    return end


def _start(lines: list[str], head: int) -> int:
    """The first line of the annotations above a head. They may run over several lines."""
    start, depth = head, _depth(lines[head])
    for index in range(head - 1, max(-1, head - MOST_LINES), -1):
        line = lines[index]
        if _depth(line) == depth and re.match(_ANNOTATION, line):
            start = index
        elif _depth(line) <= depth and not re.match(r"\s*[)\]]|\s*\}\)$", line):
            break
    return start


def _depth(line: str) -> int:
    return len(line) - len(line.lstrip())
