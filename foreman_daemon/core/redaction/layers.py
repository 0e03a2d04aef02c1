"""A text with its colours, escapes and margins taken off in layers, and the way back to where each character was."""

import html
import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from foreman_daemon.core.redaction.patterns import Span, compiled

# As a terminal gets them, and as JSON, source or `cat -v` spells them. An escaped backslash begins none.
_COLOUR = r"\\\\|(?:\x1b|\\(?:u001[bB]|x1[bB]|0?33|[eE])|\^\[)(?:\[[0-9;:?]{0,40}[A-Za-z]|\(B)"
_BACKSLASH = r"""(?x) \\ (?: u[0-9a-fA-F]{4}(?:\\u[0-9a-fA-F]{4})* | x[0-9a-fA-F]{2}(?:\\x[0-9a-fA-F]{2})*
    | [nrt"'/\\ $!&=:@#;()*?] )
"""
_CONTINUED = r"(?:[ \t]{1,8}[\\`^]|\\)\r?\n[ \t]*"  # In sh, PowerShell and cmd.
_PERCENT = r"%[0-9a-fA-F]{2}(?:%[0-9a-fA-F]{2})*"
_ENTITY = r"&(?:quot|apos|amp|lt|gt|#\d{2,4}|#x[0-9a-fA-F]{2,4});"
# What grep, `cat -n` and the hosts' edit tools put before a line, and pytest before one of an error.
_NUMBER = r"(?:[ ]{0,7}\d{1,7}(?:[\t:→|-]|[ ]\|?)|[\w./-]{1,200}?\.\w{1,8}[:-](?:\d{1,7}[:-])?|E[ ]{3,12}+)"
_MARGIN = rf"\n(?:[-+]|{_NUMBER})|\{{\+|<<<<<<<"
# Each removes the margin, and the lines and words that only the other side of a diff or of a conflict has.
# `- name:` is an item of YAML, and no removed line.
_SIDES = (
    rf"(?m)^(?:(?:{_NUMBER}?\+|\\ No |[+ ]{{0,2}}<{{7}} ).*\n|-{_NUMBER}?|[ ]?{_NUMBER}-?|[ ])"
    r"|\{\+.{0,200}?\+\}|\[-|-\]",
    rf"(?m)^(?:(?:{_NUMBER}?-(?! \w+:)|\\ No ).*\n|[+ ]{{0,2}}<{{7}} (?:.*\n){{1,20}}?[+ ]{{0,2}}={{7}}\r?\n"
    rf"|\+{_NUMBER}?|[ ]?{_NUMBER}\+?|[ ])|\[-.{{0,200}}?-\]|\{{\+|\+\}}",
)
_CONTROLS = {"n": "\n", "r": "\r", "t": "\t"}


@dataclass(frozen=True, slots=True)
class Layer:
    text: str
    outer: "Layer | None" = None
    starts: list[int] = field(default_factory=list)  # Where each replacement begins in `text`.
    replaced: list[tuple[int, int, int]] = field(default_factory=list)  # Its end, and its span in the outer text.

    def original(self, span: Span) -> Span:
        if self.outer is None:
            return span
        return self.outer.original((self._source(span[0])[0], self._source(span[1] - 1)[1]))

    def _source(self, at: int) -> Span:
        """Of one character."""
        index = bisect_right(self.starts, at) - 1
        end, outer_start, outer_end = self.replaced[index] if index >= 0 else (0, 0, 0)
        return (outer_start, outer_end) if at < end else (outer_end + at - end, outer_end + at - end + 1)

    def peeled(self, pattern: str, plain: Callable[[str], str]) -> "Layer":
        starts, replaced, shift = [], [], 0

        def replace(found: re.Match[str]) -> str:
            nonlocal shift
            if (text := plain(found[0])) == found[0]:
                return text
            starts.append(found.start() + shift)
            replaced.append((starts[-1] + len(text), *found.span()))
            shift += len(text) - len(found[0])
            return text

        text = compiled(pattern).sub(replace, self.text)
        return Layer(text, self, starts, replaced) if starts else self


def _unescaped(escapes: str) -> str:
    if escapes[1] == "u":
        return bytes.fromhex(escapes.replace("\\u", "")).decode("utf-16-be", "replace")
    return _unquoted(escapes.replace("\\x", "%")) if escapes[1] == "x" else _CONTROLS.get(escapes[1], escapes[1])


def _joined(gap: str) -> str:
    return "" if gap[0] == "\\" and gap[-1] == "\n" else " "


def _unquoted(escapes: str) -> str:
    content = bytes.fromhex(escapes.replace("%", ""))
    try:
        return content.decode()
    except UnicodeDecodeError:
        return content.decode("latin-1")  # As in pytest's ids.


def _colourless(layer: Layer) -> Layer:
    if "\x1b" in layer.text or "\\" in layer.text or "^[" in layer.text:
        return layer.peeled(_COLOUR, lambda found: found if found == "\\\\" else "")
    return layer


# JSON inside JSON, and a URL inside a URL, are escaped twice.
_PEELS: tuple[tuple[tuple[str, ...], str, Callable[[str], str]], ...] = (
    *[
        (("\\\n", " `\n", " ^\n", "\\\r", " `\r", " ^\r"), _CONTINUED, _joined),
        (("\\",), _BACKSLASH, _unescaped),
    ]
    * 2,
    (("&",), _ENTITY, html.unescape),
    *[(("%",), _PERCENT, _unquoted)] * 2,
)


def layers(text: str) -> Iterator[Layer]:
    """All count: what looks like an escape or a margin may be none."""
    most_breaks = -1
    for layer in _unescaped_layers(text):
        yield layer
        if (breaks := layer.text.count("\n")) > most_breaks:  # Otherwise these lines have been looked at.
            most_breaks = breaks
            yield from _sides(layer)


def _sides(layer: Layer) -> Iterator[Layer]:
    """The file before and after a diff, in which the old value stands between a name and the new one."""
    if compiled(_MARGIN).search(layer.text):
        for pattern in _SIDES:
            yield (side := layer.peeled(pattern, lambda _: ""))
            if (joined := side.peeled(_CONTINUED, _joined)) is not side:
                yield joined


def _unescaped_layers(text: str) -> Iterator[Layer]:
    """The text without colours, then each one beneath it."""
    yield (layer := _colourless(Layer(text)))
    for cues, pattern, plain in _PEELS:
        if any(cue in layer.text for cue in cues) and (inner := layer.peeled(pattern, plain)) is not layer:
            yield (layer := _colourless(inner))
