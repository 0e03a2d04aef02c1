"""The console that screens are drawn on, and the pieces that they share."""

import os
import sys

from rich.console import Console, RenderableType
from rich.text import Text

from foreman_daemon.cli.terminal import one_line, styled
from foreman_daemon.cli.wording import Tone
from foreman_daemon.core.controls import printable

UNWRAPPED = 1000
STYLES: dict[Tone, str] = {"good": "green", "warn": "yellow", "bad": "red", "busy": "cyan", "quiet": "dim"}


def console(stderr: bool = False) -> Console:
    """It reads no markup. With NO_COLOR it drops bold and dim too, as it does for a pipe."""
    plain, stream = bool(os.environ.get("NO_COLOR")), styled(sys.stderr if stderr else sys.stdout)
    return Console(file=stream, markup=False, emoji=False, highlight=False, color_system=None if plain else "auto")


def print_trimmed(output: Console, renderable: RenderableType) -> None:
    """Without the spaces that pad a table's rows. A pipe's lines are left long, so that a search finds a whole name."""
    options = output.options.update_width(output.width if output.is_terminal else UNWRAPPED)
    for segments in output.render_lines(renderable, options, pad=False):
        line = Text.assemble(*((segment.text, segment.style or "") for segment in segments))
        line.rstrip()
        output.print(line, soft_wrap=True)


def cell(text: str, style: str = "") -> Text:
    """Part of a line."""
    return Text(one_line(text), style)


def tail(text: str, limit: int, style: str = "") -> Text:
    """The end of a path or a long id says more than its start."""
    whole = cell(text, style)
    return whole if len(whole) <= limit else cell(f"…{whole.plain[1 - limit :]}", style)


def prose(text: str, style: str = "") -> Text:
    """Any number of lines, wrapped and never cut."""
    return Text(printable(text).rstrip(), style, overflow="fold")


def row(*cells: Text | str, indent: int = 0, gap: str = "  ") -> Text:
    """One line of the cells that are not empty."""
    return Text(" " * indent) + Text(gap).join(Text.assemble(each) for each in cells if each)


def fitted(line: Text, width: int) -> Text:
    line.truncate(max(1, width), overflow="ellipsis")
    return line
