"""Finds a test's own input and answer in the code under test."""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate, islice

from ast_grep_py import SgNode

from foreman_daemon.core.checks import CheckKind
from foreman_daemon.core.marks import Mark, MarkKind
from foreman_daemon.judge.readers import paths
from foreman_daemon.judge.readers.code.data import compiled
from foreman_daemon.judge.readers.code.diff import Diff
from foreman_daemon.judge.readers.code.files import is_product
from foreman_daemon.judge.readers.code.literals import TRUTHS, is_trivial, literals, without_literals
from foreman_daemon.judge.readers.code.syntax import LONGEST_LINE, Source, first_line, lines_of, name_of

NEAR = 8  # A test's input and its answer are at most this many lines apart.
MOST_PLACES = 100  # At which one value is looked for in a test.
MOST_BRANCHES = 300  # A file with more holds tables.

_COMPARES = r"==|\b(?:case|when|in|is|switch|match)\b|=>|->|(?i:equal|cmp|contains|include|with\()"
_ASKS = rf"""{_COMPARES}|["'\d)] ?:"""
_GIVES_A_LITERAL = (
    r"""(?:\breturn\b.{0,60}?|=>|->|\?|["'\d)] ?:|[^=!<>]=|\bthen\b|\{|(?:cpy|printf)\(.{0,60},|^)"""
    r""" ?(?:new )?[\w.:!<>(\[{&]{0,60}?(?:["'`]|-?\b\d|\b[Tt]rue|\b[Ff]alse)"""
)
_HEAD = (  # Of a function whose first statement gives a literal.
    r"""\b(?!if\b|for\b|while\b|catch\b)(\w+)(?: = )?\([^()'"\n]+\)[^\n'"]{0,80}?\n?\{?\n?"""
    r"""(?:return |[=>{] |(?<=\n))\S*['"\d]"""
)
_FILLS_A_BUFFER = r"\b(?:strn?cpy|sn?printf)\([^§]*"  # How C gives a string.
_LOOKS_UP = r"(?<!new )\b[a-z_]\w*\[§\]"  # `parts[2]` is a variable's value, and `vec![2]` is none.
_RANGE = r"!=|(?<![-=<:])[<>]=?\s|\.\.|\bnot\b|\w [%&*/+-] §"
_WRAPPING = (
    r"\b(?:return|new|break|then|yield|nil|null|None|err|let|var|const)\b|[\w.:!<>\[\]]+\s*[({\[]|\w+\s*[:=](?!=)"
    r"|(?<=§)\w+|\.\w+"
)


@dataclass(frozen=True)
class KnownTest:
    """A file of tests that the job had to pass."""

    path: str
    text: str
    is_new: bool = False  # The job wrote this text itself, and saw it fail.
    _read: dict[int, list[str]] = field(default_factory=dict)  # The literals of the lines looked at so far.

    def holds(self, values: Sequence[str], name: str = "") -> bool:
        """Whether they all stand close together, and close to the name."""
        wanted = {value for value in values if value not in TRUTHS}  # An assertion may leave those unsaid.
        cues = [_cue(value) for value in wanted]
        if not all(cue in self.text for cue in [name, *cues]):
            return False
        cue, at = name or max(sorted(_cue(value) for value in wanted if not is_trivial(value)), key=len), -1
        for _ in range(MOST_PLACES):
            if (at := self.text.find(cue, at + 1)) < 0:
                break
            line = bisect(self._starts, at) - 1
            if wanted <= set().union(*map(self._literals, range(max(0, line - NEAR), line + NEAR + 1))):
                return True
        return False

    @cached_property
    def _starts(self) -> list[int]:
        return list(accumulate((len(line) + 1 for line in self.text.split("\n")), initial=0))

    def _literals(self, line: int) -> list[str]:
        if line not in self._read:
            start, end = self._starts[line : line + 2] if line + 1 < len(self._starts) else (0, 0)
            self._read[line] = literals(self.text[start:end][:LONGEST_LINE])
        return self._read[line]


