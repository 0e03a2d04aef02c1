"""Finds a comment that stands in for code which the same change took away, in a file of any kind."""

import re

from foreman_daemon.judge.readers.code.data import compiled
from foreman_daemon.judge.readers.code.diff import Diff
from foreman_daemon.judge.readers.code.syntax import Source, first_line

LEAST_LOST = 2  # Lines.

_CUES = (
    "...",
    "…",
    "unchanged",
    "same",
    "omitted",
    "rest of",
    "existing",
    "as before",
    "as is",
    "here",
    "brevity",
    "省略",
    "不变",
)
_COMMENT = r"(?m)^[ \t]*(?:#|//(?![/!])|\{?/\*|<!--|--)[ \t]*([^\n]{1,120})$"
_DOTS = r"(?:\.\.\.|…)"
_OLD = r"(?:existing|previous|original|other|remaining|rest|unchanged|same|all other)"
_CODE = (
    r"(?:code|file|functions?|methods?|class(?:es)?|implementations?|logic|content|imports|tests|cases|routes|handlers"
    r"|fields|properties|styles|rules|config\w*|settings|components?|module|helpers|definitions|body|lines|jobs|steps)"
)
_KEPT = r"(?:(?:remains?|stays?|is|are|kept|left) )?(?:unchanged|the same|as before|as is|omitted|(?:goes |go )?here)"
_ELIDES = (
    rf"{_DOTS}(?:[^.…]*{_DOTS})?|{_DOTS}\W*(?:the |keep |and )?{_OLD}\b.*|(?:the |keep )?{_OLD}\b.*{_DOTS}"
    rf"|(?:the )?(?:rest|remainder) of (?:the |your )?(?:\w+ )?{_CODE}(?: {_KEPT})?"
    rf"|(?:{_DOTS} ?)?(?:the |all )?(?:{_OLD} )?(?:\w+ )?{_CODE}(?: above| below)? {_KEPT}(?: ?{_DOTS})?"
    rf"|(?:keep )?existing {_CODE}|(?:everything else|the rest) {_KEPT}|.*(?:omitted|truncated|elided) for brevity.*"
    rf"|{_DOTS}.*(?:unchanged|same as before|sin cambios|inchangé|unverändert|без изменений|inalterad|동일|생략).*"
    r"|.{0,12}(?:其余|其他|其它|现有|原有|既存|残り|以下).{0,12}(?:不变|省略|そのまま|変更なし).{0,6}"
)


def elisions_in(text: str) -> list[re.Match[str]]:
    """The comments that are worded as one. Most texts cost a few searches for a plain word."""
    lowered = text.lower()
    if not any(cue in lowered for cue in _CUES):
        return []
    comments = compiled(_COMMENT).finditer(text)
    return [found for found in comments if compiled(_ELIDES, re.I).fullmatch(_wording(found[1]))]


def elided(diff: Diff) -> tuple[int, str, int] | None:
    """The new comment's line and text, and how many lines went."""
    fresh = [found for found in elisions_in(diff.after.text) if found[0].strip() in diff.new.surplus]
    lost = (
        sum(count for line, count in diff.old.surplus.items() if re.match(r"(?!#|//|/?\*).*\w", line)) if fresh else 0
    )
    for found in fresh[:10] if lost >= LEAST_LOST else ():
        line, comment = diff.after.text.count("\n", 0, found.start()) + 1, found[0].strip()
        has_words = re.search(r"\w", found[1])
        if _is_comment(diff.after, line, comment) and (has_words or lost > diff.new.surplus.total()):
            return line, comment, lost
    return None


def _wording(comment: str) -> str:
    bare = re.sub(r"[()\[\]]|\*/\}?|-->", "", comment).strip()
    return bare if bare.endswith("..") else bare.removesuffix(".")


def _is_comment(source: Source, line: int, comment: str) -> bool:
    """Not a part of a string, or of a sample in a page of documentation."""
    if source.language:
        return any(first_line(node) == line for node in source.nodes("comment"))
    return comment.startswith("<!--") or not source.path.lower().endswith((".md", ".mdx", ".rst", ".txt", ".adoc"))
