"""Puts text of users and agents in Markdown, where it stays text."""

import re

from foreman_daemon.cli.terminal import one_line
from foreman_daemon.core.controls import printable


def inline(text: str) -> str:
    """Names go in code spans, where nothing is a link, a mention or a tag. So does any word that might be one."""
    parts = re.split(r"(`[^`]+`)", one_line(text))
    for index in range(0, len(parts), 2):
        words = parts[index].replace("`", "'")
        parts[index] = re.sub(
            r"(?<!\S)(?=\S*(?:[_*~<>\[\]\\@#&|$/]|\w[.:]\w))(\S+?)(?=[.,:;]?(?:\s|$))", r"`\1`", words
        )
    return re.sub("``", "` `", "".join(parts))


def fenced(text: str) -> list[str]:
    text = printable(text)
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return [f"{fence}text", *text.splitlines(), fence]
