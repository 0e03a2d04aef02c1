"""How much work one command may cost, and which parts to read of one that would cost more."""

import re
from dataclasses import dataclass

STEPS = 40_000  # About 5,000 simple commands.
CHARACTERS, CHARACTERS_PER_CHARACTER = 200_000, 6
STEPS_PER_STATEMENT = 100  # The least that each gets, when only the ends of a script are read.
TEXT = r"""\\.|'[^']*+'?|"(?:[^"\\]++|\\.)*+"?|(?<![^\s;&|(])\#[^\n]*+"""
_PIECE = rf"""(?s){TEXT}|[^\s;&|()<>{{}}\[\]$`'"\\]++|\S"""
_STATEMENT = rf"""(?s)(?:(?:do|then|else|\{{|\()\s++|\s++)*+((?:{TEXT}|[^;\n&|'"\\\#]++|\#|(?<![&|])[&|](?![&|]))*+)"""
_DESTROYS = (
    r"(?i)(?<![\w.-])(?:(?:g?rm|rimraf|shred|unlink|truncate|dropdb|remove-item) |-delete\b|--delete\b|"
    r"drop (?:table|database)|git (?:-\S+ (?:\S+ )?){0,3}"
    r"(?:reset|clean|checkout|restore|stash (?:drop|clear)|push|branch -D))[^\n;&|]{0,80}"
)


class TooComplex(Exception):
    """The script is longer, or nests or repeats more, than we follow."""


@dataclass(slots=True)
class ReadingLimits:
    """Loops, functions and variables can multiply a script. All that they add comes out of this."""

    characters: int  # Of text that is read or copied. It grows with the command, so long text costs nothing.
    steps: int = STEPS  # Words and operators that are parsed, and nodes that are walked.

    def spend(self, characters: int = 0, steps: int = 0) -> None:
        self.characters -= characters
        self.steps -= steps
        if self.characters < 0 or self.steps < 0:
            raise TooComplex


def steps_to_parse(text: str, most: int) -> int:
    """Two for each word and operator. Quoted text is one word, unless it runs commands. Counting stops past `most`."""
    steps = 0
    for piece in re.finditer(_PIECE, text):
        steps += 2
        if text[piece.start()] == '"':
            runs = re.search(r"(?<!\\)(?:`|\$[(\[]|\$\{(?!\w++\}))", piece[0])
            steps += len(re.findall(r"\w++|\S" if runs else r"\$", piece[0]))
        if steps > most:
            break
    return steps


def ends_of(text: str, steps: int) -> tuple[list[str], list[str]]:
    """As many of the first and last statements as these steps pay for, and those between them."""
    statements = list(filter(None, re.findall(_STATEMENT, text)))
    each = max(1, steps // STEPS_PER_STATEMENT // 2)
    between = statements[each:-each]
    del statements[each:-each]
    return statements, between


def destructive_part(text: str) -> str:
    """For text that could not be read: where it first looks like a command that destroys something."""
    found = re.search(_DESTROYS, text)
    return found[0] if found else ""


def may_multiply(text: str) -> bool:
    """Loops, functions and braces can make a short command as slow to read as a long one."""
    return (
        text.count("{") + 4 * text.count("for ") > 7
        or re.search(r"\(\) *[{(]|function \w+ *\{|eval ", text) is not None
    )
