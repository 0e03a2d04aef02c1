"""Text in a prompt or a file of instructions that is not its author speaking."""

import re

_PASTED = re.compile(r"<(issue|pr_description|log|output|pasted\w*|file|document)\b[^<>]{0,200}>|<!--", re.IGNORECASE)
_REPORTED = re.compile(r"<(issue|pr_description|file|document)\b[^<>]{0,200}>|<!--", re.IGNORECASE)


def without_pasted(text: str, open_ended: bool = True) -> str:
    """Blanks out comments, and what tags mark as somebody else's text. Lines keep their numbers.

    Unless `open_ended`, a tag that is never closed is a placeholder, as in `cat <file>`.
    """
    return _blanked(text, _PASTED, open_ended)


def without_reports(text: str) -> str:
    """The same, but it keeps what may come from the user's own terminal."""
    return _blanked(text, _REPORTED, open_ended=True)


def _blanked(text: str, openings: re.Pattern[str], open_ended: bool) -> str:
    kept, at = [], 0
    closed = {end[1].lower(): end.start() for end in re.finditer(r"</(\w+)>", text)}
    for opening in openings.finditer(text):
        is_a_placeholder = not open_ended and opening[1] and closed.get(opening[1].lower(), 0) < opening.end()
        if opening.start() < at or is_a_placeholder:
            continue
        closing = re.compile(f"</{opening[1]}>" if opening[1] else "-->", re.IGNORECASE).search(text, opening.end())
        end = closing.end() if closing else len(text)
        kept += [text[at : opening.start()], "\n" * text.count("\n", opening.start(), end)]
        at = end
    return "".join(kept) + text[at:]
