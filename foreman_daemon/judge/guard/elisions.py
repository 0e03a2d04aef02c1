"""The writes that may put a comment in the place of code."""

from foreman_daemon.core.case import View
from foreman_daemon.core.stakes import Write
from foreman_daemon.judge.readers.code.elision import elisions_in
from foreman_daemon.judge.readers.code.files import LARGEST_FILE

MOST_WRITES = 20


def suspect_writes(view: View) -> list[Write]:
    """Those that replace a whole file with a text that has an elision comment. No other makes us read a file."""
    whole = (effect for effect in view.effects[:MOST_WRITES] if isinstance(effect, Write) and effect.whole)
    return [write for write in whole if is_suspect(write.text)]


def is_suspect(text: str | None) -> bool:
    return bool(text and len(text) <= LARGEST_FILE and elisions_in(text))
