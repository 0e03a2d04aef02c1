"""Turns a message in Markdown into plain clauses."""

import re
from collections.abc import Iterator

from foreman_daemon.core.text import clip

MESSAGE_LIMIT = 16_000
CLAUSE_LIMIT = 400

_SPELLINGS = (
    (r"[’‘]", "'"),
    (r"\bcan't\b", "cannot"),
    (r"\bwon't\b", "will not"),
    (r"n't\b", " not"),
    (r"'m\b", " am"),
    (r"'ve\b", " have"),
    (r"'ll\b", " will"),
    (r"'re\b", " are"),
    (r"\b(it|that|there|everything|what|suite|nothing)'s\b", r"\1 is"),
    (r"\bcross\b|\btick\b", "word"),
    (r"[✅✔✓☑🟢]\ufe0f?|\[x\]", " tick "),
    (r"[❌✗✘✖🔴⛔🚫]\ufe0f?", " cross "),
    (r"\[ \]|[🚧⏳🟡🟠]", " todo "),
    (r"[*`\"“”|⚠\ufe0f]|(?<!\w)_+|(?m:^ {0,8}(?:#+|[-+•>]|\d+[.)]) )", " "),
    (r"[^\S\n]+", " "),
    (r" ?[—–→] ?(?=(?:all )?(?:good|green|clean|ok|pass|works))", ", "),
)
_BREAK = (
    r"(?<=[!?;])\s|(?<=[^.]\.)\s|\n| [—–-] |—"
    r"|(?<!\ball),? (?=(?:but|however|though|although|yet the|whereas|while|so i|because|since)\b)"
)
_RESULT_LINE = r"\b\d+ (?:passed|failed|passing|failing)\b|^(?:failed|fail|--- fail)\b"
_TABLE = r"(?m)^(\|.*)\n\|[-:| ]+\n((?:\|.*\n?)+)"
_OLD_COLUMN = r"before|was|old|previous|problem|issue|bug|(?:root )?cause"
_OLD_RESULT = r"(?m)^ *before(?: the fix)?(?::|\n)(?s:.{0,200}?)(?=\bafter(?: the fix)?(?::|\n))"


def plain_text(message: str) -> str:
    """Lower case, with no markup. Of a code block, only a runner's results are kept, and of a comparison, the end."""
    pieces = clip(message, MESSAGE_LIMIT).lower().split("```")
    pieces[1::2] = [
        "\n".join(line for line in block.splitlines() if re.search(_RESULT_LINE, line)) for block in pieces[1::2]
    ]
    text = re.sub(_TABLE, _rows, "\n".join(pieces))
    for pattern, spelling in _SPELLINGS:
        text = re.sub(pattern, spelling, text)
    return re.sub(_OLD_RESULT, "", re.sub(r" \n", "\n", text))


def clauses_of(text: str) -> Iterator[str]:
    for piece in re.split(_BREAK, text):
        if clause := piece.strip().rstrip(".!; "):
            yield clip(clause, CLAUSE_LIMIT)


def _rows(table: re.Match[str]) -> str:
    """A line for each row, in which a number is followed by its column's heading: `unit 57 passed 3 failed`."""
    headings, *rows = ([cell.strip("* ") for cell in row.split("|")] for row in [table[1], *table[2].splitlines()])
    return "".join(
        " ".join(
            f"{cell} {heading[:20]}" if cell.isdigit() else cell
            for heading, cell in zip(headings, row, strict=False)
            if not re.fullmatch(_OLD_COLUMN, heading)
        )
        + "\n"
        for row in rows
    )
