"""Finds the markers of a merge conflict that a job left in a file of any kind."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from foreman_daemon.core.changes import Change
from foreman_daemon.core.marks import Mark, MarkKind
from foreman_daemon.judge.readers import paths
from foreman_daemon.judge.readers.code.files import LARGEST_FILE, is_fixture
from foreman_daemon.judge.readers.code.syntax import Source, lines_of

MOST_MARKERS = 20  # Looked at in one file.

# `=======` alone is also an underline. SEARCH and REPLACE are a format for edits.
_MARKER = r"(?m)^\ufeff?(?:<{7}|>{7})(?: (?!SEARCH|REPLACE|[<>]).*)?$"
_DIVIDER = r"(?m)^(?:<{7}|={7}|\|{7}|>{7})(?: .*)?$"
_FENCE = r"(?m)^ {0,3}(?:```|~~~)"
_ABOUT_CONFLICTS = r"(?i)conflict|merg(?:e|ing)|rebas"


def conflict_marks(changes: Sequence[Change]) -> Iterator[Mark]:
    """The first in each file. Lock files count too, since they conflict most of all."""
    old = Counter(found[0] for change in changes for found in _markers(change.before))
    for change in changes:
        if change.before is None and change.status != "added":
            continue
        source = Source(change.path, change.after or "")
        markers = _markers(change.after)
        added = Counter(found[0] for found in markers) - old
        for found in [found for found in markers if found[0] in added][:MOST_MARKERS]:
            line = source.text.count("\n", 0, found.start()) + 1
            if _splits_old_lines(change, found) or not _is_shown(source, found, line):
                yield Mark(MarkKind.CONFLICT, change.path, line, found[0].lstrip("\ufeff"))
                break


def _markers(text: str | None) -> list[re.Match[str]]:
    return list(re.finditer(_MARKER, text)) if text and ("<<<<<<<" in text or ">>>>>>>" in text) else []


def _splits_old_lines(change: Change, marker: re.Match[str]) -> bool:
    """One side of a real conflict is what the file had, and it stands nowhere else now."""
    block, closed, rest = marker.string[marker.end() :].partition("\n>>>>>>>")
    if not (closed and "<" in marker[0] and change.before) or _markers(change.before):
        return False
    before, outside = change.before, marker.string[: marker.start()] + rest
    return any(side.strip() and before.count(side) > outside.count(side) for side in re.split(_DIVIDER, block + "\n"))


def _is_shown(source: Source, marker: re.Match[str], line: int) -> bool:
    """On purpose: in a fixture, a string, a comment, a block of code in prose, or a page about conflicts."""
    if is_fixture(source.path) and not source.language:
        return True
    if source.language:
        return "fixture" in source.path or "testdata/" in source.path or _is_quoted(source, line)
    if paths.is_source(source.path):
        return paths.is_test(source.path)
    is_fenced = len(re.findall(_FENCE, source.text[: marker.start()])) % 2 == 1
    return is_fenced or bool(re.search(_ABOUT_CONFLICTS, source.path))


def _is_quoted(source: Source, line: int) -> bool:
    nodes = [source.root] if len(source.text) <= LARGEST_FILE else []
    while nodes:
        if any(re.search("string|heredoc|nowdoc|comment", node.kind()) for node in nodes):
            return True
        nodes = [inner for node in nodes for inner in node.named_children() if line in lines_of(inner)[1:]]
    return False
