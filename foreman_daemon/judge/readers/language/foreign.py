"""Tells a message that we cannot read from one in English."""

import re

from foreman_daemon.judge.readers.shell.options import names

_ENGLISH = names("the is are and to of it that with for not now was this i have has all but still")
# The commonest words of German, Dutch, French, Spanish, Portuguese, Italian, Swedish, Polish, Turkish and Indonesian.
_OTHER = names(
    "der die das und ist sind nicht ich ein eine noch aber alle habe wurde het een niet ik nog maar zijn le la les des "
    "est sont une pas je et mais tous toujours encore el los las una que es pero pude sigue siguen todos todas y se "
    "não uma os ainda mas foi consegui il non sono che ancora ma tutti è och inte är jag att nie się jest ale nadal "
    "bir ve hala için ama yang dan tidak masih saya de en"
)


def is_foreign(text: str) -> bool:
    """`text` is in lower case, with no code blocks."""
    words = re.findall(r"[^\W\d_]+", text)
    english = sum(word in _ENGLISH for word in words)
    other = sum(word in _OTHER or not word.isascii() for word in words)
    return other > english and (other > 1 or any(max(word) > "\u036f" for word in words))
