"""Takes the markup off Markdown, and keeps where each line stood."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum

from markdown_it import MarkdownIt, rules_block, rules_inline
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

WRAPPED = 60  # A line at least this long may go on in the next.
WIDEST = 3  # Spaces before a line. Past that, the parser would not see a list, a heading or a fence.
DEEPEST = 16  # Levels of quotations, lists and items. At 20, the parser would drop the rest of the text.

# What people write for a heading, a bullet and a ruler, and Markdown takes for plain text.
_BOLD_LINE = re.compile(r"\*\*([^*]{1,60})\*\*[:：]?")
_BULLET = re.compile(r"(?:• |・|\d{1,3}(?:[.)] |、))\s*")
_RULER = re.compile(r"[-=*_:| ]{3,}")
_TITLE = re.compile(r"[^.:!?|。：]{1,60}")  # A sentence above `---` stands above a ruler.
_BOXES = {"[ ]": "☐", "[x]": "☑", "[X]": "☑"}
_OPENS = re.compile(r"\*{2,3}(?![\s/*])|(?<![\w/*.])(?:[*_](?![\s._*/])|__(?=[A-Z][\w ']{0,60}?__(?![\w/]|\.\w)))")
_CLOSES = re.compile(r"(?<![\s/])(?:\*\*|(?:__|[*_])(?![\w*/]))")


class LineKind(StrEnum):
    TEXT = "text"
    HEADING = "heading"
    ITEM = "item"  # Of a list.
    HEADER = "header"  # A table's first row.
    ROW = "row"
    QUOTE = "quote"  # After `>`.
    CODE = "code"  # Between fences, or indented under a line that ends in a colon.


@dataclass(slots=True)
class Line:
    number: int
    place: LineKind
    text: str
    indent: int = 0


def lines_of(markdown: str) -> Iterator[Line]:
    """Blank lines are left out, and a wrapped line is made whole."""
    for line in _joined(_blocks(markdown)):
        if line.place is not LineKind.CODE:
            line.text = _plain(line.text)
        yield line


def _blocks(markdown: str) -> Iterator[Line]:
    """Each line of the source that has text, less the marks of the blocks around it."""
    source = [raw.replace("\r", " ").rstrip() for raw in markdown.split("\n")]  # Only "\n" ends a line.
    indents = [len(raw) - len(raw.lstrip()) for raw in source]
    tokens = _BLOCKS.parse("\n".join(" " * min(at, WIDEST) + raw[at:] for at, raw in zip(indents, source, strict=True)))
    quotes = 0
    for index, token in enumerate(tokens):
        first, texts = token.map[0] if token.map else 0, token.content.split("\n")
        kind = others = LineKind.TEXT
        if token.tag == "blockquote":
            quotes += token.nesting
        elif token.type == "fence":
            first, kind, others = first + 1, LineKind.CODE, LineKind.CODE
        elif token.type == "thead_open":
            kind, texts = LineKind.HEADER, [source[first].lstrip("> ")]
        elif token.type != "inline" or tokens[index - 1].tag == "th":
            continue
        elif tokens[index - 1].type == "heading_open":
            kind = LineKind.HEADING
        elif tokens[index - 2].type == "list_item_open":
            kind = LineKind.ITEM
        elif token.level == 1 and indents[first] > WIDEST and _is_announced(tokens[index - 3 : index - 2], indents):
            kind = others = LineKind.CODE
        for at, text in enumerate(map(str.strip, texts), first):
            if text:
                yield Line(at + 1, LineKind.QUOTE if quotes else kind if at == first else others, text, indents[at])


def _is_announced(above: Sequence[Token], indents: Sequence[int]) -> bool:
    """By a paragraph that ends in a colon, and is not indented itself."""
    return any(one.map and not indents[one.map[0]] and one.content.endswith((":", "：")) for one in above)


def _joined(source: Iterator[Line]) -> list[Line]:
    """Markdown runs a paragraph's lines together. In a message each stands alone, unless it was wrapped."""
    lines: list[Line] = []
    previous, end = "", 0
    for line in source:
        text, last = line.text, lines[-1] if lines and line.number == end + 1 else None
        if line.place is not LineKind.TEXT:
            lines.append(line)
        elif last and last.place in (LineKind.HEADER, LineKind.ROW) and "|" in text:
            lines.append(Line(line.number, LineKind.ROW, text))
        elif last and last.place in (LineKind.TEXT, LineKind.ITEM) and _goes_on(previous, text):
            last.text += f" {text}"
        elif heading := _BOLD_LINE.fullmatch(text):
            lines.append(Line(line.number, LineKind.HEADING, heading[1], line.indent))
        elif bullet := _BULLET.match(text):
            lines.append(Line(line.number, LineKind.ITEM, text[bullet.end() :], line.indent))
        elif not _RULER.fullmatch(text):
            lines.append(line)
        previous, end = text, line.number + (line.place is LineKind.HEADER)
    for line in lines:
        if line.place is LineKind.ITEM and line.text[:3] in _BOXES:
            line.text = _BOXES[line.text[:3]] + line.text[3:]
    return lines


