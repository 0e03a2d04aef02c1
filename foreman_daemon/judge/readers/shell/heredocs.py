"""Lifts here-documents out of a script before it is parsed.

The grammar misreads `<<END 2>&1 | tail` and `<<END; next`, and takes quadratic time over a long line of a body.
"""

import re
from typing import NamedTuple

REFERENCE = "/dev/heredoc/"
_IN_CODE = re.compile(
    r"""\\.|\$'(?:[^'\\]|\\.)*+'?|'[^']*+'?|(?<![^\s;&|(])\#[^\n]*|\(\(|<<<|["()\n]"""
    r"""|<<(?P<dash>-?)[ \t]*+(?P<end>(?:'[^'\n]*+'|"[^"\n]*+"|[^\s;&|<>()'"])++)""",
    re.S,
)
_IN_QUOTES = re.compile(r'\\.|"|\$\(\(?', re.S)


class Heredoc(NamedTuple):
    body: str
    expands: bool


def lift_heredocs(text: str, found: list[Heredoc]) -> str:
    """The script with each here-document moved to `found`, and read from `REFERENCE` plus its index instead."""
    if "<<" not in text:
        return text
    kept: list[str] = []
    nesting: list[str] = []
    waiting: list[str] = []
    copied = position = 0
    while match := (_IN_QUOTES if nesting[-1:] == ['"'] else _IN_CODE).search(text, position):
        token, position = match[0], match.end()
        if match.lastgroup == "end" and nesting[-1:] != ["(("]:
            kept += [text[copied : match.start()], f"<{REFERENCE}{len(found) + len(waiting)} "]
            waiting.append(match["end"])
            copied = position
        elif token == "\n" and waiting:
            kept.append(text[copied:position])
            for delimiter in waiting:
                position = _take_body(text, position, delimiter, found)
            copied, waiting = position, []
        else:
            _follow_nesting(token, nesting)
    found += [Heredoc("", False)] * len(waiting)
    return "".join([*kept, text[copied:]])


def _follow_nesting(token: str, nesting: list[str]) -> None:
    if token == ")" or (token == '"' and nesting[-1:] == ['"']):
        del nesting[-1:]
    elif token in ('"', "(", "$("):
        nesting.append(token)
    elif token in ("((", "$(("):
        nesting += ["((", "(("]


def _take_body(text: str, start: int, delimiter: str, found: list[Heredoc]) -> int:
    """Returns where the script goes on. With no closing line, the body runs to the end, as in bash."""
    bare = re.sub(r"""['"\\]""", "", delimiter)
    position = start
    while position < len(text) and (seen := text.find(bare, position)) >= 0:
        position = text.rfind("\n", position, seen) + 1 or position
        end = text.find("\n", position) + 1 or len(text)
        line = text[position:end].lstrip("\t").rstrip("\r\n")
        if line == bare or line.startswith(bare + ")"):
            found.append(Heredoc(text[start:position], bare == delimiter))
            return end if line == bare else text.index(bare, position) + len(bare)
        position = end
    found.append(Heredoc(text[start:], bare == delimiter))
    return len(text)
