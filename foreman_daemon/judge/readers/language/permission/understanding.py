"""Words that were not understood grant nothing."""

import re
import unicodedata

from foreman_daemon.judge.readers.language.permission.wording import VERBS
from foreman_daemon.judge.readers.shell.options import names

_ENGLISH = names(
    "the and it that this these those them they you your my with for from of are be not don't can may should must "
    "will would have has need want please go ahead then now if when but only just all any there what why how first "
    "again anyway here out away everything nothing changes edits files stuff work fine good problem worries right "
    "proceed continue agreed approved confirmed correct absolutely definitely certainly thanks it's i'm i'll that's "
    "they're let's fix keep obsolete junk gone database stay safe sounds looks works carry feel permission "
    "some by version"
)
# These are words of other languages too, so they show nothing.
_SHARED = names(
    "ok okay k kk y yes yeah yep yup ya aye sure alright lgtm no nope nah i a an is in on to do so me we was am git "
    "head origin main fetch pull checkout status npm npx docker compose down stash branch granted allow allowed "
    "confirm approve agree accept affirmative pls plz well oh hm hmm ah"
)
_FRIENDLY = "👍✅👌🙏🙂😊🚀"
_CODE = r"[!-~]*(?:[/_\d=@]|\w\.\w)[!-~]*|(?<!\w)(?:--?|\.)[a-z][a-z-]*"


def is_understood(sentence: str) -> bool:
    """Each clause is English, or holds only names and commands. `sentence` is in lower case."""
    for clause in re.split(r"[,;:!?()]|\. | [-–—] ", re.sub(_CODE, " ", sentence)):
        if any(map(_is_strange, clause)):
            return False
        words = [word for word in re.findall(r"[a-z][a-z']*", clause) if word not in _SHARED]
        others = [word for word in words if not re.fullmatch(VERBS, word)]
        orders = len(others) < len(words) and not re.search(r"\bgit ", clause)
        if others and not _ENGLISH.intersection(others) and not (orders and len(others) == 1):
            return False
    return True


def _is_strange(letter: str) -> bool:
    kind = unicodedata.category(letter)
    return not letter.isascii() and (kind[0] == "L" or kind == "So") and letter not in _FRIENDLY
