"""Finds the JSON, YAML and TOML files that parsed before a job and do not after it."""

import json
import re
import tomllib
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from foreman_daemon.core.changes import Change
from foreman_daemon.core.marks import Mark, MarkKind, MarkReading, SkippedFile, SkipReason
from foreman_daemon.judge.readers.code.files import is_fixture, why_unread

MOST_YAML = 128 * 1024  # In characters, for all files together. Its parser is a hundred times as slow as JSON's.

_TAKES_COMMENTS = (
    r"\.jsonc$|(?:^|/)(?:\.(?:vscode|devcontainer|zed)/.*|(?:[tj]sconfig|appsettings|\.?devcontainer|\.\w+rc)[\w.-]*"
    r"|deno|turbo|nx|tslint|typedoc|c[sS]pell|pyrightconfig|api-extractor|rush|launchSettings|wrangler|opencode"
    r"|\.?renovate|\.markdownlint|language-configuration)\.json$"
)
_STRING = r'"(?:[^"\\\n]|\\.)*+"?'
_TEMPLATE = r"(?<!\$)\{\{[-\s]*[\w.$]|\{%|<%"
_BROKEN_BY_NAME = r"(?i)invalid|broken|malformed|corrupt"


@dataclass(frozen=True, slots=True)
class _Fault:
    line: int
    cause: str


def unparsable_files(changes: Sequence[Change]) -> MarkReading:
    """The smallest files are read first. The old text is parsed only if the new one has a fault."""
    marks, skipped, room = [], [], MOST_YAML
    for change in sorted(changes, key=lambda change: len(change.after or "")):
        if change.before is None or change.after is None or not (parsers := _parsers(change)):
            continue
        before, after = (text.removeprefix("\ufeff") for text in (change.before, change.after))
        if _yaml in parsers and (room := room - len(after)) < 0:
            skipped.append(SkippedFile(change.path, SkipReason.PAST_LIMIT))
        elif (fault := _broke(parsers, before, after)) and not _became_a_template(before, after):
            marks.append(Mark(MarkKind.UNPARSABLE, change.path, min(fault.line, after.count("\n") + 1), fault.cause))
    return MarkReading(tuple(marks), tuple(skipped))


def _parsers(change: Change) -> list[Callable[[str], _Fault | None]]:
    """The strictest first. A file that had comments may keep them, whatever its name."""
    path = change.path
    if is_fixture(path) or re.search(_BROKEN_BY_NAME, path):
        return []
    match path.rpartition(".")[2].lower():
        case "json" | "jsonc":
            return [_json_with_comments] if re.search(_TAKES_COMMENTS, path) else [_json, _json_with_comments]
        case "yml" | "yaml" if not why_unread(change):
            return [_yaml]
        case "toml":
            return [_toml]
    return []


def _broke(parsers: Sequence[Callable[[str], _Fault | None]], before: str, after: str) -> _Fault | None:
    for parse in parsers:
        try:
            if not (fault := parse(after)):
                return None
            if not parse(before):
                return fault
        except (RecursionError, ValueError):  # Too deep, or a number too long, for these parsers to judge.
            return None
    return None


def _became_a_template(before: str, after: str) -> bool:
    old, new = (len(re.findall(_TEMPLATE, re.sub(rf"{_STRING}|'[^'\n]*'", "", text))) for text in (before, after))
    return new > old


def _json(text: str) -> _Fault | None:
    try:
        json.loads(text)
    except json.JSONDecodeError as error:
        return _Fault(error.lineno, error.msg.removesuffix(" at"))
    return None


def _json_with_comments(text: str) -> _Fault | None:
    """Comments and trailing commas are blanked out, so that each line keeps its number."""

    def blanked(found: re.Match[str]) -> str:
        return found[0] if found[0].startswith('"') else "\n" * found[0].count("\n")

    for extra in (r"//.*|/\*(?s:.*?)(?:\*/|\Z)", r",(?=\s*+[\]}])"):
        text = re.sub(f"{_STRING}|{extra}", blanked, text)
    return _json(text) if text.strip() else None


def _toml(text: str) -> _Fault | None:
    try:
        tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        cause, _, place = str(error).rpartition(" (at ")
        line = re.match(r"line (\d+)", place)
        return _Fault(int(line[1]) if line else text.rstrip("\n").count("\n") + 1, cause)
    return None


def _yaml(text: str) -> _Fault | None:
    """No value is built, so any tag will do and no alias is expanded."""
    from ruamel.yaml import YAML  # Most jobs change no YAML.
    from ruamel.yaml.error import MarkedYAMLError
    from ruamel.yaml.reader import ReaderError

    yaml = YAML(typ="safe", pure=True)
    yaml.composer.warn_double_anchors = False
    try:
        nodes, seen = list(yaml.compose_all(text)), set()
    except MarkedYAMLError as error:
        # An open bracket or quote is noticed far below the place where it is.
        is_open = error.context_mark and re.search("flow|quoted|simple key", error.context or "")
        return _Fault((error.context_mark if is_open else error.problem_mark).line + 1, error.problem)
    except ReaderError as error:
        return _Fault(text.count("\n", 0, error.position) + 1, error.reason)
    except AssertionError:  # A version of YAML that the library does not know.
        return _Fault(1, "unknown version")
    while nodes:
        node = nodes.pop()
        if id(node) in seen or node.id == "scalar":
            continue
        seen.add(id(node))
        nodes += node.value if node.id == "sequence" else [value for _, value in node.value]
        keys = set()
        for key, _ in node.value if node.id == "mapping" else ():
            if key.id == "scalar" and key.value != "<<" and (key.tag, key.value) in keys:
                return _Fault(key.start_mark.line + 1, f"duplicate key {key.value}")
            keys.add((key.tag, str(key.value) if key.id == "scalar" else ""))
    return None
