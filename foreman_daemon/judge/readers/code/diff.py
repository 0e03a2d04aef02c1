"""One file's change: its two texts, and the lines at which they differ. Finding those takes linear time."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from foreman_daemon.core.changes import Change
from foreman_daemon.judge.readers.code.syntax import LONGEST_LINE, Source


class Side:
    """One of the two texts, as it stands against the other."""

    def __init__(self, source: Source, other: Source) -> None:
        self.source, self._other = source, other

    @cached_property
    def touched(self) -> dict[int, str]:
        """By number, the lines that the other lacks and their neighbours. Indentation and blank lines do not count."""
        own = _bare(self.source.lines)
        windows = _windows(list(own.values()))
        surplus = Counter(windows) - Counter(_windows(list(_bare(self._other.lines).values())))
        return {number: own[number] for number, window in zip(own, windows, strict=True) if window in surplus}

    @cached_property
    def text(self) -> str:
        """The touched lines, to look for hints in."""
        return "\n".join(line[:LONGEST_LINE] for line in self.touched.values())

    @cached_property
    def surplus(self) -> Counter[str]:
        """The lines that it has more often than the other."""
        return Counter(_bare(self.source.lines).values()) - Counter(_bare(self._other.lines).values())

    def touches(self, lines: range) -> bool:
        return not self.touched.keys().isdisjoint(lines)


class Diff:
    def __init__(self, change: Change) -> None:
        self.change, self.path = change, change.path
        self.before, self.after = Source(change.path, change.before or ""), Source(change.path, change.after or "")
        self.old, self.new = Side(self.before, self.after), Side(self.after, self.before)

    @cached_property
    def added_code(self) -> str:
        return "\n".join(Counter(self.after.code_lines) - Counter(self.before.code_lines))


def _bare(lines: Sequence[str]) -> dict[int, str]:
    return {number: line for number, line in enumerate(map(str.strip, lines), 1) if line}


def _windows(lines: Sequence[str]) -> list[tuple[str, str, str]]:
    return list(zip(["", *lines], lines, [*lines[1:], ""], strict=False))