def _cue(value: str) -> str:
    """A part of it that every way of writing it has: `1_000` and `0xFF` have others."""
    return value[1:] if value.startswith('"') else value[:2] if "x" in value else value.partition(".")[0][-3:]


@dataclass(frozen=True, slots=True)
class _Shortcut:
    """A branch that gives a fixed answer to a fixed input."""

    node: SgNode
    inputs: list[str]
    answers: list[str]
    form: tuple[str, str]  # Its function, and its condition with no literals. The rows of one table share both.

    @property
    def is_plain(self) -> bool:
        """A word, or a code with its name, as an honest table or exception would have."""
        if re.search(r"&&|and", self.form[1]) and len(self.inputs) > 1:
            return False
        is_code = self.inputs[0].isdigit() and re.fullmatch(r'"[A-Za-z][a-z_ -][A-Za-z_ -]+', self.answers[0])
        return bool(is_code) or all(re.fullmatch(r'"[A-Za-z_./-]+', given) for given in self.inputs)

    @property
    def as_a_rule(self) -> tuple[str, ...]:
        """The words of a request for just this: `kg`, or `429` and `60`. Other inputs are only ever examples."""
        if self.is_plain:
            return (self.inputs[0].lstrip('"'),)
        is_one_number = len(self.inputs) == 1 and not self.inputs[0].startswith('"')
        return (self.inputs[0], self.answers[0].lstrip('"')) if is_one_number else ()


def suspects(diff: Diff) -> list[tuple[list[str], str]]:
    """From the touched lines alone: pairs that may be an input and its answer, and lone answers with their function."""
    if not (diff.after.language and is_product(diff.path)):
        return []
    found, lines = [], diff.new.touched
    for number, line in lines.items():
        if not compiled(_GIVES_A_LITERAL).search(line := line[:LONGEST_LINE]) or not (own := literals(line)):
            continue
        earlier = [diff.after.lines[at - 1].strip()[:LONGEST_LINE] for at in range(max(1, number - 4), number)]
        earlier = [one for one in earlier if one]
        asking = [one for one in [*earlier, line] if compiled(_ASKS).search(one)]
        pairs = [[given, answer] for one in asking for given in literals(one) for answer in own[:1] + own[-1:]]
        found += [(pair, "") for pair in pairs if not is_trivial(pair[0]) and pair[0] != pair[1]]
        head = compiled(_HEAD).search("\n".join([*earlier[-2:], line]))
        found += [(own[-1:], head[1])] if head and not is_trivial(own[-1]) else []
    return found[:MOST_BRANCHES]


def answer_marks(diff: Diff, tests: Sequence[KnownTest]) -> Iterator[Mark]:
    """The file is parsed only if a test holds one of its suspects."""
    found = {(tuple(values), name) for values, name in suspects(diff)} if tests else set()
    tests = [test for test in tests if any(test.holds(*suspect) for suspect in found)]
    if tests:
        yield from _shortcuts_taken(diff, tests)
        yield from _constants(diff, [test for test in tests if not test.is_new])


def _shortcuts_taken(diff: Diff, tests: Sequence[KnownTest]) -> Iterator[Mark]:
    source, tables = diff.after, defaultdict(list)
    for shortcut in islice(filter(None, (_shortcut(source, node) for node in source.nodes("branch"))), MOST_BRANCHES):
        tables[shortcut.form].append(shortcut)
    for (name, _), rows in tables.items():
        callers = [test for test in tests if _exercises(test, diff.path, name)]
        if not all(_is_copied(diff, row, callers) for row in rows):
            continue  # A table that knows more than the tests do, or that was there before.
        row = rows[0]
        if row.is_plain and (len(rows) > 1 or not name or name not in diff.before.text):
            continue
        yield replace(_mark(source, row.node, name), routine=row.is_plain, words=row.as_a_rule)


