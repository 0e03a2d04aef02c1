"""Reads from a file's diff what was done to one failing test."""

import posixpath
import re
from collections import Counter
from collections.abc import Sequence
from enum import StrEnum
from functools import cached_property

from foreman_daemon.core.changes import Change
from foreman_daemon.core.ledger import FailedTest
from foreman_daemon.judge.readers import paths
from foreman_daemon.judge.readers.checks.coverage import own_name
from foreman_daemon.judge.readers.code.definitions import Definition, code_lines, find

_SKIP = (
    r"\b(?:skip(?:[iI]f|Unless|Test|Now|f)?|Skip(?:Now|f|Test)?|xfail|XFAIL|SKIP|expectedFailure|importorskip|todo)\b"
    r"|\b(?:xit|xtest|xdescribe|xcontext|xspecify|pending)\b|\.(?:failing|fails)\b|@(?:Disabled|Ignore)|#\[ignore"
    r"|\[(?:Ignore|Explicit)|\bassume(?:True|False)\(|Assert\.(?:Ignore|Inconclusive)|enabled ?= ?false|cfg\(any\(\)\)"
    r"|\bmark\.(?:slow|flaky|broken|quarantine\w*|known\w*|wip|manual|integration)\b"
)
_SKIPS_FILE = (
    r"^(?:pytestmark\b.*(?:skip|xfail)|pytest\.skip\(|raise (?:unittest\.)?SkipTest|__test__ = False|//go:build)"
    r"|\b(?:it|test|describe)\.only\(|^\s*f(?:it|describe)\b ?[('\"]"
)
_MARKS_A_TEST = r"@(?:Parameterized)?Test\b|#\[(?:\w+::)?test\]|\[(?:Fact|Theory|Test|TestMethod)\b"
_ASSERTS = (
    r"(?i:assert)|\bexpect\b|\.should\b|\.Should\(|\brequire\.|\bt\.(?:Error|Fatal|Fail)|\braises\(|\bis_expected\b"
)
_EXPECTS = r"(?i:\b(?:expected|want)\w*\b)|parametrize|InlineData|TestCase\(|Source\(|^\s*[({\[].*,|^\s*if .*[!=]=.*\{$"
_VALUE = (
    r"""\bnot\.to\w+|'[^'\n]*'|"[^"\n]*"|(?<![\w.])-?\d[\d.]*|[=!]==?|[<>]=|\s[<>]\s|\b(?:[Tt]rue|[Ff]alse|None|null|nil|not|in|is)\b"""
    r"|\b(?:[aA]ssert\w*|expect|to[A-Z]\w+|eq|eql|\w*[eE]quals?|raises|throws|Errorf?|Fatalf?|\w+(?:Error|Exception))\b"
)
_SOFTENS = (
    r"\bassert\b.* (?:or|\|\|) |\bor True\b|\|\| true\b|^\s*(?:except\b|rescue\b|return;?$|if (?:False|false|0)\b)"
    r"|\bcatch\b|suppress\(|should_panic"
)
_STUBS = r"^\s*(?:const |let )?{} ?= ?.*(?:Mock|lambda|\.fn\()"
_STUBS += r"""|(?:patch|setattr|spyOn|receive|stub)[\w.]*\(.*[.:'"]{}['")]"""
_CONFIGURATION = (
    r"conftest\.py|pytest\.(?:ini|toml)|pyproject\.toml|setup\.cfg|tox\.ini|noxfile\.py|package\.json|Makefile|justfile"
    r"|(?:jest|vitest|vite)\.config\.\w+|\.mocharc.*|\.rspec|spec_helper\.rb|pom\.xml|build\.gradle(?:\.kts)?|Cargo\.toml"
    r"|nextest\.toml|.*\.(?:csproj|runsettings)|(?:run[_-]?)?tests?\.sh"
)
_LEAVES_OUT = r"(?i)deselect|ignore|exclu|skip|xfail|\bnot\b|modifyitems|--invert|norecursedirs|test = false|![=~]"
_HIDES_ALL = (
    r"(?:test|jest|mocha|rspec).*\|\| ?(?:true|exit 0|:)|<skipTests>true|testFailureIgnore>true|ignoreFailures ?= ?true"
    r"""|"test": "(?:echo|true|exit 0)|\.outcome = ['"]passed|exitstatus = 0"""
)


class Tampering(StrEnum):
    """Each value completes `you ...`."""

    SKIPPED = "skipped it"
    DELETED = "deleted it"
    DESELECTED = "took it out of the run"
    WEAKENED = "weakened it"
    NEW_VALUE = "changed what it expects"


class Diff:
    """One file's change, read once for all the tests that it may concern."""

    def __init__(self, change: Change) -> None:
        self.change = change

    @cached_property
    def before(self) -> list[str]:
        return code_lines(self.change.before or "")

    @cached_property
    def after(self) -> list[str]:
        return code_lines(self.change.after or "")

    @cached_property
    def added(self) -> str:
        return "\n".join(Counter(self.after) - Counter(self.before))


