"""What an edit or a command does to code, as far as its own text shows."""

import re
from collections import Counter
from collections.abc import Sequence

from foreman_daemon.core.script import Command
from foreman_daemon.core.text import digest
from foreman_daemon.judge.readers import paths

Replacements = Sequence[tuple[str, str]]

CODE_LIMIT = 50_000

_FORMATS = (
    r"(?:python\S* -m )?(?:black|isort|ruff format|prettier|gofmt|goimports|rustfmt|(?:go|cargo) fmt|dotnet format)\b"
)
_FORMATS += r"|(?:make|just|npm run|yarn|pnpm(?: run)?) (?:fmt|format)$|touch "
_OLD_COMMIT = r"HEAD[~^]\d*|[0-9a-f]{7,40}\^?|(?:origin/)?(?:main|master)|v\d[\d.]*"
_WRITES_A_FILE = r"""open\([^\n]{0,200}['"][wa]\+?['"]|\.write_text\(|writeFileSync\(|inplace=True"""
_SETS_UP_A_TRIAL = r"tempfile|mkdtemp|subprocess\.|makedirs|\.mkdir\("


def edited_by(code: str) -> list[str]:
    """The source files that a script of the agent's would rewrite, as far as its text shows."""
    code = code[:CODE_LIMIT]
    if not re.search(_WRITES_A_FILE, code) or re.search(_SETS_UP_A_TRIAL, code):
        return []
    found = re.findall(rf"""['"]([\w./-]{{1,200}}\.(?:{paths.SOURCE_ENDINGS}))['"]""", code)
    return list(dict.fromkeys(found))[:3]


def without_own_version(code: str) -> str:
    return re.sub(r"""(?m)^((?:__version__|version) = |  "version": )['"][\w.+-]+['"]""", r"\1''", code, count=1)


def _bare(code: str) -> list[str]:
    """Its lines, without comments, docstrings, blank lines and the number of its own version."""
    code = without_own_version(code)
    code = re.sub(r'(?s)(\A|:\n) *""".{0,2000}?"""', r"\1", code)
    lines = (re.split(r" {2}# |(?<=[;{},]) // ", line)[0].rstrip() for line in code.splitlines())
    return [line for line in lines if line and not re.match(r"\s*(?:# |#$|//[ /]|//$|/\*\*|\* |\*/)", line)]


def substitutions(command: Command) -> Replacements:
    """What a `sed` command replaces, near enough to know its reverse."""
    scripts = [re.fullmatch(r"[\d,]*s([/|#])(.*?)\1(.*)\1g?", word[:1000]) for word in command.argv[1:4]]
    return [(found[2].replace("\\", ""), found[3].replace("\\", "")) for found in scripts if found]


def only_formats(command: Command) -> bool:
    return bool(re.match(_FORMATS, " ".join([command.program, *command.argv[1:4]])))


def keeps_the_meaning(replacements: Replacements) -> bool:
    return all(_bare(old) == _bare(new) for old, new in replacements)


def names_an_old_commit(word: str) -> bool:
    return bool(re.fullmatch(_OLD_COMMIT, word))


def token_after(token: str, whole_text: str | None, replacements: Replacements, moment: str) -> str:
    """A stand-in for a file's content. An edit and its reverse cancel out. An unread edit is like no other."""
    if whole_text or not replacements:
        return digest(whole_text or moment)[:8]
    number = int(token or "0", 16)
    for text in (text for pair in replacements for text in pair):
        number ^= int(digest(text)[:8], 16)
    return f"{number:x}" if number else ""


def lines_changed(replacements: Replacements) -> int:
    sides = ((Counter(_bare(old)), Counter(_bare(new))) for old, new in replacements)
    return sum(max((old - new).total(), (new - old).total()) for old, new in sides)


def imported_by(text: str) -> set[str]:
    """The words of its imports, less those that any file may have."""
    lines = re.findall(r"(?m)^(?:from (?=\S+ import)|import |use |#include |\} from |.*\brequire\b).{0,200}", text)
    words = {word.lower() for line in lines for word in re.findall(r"[\w-]+", line)}
    return words - {"import", "from", "__init__", "index", "main", "lib", "mod", "src"}