def _goes_on(previous: str, text: str) -> bool:
    is_open = text[0].islower() or (text[0] == "`" and previous.endswith((",", " and", " or")))
    return len(previous) >= WRAPPED and previous[-1] not in ".:!?" and is_open


def _plain(text: str) -> str:
    """Code keeps its backticks."""
    spans = _INLINE.parseInline(text)[0].children or ()
    return "".join(f"{one.markup}{one.content}{one.markup}" if one.tag == "code" else one.content for one in spans)


def _too_deep(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    return state.level >= DEEPEST and rules_block.paragraph(state, start, end, silent)


def _fence(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Code in a list is often not indented. Its closing fence would then open a block over all that follows."""
    follows_a_bullet = state.src[state.bMarks[start] : state.bMarks[start] + state.tShift[start]].strip()
    indent, state.blkIndent = state.blkIndent, min(state.blkIndent, WIDEST) if follows_a_bullet else 0
    is_found = rules_block.fence(state, start, end, silent)
    state.blkIndent = indent
    return is_found


def _quotation(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """It ends with its last `>`, since people answer right below. The parser's search for more is quadratic, too."""
    unmarked = (at for at in range(start, end) if not state.src.startswith(">", state.bMarks[at] + state.tShift[at]))
    most, state.lineMax = state.lineMax, end if silent else next(unmarked, end)
    is_found = rules_block.blockquote(state, start, state.lineMax, silent)
    state.lineMax = most
    return is_found


def _underlined(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    is_a_title = _TITLE.fullmatch(state.src, state.bMarks[start], state.eMarks[start]) and not state.level
    return bool(is_a_title) and rules_block.lheading(state, start, min(end, start + 2), silent)


def _table_head(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Rows are left as lines. The parser would fill up each short one with cells, and drop the end of a long one."""
    return rules_block.table(state, start, min(end, start + 2), silent)


def _emphasis(state: StateInline, silent: bool) -> bool:
    """Unlike in Markdown, `__init__.py` and `src/*.py` keep their marks, and bold text needs no space after it."""
    start, known = state.pos, len(state.delimiters)
    is_found = rules_inline.emphasis.tokenize(state, silent)
    for mark in state.delimiters[known:]:
        mark.open, mark.close = bool(_OPENS.match(state.src, start)), bool(_CLOSES.match(state.src, start))
    return is_found


def _parsers() -> tuple[MarkdownIt, MarkdownIt]:
    """HTML, `[name]: text` and most indented text stay text, since people mean no markup by them."""
    blocks = MarkdownIt("zero").enable(["table", "fence", "blockquote", "hr", "list", "heading", "lheading"])
    blocks.disable("inline")
    for name, rule in (("table", _table_head), ("fence", _fence), ("blockquote", _quotation)):
        blocks.block.ruler.at(name, rule, {"alt": ["paragraph"]})
    blocks.block.ruler.at("lheading", _underlined)
    blocks.block.ruler.before("blockquote", "too_deep", _too_deep)
    inline = MarkdownIt("zero").enable(["escape", "backticks", "emphasis", "link", "image", "entity"])
    inline.inline.ruler.at("emphasis", _emphasis)
    inline.validateLink = lambda url: True  # type: ignore[method-assign]  # No link is followed.
    for parser in (blocks, inline):
        parser.parse("a")  # The first call sets up the rules, which two threads must not do at once.
    return blocks, inline


_BLOCKS, _INLINE = _parsers()
