"""A pull request's text as its readers see it."""

import re
import unicodedata
from html.parser import HTMLParser

import nh3
from markdown_it import MarkdownIt, rules_block
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from mdit_py_plugins.footnote.index import footnote_plugin, footnote_ref

from foreman_daemon.core.errors import Invalid

DEEPEST = 20
MOST_TAGS = 20_000  # Nesting takes an HTML parser quadratic time.
LEAST_STEPS = 10_000  # A longer text gets one for each character. A step is a quoted line, a cell or a tag.
MOST_REOPENED = 2_000_000  # HTML opens each unclosed formatting tag again in every later element.
_FORMATTING = re.compile(r"(?i)<(?:b|big|code|em|font|i|nobr|s|small|strike|strong|tt|u)([\s/>])")
_MOST_BARE = 39  # Of those with no attributes, it keeps three of each name.
_FOOTNOTE = re.compile(r"\[\^[^\s\[\]]+\]")
_TANGLED = "the message's markup is too tangled: close its tags, and put a blank line after each quotation and table"
_KEPT = nh3.ALLOWED_TAGS | {"section", "font"}
_UNSHOWN = {"script", "style", "template", "title", "noscript", "textarea", "iframe", "svg", "math", "video", "audio"}
_HIDING_STYLE = re.compile(r"(?i)display\s*:\s*none|visibility\s*:\s*hidden|(?:font-size|opacity)\s*:\s*0(?![.\d])")
_EMPTY = ("area", "br", "col", "hr", "img", "wbr")
_BLOCKS = ("p", "div", "blockquote", "table", "details", "summary", "hr", "dl", "dt", "dd", "section")
_AROUND = {"code": "`", "del": "~~", "s": "~~", "strike": "~~"}
_DRAWN = ("language-mermaid", "language-math", "language-geojson", "language-topojson", "language-stl")
_PHANTOM = re.compile(r"\$[^$\n]{0,200}?\\[hv]?phantom\b[^$]{0,2000}\$")


def as_shown(markdown: str) -> str:
    """Markdown again, without comments, unused definitions, addresses, attributes and all else that is not shown."""
    if len(re.findall(r"<[A-Za-z!]|\[\^", markdown)) > MOST_TAGS:
        raise Invalid(f"the message has over {MOST_TAGS:,} HTML tags and footnotes")
    steps = max(LEAST_STEPS, len(markdown))
    html = _parser().render(markdown, {"steps": steps})
    ends = _FORMATTING.findall(markdown)
    bare = ends.count(">")
    if (len(ends) - bare + min(bare, _MOST_BARE)) * html.count("<") > MOST_REOPENED:
        raise Invalid(_TANGLED)
    cleaned = nh3.clean(html, tags=_KEPT, clean_content_tags=_UNSHOWN, attributes={"*": {"hidden", "style", "class"}})
    if cleaned.count("<") - html.count("<") > steps:
        raise Invalid(_TANGLED)
    writer = _Writer()
    writer.feed(cleaned)
    writer.close()
    text = _PHANTOM.sub("", "".join(writer.parts))
    return "".join(each for each in text if unicodedata.category(each) != "Cf").strip()


def _parser() -> MarkdownIt:
    """Emphasis stays as it is written, so that `__init__.py` keeps its name."""
    parser = MarkdownIt("commonmark").enable("table").disable("emphasis").use(footnote_plugin, inline=False)
    parser.block.ruler.before("table", "count_steps", _count_steps)
    parser.inline.ruler.at("footnote_ref", _footnote)
    # Without their addresses, of which each use of a definition would make a copy.
    parser.add_render_rule("link_open", lambda *_: '<a href="">')
    parser.add_render_rule("image", lambda *_: '<img src="">')
    return parser


def _count_steps(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Matches nothing. Each quotation searches on to the next blank line, and a table fills up each row till there."""
    if rules_block.table(state, start, end, True):
        width = len(re.findall("-+", state.src[state.bMarks[start + 1] : state.eMarks[start + 1]]))
    elif rules_block.blockquote(state, start, end, True):
        width = 1
    else:
        return False
    state.env["steps"] -= width * (next(filter(state.isEmpty, range(start, end)), end) - start)
    if state.env["steps"] < 0:
        raise Invalid(_TANGLED)
    return False


def _footnote(state: StateInline, silent: bool) -> bool:
    """The plugin would search the rest of the line from each `[^`."""
    return bool(_FOOTNOTE.match(state.src, state.pos)) and footnote_ref(state, silent)


class _Writer(HTMLParser):
    """Writes well-formed HTML as Markdown, since quotations, lists and code bear on what a text claims."""

    def __init__(self) -> None:
        super().__init__()
        self.parts: list[str] = []
        self._depth = dict.fromkeys(("blockquote", "li", "pre", "table"), 0)
        self._hidden = 0  # How many elements are open, from the first hidden one on.
        self._rows = self._cells = 0
        self._line = ""  # What the next text is to begin with.

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given = dict(attrs)
        hides = "hidden" in given or _HIDING_STYLE.search(given.get("style") or "") or tag == "rp"
        if self._hidden or hides or given.get("class") in (*_DRAWN, "footnote-ref", "footnote-backref"):
            self._hidden += tag not in _EMPTY
            return
        if tag in self._depth:
            self._depth[tag] += 1
        if tag == "li":
            self._break("  " * min(self._depth["li"] - 1, DEEPEST) + "- ")
        elif re.fullmatch(r"h[1-6]", tag):
            self._break("#" * int(tag[1]) + " ")
        elif tag in ("td", "th"):
            self._write("| ")
        elif tag == "table":
            self._rows = self._cells = 0
        self._edge(tag)

    def handle_endtag(self, tag: str) -> None:
        if self._hidden:
            self._hidden -= 1
            return
        if tag == "tr":
            self._rows += 1
            self._write("|\n|" + "---|" * self._cells if self._rows == 1 else "|")
        elif tag in ("td", "th"):
            self._cells += 1
            self._write(" ")
        elif tag == "li" or re.fullmatch(r"h[1-6]", tag):
            self._break()
        self._edge(tag)
        if tag in self._depth:
            self._depth[tag] -= 1

    def handle_data(self, data: str) -> None:
        is_layout = "\n" in data and not data.strip() and (self._line or self._depth["table"])
        if not (self._hidden or is_layout):
            self._write(data)

    def _edge(self, tag: str) -> None:
        """What stands both before and after an element."""
        if tag == "pre":
            self.parts.append("\n````\n")
        elif tag in _AROUND and not self._depth["pre"]:
            self._write(_AROUND[tag])
        elif tag in ("br", "tr"):
            self._break() if tag == "tr" or not self._depth["table"] else self._write(" ")
        elif tag in (*_BLOCKS, "ul", "ol") and not self._line.strip():
            self._line = "\n" if self._depth["li"] else "\n\n"

    def _break(self, mark: str = "") -> None:
        self._line = ("\n\n" if self._line.startswith("\n\n") else "\n") + mark

    def _write(self, text: str) -> None:
        text, self._line = self._line + text, ""
        self.parts.append(re.sub(r"\n(?!\n)", "\n> ", text) if self._depth["blockquote"] else text)
