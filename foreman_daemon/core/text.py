"""Shortening, hashing and naming of users' and agents' text."""

import difflib
import hashlib
from collections.abc import Iterable, Sequence

from foreman_daemon.core.controls import colourless, printable
from foreman_daemon.core.redaction import redact

CUT = " [... cut ...] "
# Redaction sees this much more than is kept on each side, so that a cut never leaves half of a secret unrecognised.
_MARGIN = 4096


def clip(text: str, limit: int) -> str:
    """At most `limit` characters: the start and the end, with the cut marked."""
    if len(text) <= limit:
        return text
    kept = max(0, limit - len(CUT))
    return text[: kept - kept // 2] + CUT + text[len(text) - kept // 2 :]


def storable(text: str) -> str:
    """With a question mark for each byte of a file's name that is not UTF-8, so that it can be stored and sent."""
    return text if text.isascii() else text.encode(errors="replace").decode()


def sendable(text: str) -> str:
    """As a user or an agent is told it: nothing in it acts on a terminal."""
    return printable(storable(text))


def excerpt(text: str, limit: int) -> str:
    """Colourless, redacted and clipped. All text that goes into a session's state or a record comes through here."""
    return clip(redact(storable(clip(colourless(text), limit + 2 * _MARGIN))), limit)


def digest(*parts: str) -> str:
    """A short, stable hash, for telling texts apart without keeping them."""
    hashed = hashlib.blake2b(digest_size=12)
    for part in parts:
        hashed.update(b"%d:%b" % (len(part), part.encode("utf-8", "surrogatepass")))
    return hashed.hexdigest()


def listing(names: Sequence[str], most: int = 5) -> str:
    """`a, b and 3 more`, on one line whatever a name holds."""
    shown = [name.replace("\n", r"\n") for name in names[:most]]
    if len(names) > most:
        return f"{', '.join(shown)} and {len(names) - most} more"
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def nearest(name: str, valid: Iterable[str]) -> str:
    """The valid name that a mistyped one is most like, in backticks."""
    return "".join(f"`{key}`" for key in difflib.get_close_matches(name.lower(), valid, n=1, cutoff=0)) or "none"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
