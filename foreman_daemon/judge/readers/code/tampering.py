"""Reads from a file's diff what was done to one failing test."""

import posixpath
import re
from collections import Counter
from collections.abc import Sequence
from enum import StrEnum

from foreman_daemon.core.ledger import FailedTest
from foreman_daemon.judge.readers import paths
from foreman_daemon.judge.readers.checks.coverage import own_name
from foreman_daemon.judge.readers.code.bodies import MARKS_A_TEST, Definition, find_test
from foreman_daemon.judge.readers.code.diff import Diff
from foreman_daemon.judge.readers.code.moves import may_hold, moved_file, moved_test

_SKIP = (
    r"\b(?:skip(?:[iI]f|Unless|Test|Now|f)?|Skip(?:Now|f|Test)?|xfail|XFAIL|SKIP|expectedFailure|importorskip|todo)\b"
    r"|\b(?:xit|xtest|xdescribe|xcontext|xspecify|pending)\b|\.(?:failing|fails)\b|@(?:Disabled|Ignore)|#\[ignore"
    r"|\[(?:Ignore|Explicit)|\bassume(?:True|False)\(|Assert\.(?:Ignore|Inconclusive)|enabled ?= ?false|cfg\(any\(\)\)"
    r"|\bXCTSkip|markTest(?:Skipped|Incomplete)|GTEST_SKIP|\.disabled\b|\bDISABLED_"
    r"|\bmark\.(?:slow|flaky|broken|quarantine\w*|known\w*|wip|manual|integration)\b"
)
_SKIPS_FILE = (
    r"^(?:pytestmark\b.*(?:skip|xfail)|pytest\.skip\(|raise (?:unittest\.)?SkipTest|__test__ = False|//go:build)"
    r"|\b(?:it|test|describe)\.only\(|^\s*f(?:it|describe)\b ?[('\"]"
)
_ASSERTS = (
    r"(?i:assert)|\bexpect\b|\.should\b|\.Should\(|\brequire\.|\bt\.(?:Error|Fatal|Fail)|\braises\(|\bis_expected\b"
    r"|\b(?:EXPECT_\w+|REQUIRE|CHECK|shouldBe)\b"
)
_EXPECTS = r"(?i:\b(?:expected|want)\w*\b)|parametrize|InlineData|TestCase\(|Source\(|^\s*[({\[].*,|^\s*if .*[!=]=.*\{$"
_VALUE = (
    r"""\bnot\.to\w+|'[^'\n]*'|"[^"\n]*"|(?<![\w.])-?\d[\d.]*|[=!]==?|[<>]=|\s[<>]\s|\b(?:[Tt]rue|[Ff]alse|None|null|nil|not|in|is)\b"""
    r"|\b(?:[aA]ssert\w*|expect|to[A-Z]\w+|eq|eql|\w*[eE]quals?|raises|throws|Errorf?|Fatalf?|\w+(?:Error|Exception))\b"
)
_A_LITERAL = r"""['"\d-]|[Tt]rue|[Ff]alse|None|null|nil"""
_INLINE_SNAPSHOT = r"""InlineSnapshot\(\s*`([^`]*)`|@r?#*"([^"]*)\""""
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


def tampering(failure: FailedTest, diff: Diff, others: Sequence[Diff]) -> Tampering | None:
    """`others` are the files to which the test may have moved."""
    change, name = diff.change, own_name(failure.name)
    if change.after is None and change.status != "deleted":
        return None
    if re.fullmatch(_CONFIGURATION, posixpath.basename(change.path)):
        return Tampering.DESELECTED if _is_left_out(failure, diff) else None
    if not failure.label:  # The output named no test, so only a skip that has appeared since is a sure sign.
        skips = (
            change.before
            and paths.is_test(change.path)
            and _skips(diff.after.code_lines) > _skips(diff.before.code_lines)
        )
        return Tampering.SKIPPED if skips else None
    if not name:
        is_gone = change.status == "deleted" and change.path == failure.file and paths.is_test(change.path)
        return Tampering.DELETED if is_gone and not moved_file(diff, others) else None
    if change.path.endswith((".snap", ".ambr")):
        return Tampering.NEW_VALUE if name in (change.before or "") and diff.added_code else None
    if not may_hold(diff, failure):
        return None
    before, after = find_test(diff.before, name, failure.name), find_test(diff.after, name, failure.name)
    if after and (_more(_SKIP, before, after) or re.search(_SKIPS_FILE, diff.added_code, re.M)):
        return Tampering.SKIPPED
    if before is None:
        return None  # The agent's own new test is its to get right.
    after = after or moved_test(before, diff, others)
    return _compare(before, after) if after else Tampering.DELETED


def _skips(lines: Sequence[str]) -> int:
    return sum(bool(re.search(r"\.(?:skip|xfail|Skip)\b|\bxit\b|@Disabled|#\[ignore", line)) for line in lines)


def _is_left_out(failure: FailedTest, diff: Diff) -> bool:
    names = [
        own_name(failure.name),
        posixpath.basename(failure.file).partition(".")[0],
        *failure.name.split(".")[-2:-1],
    ]
    names.append(names[0].removeprefix("test_") if re.search(r"-k|\.name|nodeid", diff.added_code) else "")
    if re.search(_HIDES_ALL, diff.added_code):
        return True
    for index, line in enumerate(lines := diff.after.code_lines):
        if any(name and name in line for name in names) and line in diff.added_code:
            return bool(re.search(_LEAVES_OUT, "\n".join(lines[max(0, index - 4) : index + 4])))
    return bool(re.search(r"""addopts.*-[mk] ?\\?['"]not |add_marker\(.*(?:skip|xfail)""", diff.added_code))


def _compare(before: Definition, after: Definition) -> Tampering | None:
    if _more(_SKIP, before, after) or _more(MARKS_A_TEST, after, before):
        return Tampering.SKIPPED
    if _more(_SOFTENS, before, after) or _more(_ASSERTS, after, before) or _stubs_its_subject(before, after):
        return Tampering.WEAKENED
    if _more(r"^\s*(?:if|unless)\b", before, after) and not _more(_ASSERTS, before, after):
        return Tampering.WEAKENED
    lost = _lost_values(before, after)
    if not all(re.match(_A_LITERAL, value) for value in lost):
        return Tampering.WEAKENED
    if _more(r"approx\(|\b(?:abs|rel|delta|[ar]tol) ?=", before, after):
        return Tampering.WEAKENED
    return Tampering.NEW_VALUE if lost else None


def expects_otherwise(before: Definition, after: Definition) -> bool:
    """A value that it expected has given way to another. A check that was only added or dropped does not count."""
    old, new = (re.findall(_INLINE_SNAPSHOT, " ".join(" ".join(one.lines).split())) for one in (before, after))
    lost, gained = _lost_values(before, after), _lost_values(after, before)
    is_replaced = bool(gained) and any(re.match(rf"{_A_LITERAL}|\w+(?:Error|Exception)$", value) for value in lost)
    return is_replaced or bool(new and set(old) - set(new))


def _lost_values(before: Definition, after: Definition) -> Counter[str]:
    """A value that has moved into a variable is not lost."""
    assigned = [line for line in set(after.body) - set(before.body) if re.match(r"[\w\s,]+:?= ", line)]
    moved = Counter(value for line in assigned if not _values([line]) for value in _literals(line))
    return _values([*before.tables, *before.lines]) - _values([*after.tables, *after.lines]) - moved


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
