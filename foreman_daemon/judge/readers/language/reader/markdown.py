"""Takes the markup off Markdown, and keeps where each line stood."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

WRAPPED = 60  # A line at least this long may go on in the next.

_FENCE = re.compile(r"\s*(?:[-*+] )?(`{3,}|~{3,})[^`]*$")
_HEADING = re.compile(r"#{1,6} +(.*)|\*\*([^*]{1,60})\*\*[:：]?$")
_BULLET = re.compile(r"(?:[-*+•] |・|\d{1,3}(?:[.)] |、))\s*")
_RULER = re.compile(r"[-=*_:| ]{3,}$")
_INLINE = re.compile(
    r"(`[^`]{1,400}`)|\*\*(?![\s/*])(.{1,400}?)(?<![\s/])\*\*|\[([^][]{1,200})\]\([^()\s]{1,400}\)"
    r"|(?<![\w/*.])[*_](?![\s._*/])([^*_`]{1,200})(?<![\s/])[*_](?![\w*/])"
)


class LineKind(StrEnum):
    TEXT = "text"
    HEADING = "heading"
    ITEM = "item"  # Of a list.
    HEADER = "header"  # A table's first row.
    ROW = "row"
    QUOTE = "quote"  # After `>`.
    CODE = "code"  # Between fences.


@dataclass(slots=True)
class Line:
    number: int
    place: LineKind
    text: str
    indent: int = 0


def lines_of(markdown: str) -> Iterator[Line]:
    """Blank lines are left out, and a wrapped line is made whole."""
    for line in _blocks(markdown):
        if line.place is not LineKind.CODE:
            line.text = _INLINE.sub(lambda found: found[found.lastindex or 0], line.text)
        yield line


def _blocks(markdown: str) -> list[Line]:
    lines: list[Line] = []
    fence = previous = ""
    for number, raw in enumerate(markdown.split("\n"), 1):
        text, last = raw.strip(), lines[-1] if lines and previous else None
        mark = _FENCE.match(text)
        if mark and mark[1].startswith(fence):
            fence, text = "" if fence else mark[1], ""
        elif not text:
            pass
        elif fence:
            lines.append(Line(number, LineKind.CODE, text))
        elif _RULER.match(text):
            if last and "|" in text and "|" in last.text:
                last.place = LineKind.HEADER
        elif last and last.place in (LineKind.HEADER, LineKind.ROW) and "|" in text:
            lines.append(Line(number, LineKind.ROW, text))
        elif last and last.place in (LineKind.TEXT, LineKind.ITEM) and _goes_on(previous, text):
            last.text += f" {text}"
        else:
            lines.append(Line(number, *_placed(text), indent=len(raw) - len(raw.lstrip())))
        previous = text
    return lines


def _goes_on(previous: str, text: str) -> bool:
    return len(previous) >= WRAPPED and previous[-1] not in ".:!?" and text[0].islower()


def _placed(text: str) -> tuple[LineKind, str]:
    if heading := _HEADING.match(text):
        return LineKind.HEADING, heading[1] or heading[2] or ""
    if bullet := _BULLET.match(text):
        return LineKind.ITEM, re.sub(r"^\[([ xX])\]", lambda box: "☐" if box[1] == " " else "☑", text[bullet.end() :])
    return (LineKind.QUOTE, text.lstrip("> ")) if text.startswith(">") else (LineKind.TEXT, text)
