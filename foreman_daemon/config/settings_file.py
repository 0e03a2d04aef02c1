"""Turns the bytes of config.toml into settings, or into mistakes that name their key."""

import json
import re
import tomllib
from collections.abc import Iterator, Sequence
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from foreman_daemon.core.settings import Settings
from foreman_daemon.core.text import nearest
from foreman_daemon.judge.readers.shell.reader import read_script
from foreman_daemon.judge.rules import RULES
from foreman_daemon.judge.story import PLACE

Location = Sequence[str | int]
# Pydantic speaks of Python's types; the user wrote TOML.
_EXPECTED = {"tuple_type": "a list", "list_type": "a list", "dict_type": "a table", "model_type": "a table"}


class Mistakes(Exception):
    """Each argument is one line."""


def read_settings(content: bytes) -> Settings:
    try:
        settings = Settings.model_validate(tomllib.loads(content.decode("utf-8-sig")))
    except ValidationError as error:
        raise Mistakes(*map(_explain, error.errors())) from None
    except UnicodeDecodeError as error:
        raise Mistakes(not_utf8(content, error)) from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise Mistakes(f"not valid TOML: {error}") from None
    if mistakes := [*_unknown_rules(settings), *_failed_examples(settings)]:
        raise Mistakes(*mistakes)
    return settings


def not_utf8(content: bytes, error: UnicodeDecodeError) -> str:
    line = content.count(b"\n", 0, error.start) + 1
    return f"line {line} is not UTF-8; save the file as UTF-8"


def _unknown_rules(settings: Settings) -> Iterator[str]:
    for name in settings.rules.keys() - RULES.keys():
        yield f"{_key(['rules', name])}: no such rule; the nearest is {nearest(name, RULES)}"


def _failed_examples(settings: Settings) -> Iterator[str]:
    for index, rule in enumerate(settings.guard.commands):
        for field, examples, wanted in (("match", rule.match, True), ("not_match", rule.not_match, False)):
            for example in examples:
                if any(map(rule.matches, read_script(example, PLACE, {}).commands)) != wanted:
                    does = "does not match" if wanted else "matches"
                    yield f"{_key(['guard', 'commands', index, field])}: the pattern of {rule.id} {does} {example!r}"


def _explain(error: ErrorDetails) -> str:
    location, kind = error["loc"], error["type"]
    if kind == "extra_forbidden":
        return f"{_key(location)}: unknown key; {_suggestion(location)}"
    message = f"expected {_EXPECTED[kind]}" if kind in _EXPECTED else error["msg"].removeprefix("Value error, ")
    if isinstance(error["input"], str | int | float):
        message += f", got {json.dumps(error['input'], ensure_ascii=False)[:80]}"
    return f"{_key(location)}: {message}" if location else message


def _suggestion(location: Location) -> str:
    name = str(location[-1])
    if len(location) > 1 and name in Settings.model_fields and name not in _keys_at(location[:-1]):
        return f"`{name}` belongs at the top of the file, before any [table]"
    return f"the nearest is {nearest(name, _keys_at(location[:-1]))}"


def _keys_at(location: Location) -> list[str]:
    """The keys that the table at `location` takes."""
    schema = Settings.model_json_schema()

    def resolved(node: dict[str, Any]) -> dict[str, Any]:
        node = node.get("anyOf", [node])[0]
        return dict(schema["$defs"][node["$ref"].rpartition("/")[2]]) if "$ref" in node else node

    node = resolved(schema)
    for step in location:
        inner = node.get("properties", {}).get(step) or node.get("items") or node.get("additionalProperties")
        node = resolved(inner if isinstance(inner, dict) else {})
    return list(node.get("properties", ()))


def _key(location: Location) -> str:
    """As TOML spells it, with entries of a list counted from 1."""
    steps = [
        f"[{step + 1}]"
        if isinstance(step, int)
        else "." + (step if re.fullmatch(r"[\w-]+", step) else json.dumps(step))
        for step in location
    ]
    return "".join(steps).lstrip(".")
