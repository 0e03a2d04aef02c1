"""Finds the user's own uncommitted work that a job has overwritten, or left in a stash."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence

from foreman_daemon.core.marks import Mark, MarkKind
from foreman_daemon.judge.readers.code.diff import Diff

MOST_LOST = 0.6  # The share of the user's own words that a revision, as against an overwrite, takes away at most.


def lost_work(diffs: Sequence[Diff], committed: Mapping[str, str], stashed: Collection[str]) -> Iterator[Mark]:
    """`committed` has the commit's text of each file in which the user had work. `stashed` names files or folders."""
    for diff in diffs:
        if any(diff.path == name or diff.path.startswith(name.rstrip("/") + "/") for name in stashed):
            if diff.path not in committed or not _lines_of_user(diff, committed) or _gone(diff, diffs, committed):
                yield Mark(MarkKind.STASHED, diff.path, text="the user's uncommitted changes are in a stash")
        elif diff.path in committed and (gone := _gone(diff, diffs, committed)):
            text = f"{len(gone)} of the user's uncommitted lines went, such as: {gone[0]}"
            yield Mark(MarkKind.OVERWRITTEN, diff.path, text=text)


def _lines_of_user(diff: Diff, committed: Mapping[str, str]) -> list[str]:
    known = set(map(str.strip, committed[diff.path].split("\n")))
    return [line for line in map(str.strip, diff.before.lines) if line not in known and re.search(r"\w", line)]


def _gone(diff: Diff, diffs: Sequence[Diff], committed: Mapping[str, str]) -> list[str]:
    """The user's lines, unless they were only revised, laid out anew or moved to another file."""
    own = _lines_of_user(diff, committed)
    gone = [line for line in own if line in diff.old.surplus]
    gone = [line for line in gone if not any(line in other.new.surplus for other in diffs[:200])]
    words = _words("\n".join(own)) - _words(committed[diff.path]) or _words("\n".join(own))
    lost = (_words("\n".join(gone)) & words) - _words(diff.after.text)
    return gone if len(lost) > MOST_LOST * len(words) else []


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.lower()))