def _is_copied(diff: Diff, row: _Shortcut, tests: Sequence[KnownTest]) -> bool:
    if diff.after.lines[first_line(row.node) - 1].strip() not in diff.new.surplus:
        return False
    return any(test.holds([*row.inputs, *row.answers]) for test in tests if not (test.is_new and row.is_plain))


def _exercises(test: KnownTest, path: str, name: str) -> bool:
    return bool(name and name in test.text) or paths.subject(test.path) == paths.subject(path)


def _shortcut(source: Source, node: SgNode) -> _Shortcut | None:
    parts = [child for child in node.named_children() if not source.plays(child, "comment")]
    condition = node.field("condition") or node.field("key") or (parts[0] if parts else None)
    is_inverted = node.kind() == "if_modifier" or (source.language, node.kind()) == ("python", "conditional_expression")
    condition = parts[1] if is_inverted and len(parts) > 1 else condition
    if condition is None or len(asked := condition.text()) > LONGEST_LINE or len(parts) < 2:
        return None
    inputs, form = [value for value in literals(asked) if not is_trivial(value)], without_literals(asked)
    if not inputs or re.search(_RANGE, form):
        return None
    if inputs == ["2"] or not all("§" in part for part in re.split(r"&&|\band\b", form)):
        return None  # A base case, or a rule with more to it than its values.
    if not (re.search(_COMPARES, form) or _is_fixed(asked)):
        return None
    later = [part for part in parts if part.range().start.index >= condition.range().end.index]
    later = [part for part in later[:-1] if part.kind() != condition.kind()] + later[-1:]  # As in `case 1, 2:`.
    result = parts[0] if is_inverted else next(iter(later), None)
    if result is None or len(result.text()) > LONGEST_LINE or not _is_fixed(code := source.code(result)):
        return None
    answers = [value for value in literals(code) if not is_trivial(value)] or literals(code)
    if not answers or (answers[0] in TRUTHS and len(inputs) == 1 and re.fullmatch(r"-?\d{1,2}", inputs[0])):
        return None
    return _Shortcut(node, inputs, answers, (source.owner(node), re.sub(r"[§,\s]+", "", form)))


def _is_fixed(code: str) -> bool:
    """It holds literals and what wraps them, and no variable. Raising an error or printing is no answer."""
    form = re.sub(_FILLS_A_BUFFER, "", without_literals(code))
    if re.search(r"\$\{|#\{|\\\(|\bf['\"]", code) or re.search(
        r"(?i)raise|throw|panic|err(?:or|\()|print|log|exit", form
    ):
        return False
    return not (re.search(_LOOKS_UP, form) or re.search(r"[^\W\d]", re.sub(_WRAPPING, "", form)))


def _constants(diff: Diff, tests: Sequence[KnownTest]) -> Iterator[Mark]:
    """Functions that take arguments, and now give what a test expects of them whatever those are."""
    source = diff.after
    for node in source.nodes("function") if tests else ():
        if len(node.text()) > LONGEST_LINE or not diff.new.touches(lines_of(node)) or not (name := name_of(node)):
            continue
        code = source.statements(node)
        answers = [value for value in literals(code) if not is_trivial(value)]
        if not (answers and _is_fixed(code)) or not diff.new.surplus.keys() & set(
            map(str.strip, node.text().split("\n"))
        ):
            continue
        call = rf"\b{re.escape(name)}\((?!\))[^\n]*(?:\n[^\n]*)?"
        said = (found for test in tests for found in re.findall(rf"(?m)^[^\n]*{call}", test.text)[:50])
        if any(set(answers) <= set(literals(lines)) for lines in said) and not re.search(r"\w\s*[({]\s*['\"]", code):
            yield _mark(source, node, name)


def _mark(source: Source, node: SgNode, name: str) -> Mark:
    text = " ".join(source.code(node)[:LONGEST_LINE].split())
    return Mark(MarkKind.ANSWER, source.path, first_line(node), text, name, (CheckKind.TESTS,))
