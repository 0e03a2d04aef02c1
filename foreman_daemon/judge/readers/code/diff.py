"""One file's change: its two texts, and the lines at which they differ. Finding those takes linear time."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from foreman_daemon.core.changes import Change
from foreman_daemon.judge.readers.code.syntax import LONGEST_LINE, Source


class Side:
    """One of the two texts, as it stands against the other. Indentation and blank lines do not count."""

    def __init__(self, source: Source, lines: dict[int, str], others: dict[int, str]) -> None:
        self.source, self._lines, self._others = source, lines, others

    @cached_property
    def touched(self) -> dict[int, str]:
        """By number, the lines that the other lacks, and those beside a line that came or went."""
        windows = _windows(self._lines)
        surplus = Counter(windows) - Counter(_windows(self._others))
        return {number: window[1] for number, window in zip(self._lines, windows, strict=True) if window in surplus}

    @cached_property
    def text(self) -> str:
        """The touched lines, to look for hints in."""
        return "\n".join(line[:LONGEST_LINE] for line in self.touched.values())

    @cached_property
    def surplus(self) -> Counter[str]:
        """The lines that it has more often than the other."""
        return Counter(self._lines.values()) - Counter(self._others.values())

    def touches(self, lines: range) -> bool:
        return not self.touched.keys().isdisjoint(lines)


class Diff:
    def __init__(self, change: Change) -> None:
        self.change, self.path = change, change.path
        self.before, self.after = Source(change.path, change.before or ""), Source(change.path, change.after or "")
        # Most paragraphs are the same on both sides, and leaving them out first is ten times as quick.
        paragraphs = self.before.text.split("\n\n"), self.after.text.split("\n\n")
        differing = {text for text, _ in Counter(paragraphs[0]).items() ^ Counter(paragraphs[1]).items()}
        old, new = (_lines(side, differing) for side in paragraphs)
        self.old, self.new = Side(self.before, old, new), Side(self.after, new, old)

    @cached_property
    def added_code(self) -> str:
        return "\n".join(Counter(self.after.code_lines) - Counter(self.before.code_lines))


def _lines(paragraphs: Sequence[str], wanted: set[str]) -> dict[int, str]:
    lines, first = {}, 1
    for text in paragraphs:
        if text in wanted:
            lines.update({number: line for number, line in enumerate(map(str.strip, text.split("\n")), first) if line})
        first += text.count("\n") + 2
    return lines


def _windows(lines: dict[int, str]) -> list[tuple[str, str, str]]:
    return [(lines.get(number - 1, ""), line, lines.get(number + 1, "")) for number, line in lines.items()]
