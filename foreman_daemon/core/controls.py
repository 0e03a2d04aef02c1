"""Keeps other people's text from acting on a terminal."""

import re

# Colours and moves of the cursor, the reset of the character set that `tput sgr0` sends, and either end of a link.
_STYLING = r"(?:\x1b\[|\x9b)[0-?]{0,60}[ -/]{0,2}[@-~]|\x1b\(B|\x1b\]8;[!-~]{1,2000}(?:\x07|\x1b\\)"
# C0 and C1 controls but for tab and newline, line separators, the marks that reorder text, and lone surrogates.
_CONTROLS = "[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u206f\ud800-\udfff]"


def colourless(text: str) -> str:
    return re.sub(_STYLING, "", text) if "\x1b" in text or "\x9b" in text else text


def spelled_out(text: str) -> str:
    r"""With each control character written as `\x1b` is. Lines and tabs are kept."""
    return text if text.isprintable() else re.sub(_CONTROLS, lambda found: ascii(found[0])[1:-1], text)


def printable(text: str) -> str:
    """Without colours, and with any other control character spelled out."""
    return spelled_out(colourless(text).replace("\r\n", "\n"))


def exact_name(name: str) -> str:
    """On one line, with nothing taken out of it."""
    return spelled_out(name).replace("\n", r"\n").replace("\t", r"\t")
