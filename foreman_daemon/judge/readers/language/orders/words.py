"""The words of a clause, each with what the vocabulary says it means."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import groupby
from typing import NamedTuple

from foreman_daemon.judge.readers.language.reader import Clause, Token, TokenKind
from foreman_daemon.judge.readers.language.reader.lexicon import lexicon
from foreman_daemon.judge.readers.shell.options import names

BOOK = "prompts"
LONGEST_PATH = 300

VERBS = names(
    "destroy tidy renew rewrite change make fix rename run use do commit push publish unpublish stop skip lower "
    "look work keep save ask unwanted gone changed adjust"
)
THINGS = names(
    "changes untracked ignored stash database table data infrastructure volume supervisor commits branch history "
    "package tests file folder code everything tree readme pull-request gate hooks secret process stub invented-data "
    "suppression settings"
)
NAMES = names("path command program flag name quotation")  # These come from a token's shape, and not from a list.
NEGATIONS = names("not not-after forbidden protected avoid label")
WEIGHTLESS = names(
    "filler adjective article grant polite must do within to by also all just now yes ok thanks "
    "and or so but comma plain subject question so-after but-after and-after"
)

PROGRAMS = names(
    "git gh npm npx pnpm yarn bun pip pip3 uv poetry conda cargo docker podman kubectl helm terraform aws gcloud rm "
    "sudo rails rake prisma psql dropdb twine pkill killall curl wget brew apt pytest python python3 foremand gradle "
    "mvn sed taskkill php composer mypy jest dotnet flutter xcodebuild"
)
_SUBCOMMANDS = (
    "add|am|apply|branch|build|checkout|cherry-pick|clean|clear|commit|compose|db|delete|deploy|destroy|dev|down|drop|"
    "fetch|install|merge|migrate|pip|pop|prisma|prune|publish|pull|push|rebase|reset|restore|revert|rm|run|start|stash|"
    "edit|serve|status|switch|system|tag|test|unpublish|up|update|upload|volume"
)
_ARGUMENT = (
    r"--?[a-z][\w=-]*|--(?= [\w./]*[./])|\.(?!\S)|origin(?: main| master)?(?![\w/])|HEAD[~^\d]*|"
    r"[\w~.*-]*[/:][\w/*.-]*[\w/*]"
)
_UNMARKED = re.compile(
    rf"`[^`\n]*`|(?<![\w./-])((?:{'|'.join(sorted(PROGRAMS))})(?: (?:(?:{_SUBCOMMANDS})(?![\w/:-])|{_ARGUMENT}))+)",
    re.ASCII,
)
_PATH = re.compile(
    r"[^\s()=,;{}$]*(?:/|\*|\w\.[A-Za-z]\w{0,9}$)[^\s()=,;{}$]*|\.\w[\w.-]*|LICENSE|(?:Make|Docker|Gem)file"
)
_REF = re.compile(r"main/master|master/main|(?:origin|upstream)/\S+|HEAD[~^\d]*")
_TEST = re.compile(r"test_|Test[A-Z]")
_UNKNOWN = frozenset[str]()


class OrderWord(NamedTuple):
    text: str  # As written.
    concepts: frozenset[str]  # None at all for a word that we do not know.

    def means(self, *concepts: str) -> bool:
        return not self.concepts.isdisjoint(concepts)

    @property
    def is_object(self) -> bool:
        """It could be what a verb acts on."""
        return not self.concepts or self.means(*THINGS, *NAMES)


class Wording:
    """Some words, and what they mean together."""

    words: tuple[OrderWord, ...]

    @cached_property
    def concepts(self) -> frozenset[str]:
        return meanings(self.words)

    def has(self, *concepts: str) -> bool:
        return not self.concepts.isdisjoint(concepts)

    @property
    def has_object(self) -> bool:
        return any(word.is_object for word in self.words)


def meanings(words: Iterable[OrderWord]) -> frozenset[str]:
    return _UNKNOWN.union(*(word.concepts for word in words))


def is_path(text: str) -> bool:
    return len(text) <= LONGEST_PATH and "://" not in text and _PATH.fullmatch(text) is not None


def is_command(text: str) -> bool:
    """Unlike `import type`, it begins with a program that we know, or goes on as commands do."""
    first, _, rest = text.partition(" ")
    is_a_program = first in PROGRAMS or (first in ("make", "go", "just") and bool(rest))
    return is_a_program or re.match(rf"(?:{_SUBCOMMANDS})\b|--?\w", rest) is not None


def mark_commands(text: str) -> str:
    """Puts backticks round a command that has none, so that `git reset` is not read as a verb."""
    return _UNMARKED.sub(lambda found: f"`{found[1]}`" if found[1] else found[0], text)


def words_of(clause: Clause) -> Iterator[OrderWord]:
    starting: dict[int, tuple[int, frozenset[str]]] = {}
    for hit in clause.hits:
        starting[hit.start] = hit.end, starting.get(hit.start, (0, _UNKNOWN))[1] | {hit.concept}
    found: list[tuple[int, OrderWord]] = []
    index = 0
    while index < len(clause.tokens):
        token = clause.tokens[index]
        end, concepts = starting.get(index) or (index + 1, _shape(token))
        text = token.text if end == index + 1 else clause.written(index, end)
        if text == "TODO":  # It is not Spanish for "everything".
            concepts = frozenset({"stub"})
        elif text.lower() == "over" and _is_a_choice([word for _, word in found[-2:]], clause.tokens[end : end + 1]):
            concepts = names("avoid not without")
        elif {"change", "changes"} <= concepts:  # "Edit it", or "my edit".
            is_noun = bool(found) and found[-1][1].means("article", "mine", "yours", "adjective", "all", "tests")
            concepts -= {"change" if is_noun else "changes"}
        if text.strip() and (concepts or token.kind is not TokenKind.MARK):
            found.append((token.start, _word(text, concepts)))
        index = end
    for _, group in groupby(found, key=lambda pair: pair[0]):
        parts = [word for _, word in group]  # `pre-commit` is not known just because `commit` is.
        yield from [part for part in parts if not part.concepts][:1] or parts


def _is_a_choice(before: Sequence[OrderWord], after: Sequence[Token]) -> bool:
    """ "Use `pnpm` over `npm`" means "rather than". "Use `git` over `ssh`" and "run `mypy` over `src`" do not."""
    texts = [*(word.text for word in before[1:]), *(token.text for token in after)]
    tools = [text.partition(" ")[0].lower() for text in texts]
    return len(tools) == 2 and before[0].means("use") and PROGRAMS.issuperset(tools)


@lru_cache(maxsize=4096)  # A text says the same words again and again.
def _word(text: str, concepts: frozenset[str]) -> OrderWord:
    return OrderWord(text, concepts)


def _shape(token: Token) -> frozenset[str]:
    text = token.text.strip() or "?"
    if token.kind is TokenKind.MARK:
        kind = {",": "comma", "→": "but"}.get(token.key) or ("symbol" if unicodedata.category(text[0]) == "So" else "")
    elif token.kind is TokenKind.NUMBER:
        kind = "number"
    elif text.lower() in PROGRAMS:
        kind = "program"
    elif _REF.fullmatch(text):
        kind = "ref"
    elif token.is_name and text.startswith("-"):
        kind = "flag"
    elif is_path(text):
        kind = "path"
    elif " " in text:
        kind = "command" if token.kind is TokenKind.CODE or text.split()[0] in PROGRAMS else "quotation"
    elif _TEST.match(text):
        return frozenset({"name", "test"})
    elif token.is_name:
        return frozenset({"name", *names("ref remote package").intersection(lexicon("en", BOOK).concepts_of(text))})
    else:
        kind = ""
    return frozenset({kind}) if kind else _UNKNOWN
