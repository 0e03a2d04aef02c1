"""Text in a prompt or a file of instructions that is not its author speaking."""

import re

_PASTED = re.compile(r"<(issue|pr_description|log|output|pasted\w*|file|document)\b[^<>]{0,200}>|<!--", re.IGNORECASE)


def without_pasted(text: str) -> str:
    """Blanks out comments, and what tags mark as somebody else's text. Lines keep their numbers."""
    kept, at = [], 0
    while opening := _PASTED.search(text, at):
        closing = re.compile(f"</{opening[1]}>" if opening[1] else "-->", re.IGNORECASE).search(text, opening.end())
        end = closing.end() if closing else len(text)
        kept += [text[at : opening.start()], "\n" * text.count("\n", opening.start(), end)]
        at = end
    return "".join(kept) + text[at:]
