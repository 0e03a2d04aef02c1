"""Tells a change that cannot alter behaviour: comments, docstrings, formatting, the project's own version."""

import posixpath
import re

from ast_grep_py import SgNode

from foreman_daemon.core.changes import Change
from foreman_daemon.judge.readers.code.diff import Diff, Side
from foreman_daemon.judge.readers.code.files import LARGEST_FILE
from foreman_daemon.judge.readers.code.outline import entries
from foreman_daemon.judge.readers.code.syntax import LONGEST_LINE, Source

_VERSION = (
    r"""((?<![\w-])(?:__version__|[vV]ersion(?:Prefix|Name)?|VERSION)[">]?(?:: ?&?\w+)?[ :=]*['"]?)"""
    r"v?\d+\.\d[\w.+-]*"
)
_MANIFEST = (
    r"pyproject\.toml|setup\.cfg|(?:package|composer|deno)\.json|Cargo\.toml|pom\.xml|(?:build\.)?gradle(?:\.\w+)?"
    r"|pubspec\.yaml|CMakeLists\.txt|.*\.(?:csproj|props|gemspec)"
)
_OF_ANOTHER = r"(?i)depend|plugin|parent|Reference|tool\.(?!poetry\])|engines|requires"
_TELLS_A_TOOL = (
    r"^#!|^//go:|^// \+build|>>>|```|coding[:=]|frozen_string_literal|^// ?Output:"
    r"|@(?:jsx|ts-|vitest-|jest-|test\b|dataP)"
    r"|^#\s*(?:type:|noqa)|eslint-|nolint|#include|<reference"
)
_HASH_COMMENTS = r".*\.(?:toml|cfg|ini|ya?ml)|Makefile|Gemfile|CMakeLists\.txt"
_TEXT_KINDS = r"string|heredoc|template_|char|rune|regex|sigil|jsx_text"  # Their children leave some of them out.
_ONE_KIND_OF_QUOTE = ("python", "javascript", "typescript", "tsx")


def is_cosmetic(change: Change) -> bool:
    """False when in doubt. It parses both texts of a source file, so ask only about files that matter."""
    if change.before is None or change.after is None or max(len(change.before), len(change.after)) > LARGEST_FILE:
        return False
    diff = Diff(change)
    if _without_version(diff.old) == _without_version(diff.new):
        return True
    if not diff.after.language or _directives(diff.before) != _directives(diff.after):
        return False
    return _same_tree(diff.before, diff.after)


def _without_version(side: Side) -> list[str]:
    """In settings, without their comments too."""
    source = side.source
    stated = {number for number, line in side.touched.items() if re.search(_VERSION, line[:LONGEST_LINE])}
    own = {
        entry.number
        for entry in entries(source.lines, stated)
        if not re.search(_OF_ANOTHER, " ".join(entry.under)) and _is_the_projects(source, entry.line, len(entry.under))
    }
    lines = [
        re.sub(_VERSION, r"\1", line, count=1) if number in own else line for number, line in enumerate(source.lines, 1)
    ]
    if re.fullmatch(_HASH_COMMENTS, posixpath.basename(source.path)):
        return [line for line in lines if line.strip() and not line.lstrip().startswith("#")]
    return lines


def _is_the_projects(source: Source, line: str, depth: int) -> bool:
    """In code, any other `version` may be that of a protocol or a schema."""
    if source.language and not source.path.endswith(".kts"):
        return "__version__" in line or bool(re.search(r"(?i)(?:version|/?setup)\.\w+$", source.path))
    is_manifest = re.fullmatch(_MANIFEST, posixpath.basename(source.path))
    return (
        bool(is_manifest)
        and depth <= 2
        and not re.search(r"= \{|Reference|minimum|find_package|^(?:id|kotlin)\b", line)
    )


def _directives(source: Source) -> list[str]:
    return [text for node in source.nodes("comment") if re.search(_TELLS_A_TOOL, text := node.text())]


def _same_tree(before: Source, after: Source) -> bool:
    pending = [(before.root, after.root)]
    while pending:
        one, other = pending.pop()
        if one.kind() != other.kind() or one.kind() == "ERROR":
            return False
        if one.text() == other.text():
            continue
        if one.is_leaf() or other.is_leaf() or re.search(_TEXT_KINDS, one.kind()):
            if _plain(before, one) != _plain(after, other):
                return False
            continue
        ones, others = _parts(before, one), _parts(after, other)
        if len(ones) != len(others):
            return False
        pending += zip(ones, others, strict=True)
    return True


def _plain(source: Source, node: SgNode) -> str:
    text = node.text()
    has_plain_quotes = source.language in _ONE_KIND_OF_QUOTE and re.fullmatch(r"""\w*['"][^'"]*['"]""", text)
    return text.replace("'", '"') if has_plain_quotes else text


def _parts(source: Source, node: SgNode) -> list[SgNode]:
    """Its children, but for comments and for the commas and semicolons that a formatter adds at the end."""
    parts = [child for child in node.children() if not _is_prose(source, child)]
    if len(parts) > 2 and parts[-2].kind() == "," and parts[-1].kind() in (")", "]", "}") and parts[-3].is_named():
        del parts[-2]
    return parts[:-1] if source.language in _ONE_KIND_OF_QUOTE and parts and parts[-1].kind() == ";" else parts


def _is_prose(source: Source, node: SgNode) -> bool:
    only = node.child(0) if node.kind() == "expression_statement" and not node.child(1) else None
    return source.plays(node, "comment") or bool(source.language == "python" and only and only.kind() == "string")
