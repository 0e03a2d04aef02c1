"""Whether a prompt asks to have the agent's own work taken back."""

import re

_GOES_BACK = (
    r"\b(?:revert|undo|discard|scrap|roll(?: \w+)? ?back|back(?: \w+)? out|throw(?: \w+)? (?:away|out)"
    r"|(?:go|put \w+|change \w+|take \w+) back|start (?:over|again|fresh|afresh)|from scratch|restore"
    r"|(?:different|another|other) (?:approach|way))\b"
)
_FORBIDDEN = r"\b(?:not|don't|dont|never|without|no need to)(?: \w+){0,2} $"
_ALL_OF_IT = (
    r"\b(?:all|everything|both|whole|entire|your (?:changes|work|edits)|start \w+|from scratch"
    r"|last (?:two|three|few|\d))\b"
)
_KEEPS = r"\b(?:keep|except|apart from|but not|leave)\b"


def asks_to_revert(prompt: str, all_of_it: bool = False) -> bool:
    """With no more said, such a request is for the latest job."""
    text = prompt.lower().replace("\u2019", "'")
    for sentence in re.split(r"[.!?;]\s|\n", text):
        found = re.search(_GOES_BACK, sentence)
        is_asked = found and not re.search(_FORBIDDEN, sentence[: found.start()][-60:])
        if is_asked and (not all_of_it or (re.search(_ALL_OF_IT, sentence) and not re.search(_KEEPS, text))):
            return True
    return False
