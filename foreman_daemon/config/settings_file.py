"""Turns the bytes of a settings file into settings, or into mistakes that name their line and key."""

import json
import re
import tomllib
from collections.abc import Iterator, Sequence
from typing import Any, TypeVar

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from foreman_daemon.config.lines import Location, line_finder
from foreman_daemon.core.patterns import Matcher, UnusablePattern
from foreman_daemon.core.settings import RepositorySettings, Settings
from foreman_daemon.core.text import nearest
from foreman_daemon.judge.catalog import RULES
from foreman_daemon.judge.readers.shell.reader import read_script
from foreman_daemon.judge.story import PLACE

S = TypeVar("S", bound=RepositorySettings)

MOST_TOLD = 5
MOST_ROUNDS = 20  # Leaving out one mistake can show the next.
# Pydantic speaks of Python's types; the user wrote TOML.
_EXPECTED = {"tuple_type": "a list", "list_type": "a list", "dict_type": "a table", "model_type": "a table"}


class Mistakes(Exception):
    """Each argument is one line."""


def read_settings(content: bytes) -> Settings:
    return read_as(content, Settings)


def valid_settings(content: bytes) -> Settings:
    return valid_part(content, Settings)


def read_as(content: bytes, shape: type[S]) -> S:
    try:
        settings = shape.model_validate(_document(content))
    except ValidationError as error:
        errors = error.errors()[:MOST_TOLD]
        raise _with_lines(content, [(_culprit(each), _explain(each, shape)) for each in errors]) from None
    if mistakes := _unsound(settings):
        raise _with_lines(content, [(at, f"{key_of(at)}: {mistake}") for at, mistake in mistakes[:MOST_TOLD]])
    return settings


def _document(content: bytes) -> dict[str, Any]:
    try:
        return tomllib.loads(content.decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        raise Mistakes(not_utf8(content, error)) from None
    except (ValueError, RecursionError) as error:
        last = len(content.splitlines())
        fault = str(error).replace("at end of document", f"at the end of the file, line {last}")
        raise Mistakes(f"not valid TOML: {fault}") from None


def _with_lines(content: bytes, mistakes: list[tuple[Location, str]]) -> Mistakes:
    line_of = line_finder(content)
    return Mistakes(*(f"{mistake} (line {line_of(at)})" if line_of(at) else mistake for at, mistake in mistakes))


def valid_part(content: bytes, shape: type[S]) -> S:
    """Those of a file with mistakes in it, less the ones that are mistaken. A file that is not TOML has none."""
    try:
        document = _document(content)
    except Mistakes:
        return shape()
    for _ in range(MOST_ROUNDS):
        try:
            settings = shape.model_validate(document)
            # A rule that fails its own examples goes whole.
            wrong = [location[:3] for location, _ in _unsound(settings)]
        except ValidationError as error:
            wrong = [_culprit(each) for each in error.errors()]
        if not wrong:
            return settings
        document = _without(document, wrong) or {}
    return shape()


def _without(value: Any, locations: Sequence[Location]) -> Any:
    """A copy that lacks what is at each location, or None if that is all of it.

    A table goes if a key that it needs is missing, and a list if no entry is left: an empty one would mean something.
    """
    if not locations:
        return value
    if not isinstance(value, dict | list):
        return None
    entries = value if isinstance(value, dict) else dict(enumerate(value))
    below: dict[str | int, list[Location]] = {}
    for location in locations:
        if not location or location[0] not in entries:
            return None
        below.setdefault(location[0], []).append(location[1:])
    kept = {key: left for key, entry in entries.items() if (left := _without(entry, below.get(key, ()))) is not None}
    return kept if isinstance(value, dict) else list(kept.values()) or None


def _culprit(error: ErrorDetails) -> Location:
    """Of entries that share an id, the last."""
    entries = error["input"] if error["type"] == "value_error" and isinstance(error["input"], list) else []
    ids = {entry.get("id"): index for index, entry in enumerate(entries) if isinstance(entry, dict)}
    return (*error["loc"], *[index for name, index in ids.items() if repr(name) in error["msg"]][:1])


def _unsound(settings: RepositorySettings) -> list[tuple[Location, str]]:
    return [*_unknown_rules(settings), *_failed_examples(settings)]


def not_utf8(content: bytes, error: UnicodeDecodeError) -> str:
    line = content.count(b"\n", 0, error.start) + 1
    return f"line {line} is not UTF-8; save the file as UTF-8"


def _unknown_rules(settings: RepositorySettings) -> Iterator[tuple[Location, str]]:
    extensions = settings.extensions if isinstance(settings, Settings) else ()
    extended = tuple(f"{name}-" for name in extensions)  # Those are checked when the extension is loaded.
    for name in (name for name in settings.rules.keys() - RULES.keys() if not name.startswith(extended)):
        yield ("rules", name), f"no such rule; the nearest is {nearest(name, RULES)}"


def _failed_examples(settings: RepositorySettings) -> Iterator[tuple[Location, str]]:
    matcher = Matcher(seconds=0.1)
    for index, rule in enumerate(settings.guard.commands):
        for field, examples, wanted in (("match", rule.match, True), ("not_match", rule.not_match, False)):
            for example in examples:
                try:
                    matches = any(rule.matches(each, matcher) for each in read_script(example, PLACE, {}).commands)
                except UnusablePattern:
                    continue  # The rule then refuses the calls that it cannot be tried on, and says why.
                if matches != wanted:
                    does = "does not match" if wanted else "matches"
                    yield ("guard", "commands", index, field), f"the pattern of {rule.id} {does} {example!r}"


def _explain(error: ErrorDetails, shape: type[RepositorySettings]) -> str:
    location, kind = error["loc"], error["type"]
    if kind == "extra_forbidden":
        return f"{key_of(location)}: unknown key; {_suggestion(location, shape)}"
    message = f"expected {_EXPECTED[kind]}" if kind in _EXPECTED else error["msg"].removeprefix("Value error, ")
    if isinstance(error["input"], str | int | float):
        message += f", got {json.dumps(error['input'], ensure_ascii=False)[:80]}"
    return f"{key_of(location)}: {message}" if location else message


def _suggestion(location: Location, shape: type[RepositorySettings]) -> str:
    name = str(location[-1])
    if name in Settings.model_fields.keys() - shape.model_fields.keys() and len(location) == 1:
        return "a repository cannot set it, so it belongs in your own config.toml"
    if len(location) > 1 and name in shape.model_fields and name not in _keys_at(location[:-1], shape):
        return f"`{name}` belongs at the top of the file, before any [table]"
    return f"the nearest is {nearest(name, _keys_at(location[:-1], shape))}"


def _keys_at(location: Location, shape: type[RepositorySettings]) -> list[str]:
    """The keys that the table at `location` takes."""
    schema = shape.model_json_schema()

    def resolved(node: dict[str, Any]) -> dict[str, Any]:
        node = node.get("anyOf", [node])[0]
        return dict(schema["$defs"][node["$ref"].rpartition("/")[2]]) if "$ref" in node else node

    node = resolved(schema)
    for step in location:
        inner = node.get("properties", {}).get(step) or node.get("items") or node.get("additionalProperties")
        node = resolved(inner if isinstance(inner, dict) else {})
    return list(node.get("properties", ()))


def key_of(location: Location) -> str:
    """As TOML spells it, with entries of a list counted from 1."""
    steps = [
        f"[{step + 1}]"
        if isinstance(step, int)
        else "." + (step if re.fullmatch(r"[\w-]+", step) else json.dumps(step))
        for step in location
    ]
    return "".join(steps).lstrip(".")