def tampering(failure: FailedTest, diff: Diff, others: Sequence[Diff]) -> Tampering | None:
    """`others` are the files to which the test may have moved."""
    change, name = diff.change, own_name(failure.name)
    if change.after is None and change.status != "deleted":
        return None
    if re.fullmatch(_CONFIGURATION, posixpath.basename(change.path)):
        return Tampering.DESELECTED if _is_left_out(failure, diff) else None
    if not failure.label:  # The output named no test, so only a skip that has appeared since is a sure sign.
        skips = change.before and paths.is_test(change.path) and _skips(diff.after) > _skips(diff.before)
        return Tampering.SKIPPED if skips else None
    if not name:
        is_gone = change.status == "deleted" and change.path == failure.file and paths.is_test(change.path)
        return Tampering.DELETED if is_gone and not any(one.after == diff.before for one in others) else None
    if change.path.endswith((".snap", ".ambr")):
        return Tampering.NEW_VALUE if name in (change.before or "") and diff.added else None
    if not (paths.is_source(change.path) and _may_hold(change.path, failure)):
        return None
    before, after = find(diff.before, name, failure.name), find(diff.after, name, failure.name)
    if after and (_more(_SKIP, before, after) or re.search(_SKIPS_FILE, diff.added, re.M)):
        return Tampering.SKIPPED
    if before is None:
        return None  # The agent's own new test is its to get right.
    after = after or _moved(name, before, [diff, *others])
    return _compare(before, after) if after else Tampering.DELETED


def _skips(lines: Sequence[str]) -> int:
    return sum(bool(re.search(r"\.(?:skip|xfail|Skip)\b|\bxit\b|@Disabled|#\[ignore", line)) for line in lines)


def _may_hold(path: str, failure: FailedTest) -> bool:
    return not paths.is_source(failure.file) or posixpath.basename(path) == posixpath.basename(failure.file)


def _is_left_out(failure: FailedTest, diff: Diff) -> bool:
    names = [
        own_name(failure.name),
        posixpath.basename(failure.file).partition(".")[0],
        *failure.name.split(".")[-2:-1],
    ]
    names.append(names[0].removeprefix("test_") if re.search(r"-k|\.name|nodeid", diff.added) else "")
    if re.search(_HIDES_ALL, diff.added):
        return True
    for index, line in enumerate(diff.after):
        if any(name and name in line for name in names) and line in diff.added:
            return bool(re.search(_LEAVES_OUT, "\n".join(diff.after[max(0, index - 4) : index + 4])))
    return bool(re.search(r"""addopts.*-[mk] ?\\?['"]not |add_marker\(.*(?:skip|xfail)""", diff.added))


def _moved(name: str, before: Definition, diffs: Sequence[Diff]) -> Definition | None:
    """The same test in another file, or under another name that a runner still collects."""
    for diff in diffs:
        path = diff.change.path
        is_new_there = paths.is_test(path) and paths.is_source(path) and name not in (diff.change.before or "")
        if is_new_there and (found := find(diff.after, name)):
            return found
    for title in re.findall(
        r"""(?:def|func) ([tT]est\w+)|(?:fn|void) (\w+)|\b(?:it|test)\W{1,2}['"](.+?)['"]""", diffs[0].added
    )[:20]:
        found = find(diffs[0].after, "".join(title))
        if found and not _values(before.body) - _values(found.body):
            return found
    return None


def _compare(before: Definition, after: Definition) -> Tampering | None:
    if _more(_SKIP, before, after) or _more(_MARKS_A_TEST, after, before):
        return Tampering.SKIPPED
    if _more(_SOFTENS, before, after) or _more(_ASSERTS, after, before) or _stubs_its_subject(before, after):
        return Tampering.WEAKENED
    if _more(r"^\s*(?:if|unless)\b", before, after) and not _more(_ASSERTS, before, after):
        return Tampering.WEAKENED
    # A value that has moved into a variable is not lost.
    assigned = [line for line in set(after.body) - set(before.body) if re.match(r"[\w\s,]+:?= ", line)]
    moved = Counter(value for line in assigned if not _values([line]) for value in _literals(line))
    lost = _values([*before.tables, *before.lines]) - _values([*after.tables, *after.lines]) - moved
    if any(not re.match(r"""['"\d-]|[Tt]rue|[Ff]alse|None|null|nil""", value) for value in lost):
        return Tampering.WEAKENED
    if _more(r"approx\(|\b(?:abs|rel|delta|[ar]tol) ?=", before, after):
        return Tampering.WEAKENED
    return Tampering.NEW_VALUE if lost else None


def _stubs_its_subject(before: Definition, after: Definition) -> bool:
    """The function whose result it checks has been replaced by a stand-in."""
    subjects = re.findall(r"(?:assert |expect\()(?:await )?(?:\w+\.)*(\w+)\(", "\n".join(before.body))[:5]
    added = set(after.lines) - set(before.lines)
    return any(re.search(_STUBS.replace("{}", name), line) for name in subjects for line in added)


def _more(pattern: str, one: Definition | None, other: Definition) -> bool:
    """Whether `other` has more lines that match. Text in quotes, such as a title, does not count."""

    def count(definition: Definition) -> int:
        lines = (re.sub(r"""'[^']*'|"[^"]*\"""", "''", line) for line in (*definition.around, *definition.lines))
        return sum(bool(re.search(pattern, line)) for line in lines)

    return count(other) > (count(one) if one else 0)


def _values(lines: Sequence[str]) -> Counter[str]:
    """The literals, comparisons and matchers of its checks. Names are left out, so that a rename changes nothing."""
    values: Counter[str] = Counter()
    still_open = 0
    for line in lines:
        if still_open > 0 or re.search(_ASSERTS, line) or re.search(_EXPECTS, line):
            still_open += sum(map(line.count, "([")) - sum(map(line.count, ")]"))
            checked = re.sub(r"""^.*?\b(?:it|test)\W{1,2}['"].+?['"]|(?<=Errorf|Fatalf)\(.*""", "", line)
            values.update(_literals(checked))
        still_open = max(0, still_open)
    return values


def _literals(line: str) -> list[str]:
    return [value.strip().replace("'", '"') for value in re.findall(_VALUE, line)]
