"""A project's YAML, JSON and TOML as plain values, and ways to read values whose shape nobody has checked."""

import json
import tomllib
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import tree_sitter
import tree_sitter_json
from ruamel.yaml import YAML
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.nodes import MappingNode, Node, SequenceNode

from foreman_daemon.core.errors import Invalid

LONGEST_YAML = 128 * 1024  # Characters. The parser takes about a second for as many.
_BOOLEANS = ("True", "TRUE", "False", "FALSE")


class Text(str):
    """A scalar of YAML. Numbers are kept as they are written, and booleans are `true` or `false`."""

    line = 0  # Where its content begins, from 1.


@lru_cache(maxsize=128)
def read_yaml(text: str) -> Any:
    """Of several documents, the last. The result is shared, so it must not be changed."""
    if len(text) > LONGEST_YAML:
        raise Invalid(f"it is larger than {LONGEST_YAML // 1024} KiB")
    try:
        documents = list(YAML(typ="base", pure=True).compose_all(text))
        return _plain(documents[-1], {}) if documents else None
    except MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise Invalid(f"line {line} is not YAML ({error.problem})") from None
    except (YAMLError, ValueError, AssertionError):
        raise Invalid("it is not YAML in UTF-8") from None
    except RecursionError:
        raise Invalid("it nests too deeply") from None


def _plain(node: Node, done: dict[int, Any]) -> Any:
    """An alias shares its anchor's value, so the result is no larger than the text."""
    if id(node) in done:
        return done[id(node)]
    value: Any
    if isinstance(node, MappingNode):
        own = {key.value: _plain(each, done) for key, each in node.value if isinstance(key.value, str)}
        merged = reversed(listed(own.pop("<<", None)))
        value = {key: each for other in (*merged, own) for key, each in table(other).items()}
    elif isinstance(node, SequenceNode):
        value = [_plain(each, done) for each in node.value]
        value = {"!reference": value} if node.tag == "!reference" else value  # GitLab's.
    else:
        value = Text(node.value.lower() if node.value in _BOOLEANS else node.value)
        value.line = node.start_mark.line + 1 + (getattr(node, "style", "") in ("|", ">"))
    done[id(node)] = value
    return value


def read_document(name: str, text: str) -> Any:
    """None for an empty one. `Invalid` names the file."""
    try:
        if name.endswith((".yml", ".yaml")) or not text.strip():
            return read_yaml(text if text.strip() else "")
        if name.startswith("deno.json"):
            parser = tree_sitter.Parser(tree_sitter.Language(tree_sitter_json.language()))
            return _commented_json(parser.parse(text.encode()).root_node)
        return (json if name.endswith(".json") else tomllib).loads(text)
    except (ValueError, RecursionError, Invalid) as error:
        raise Invalid(f"{name} was skipped: {error}.") from None


def _commented_json(node: tree_sitter.Node) -> Any:
    inner = [_commented_json(child) for child in node.named_children if not child.is_extra and node.type != "string"]
    match node.type:
        case "document":
            return next(iter(inner), None)
        case "object":
            return {pair[0]: pair[1] for pair in inner if len(listed(pair)) == 2 and isinstance(pair[0], str)}
        case "array" | "pair":
            return inner
    return json.loads(node.text or "")


def at(value: object, *keys: str) -> Any:
    for key in keys:
        value = table(value).get(key)
    return value


def table(value: object) -> Mapping[str, Any]:
    return value if isinstance(value, dict) else {}


def listed(value: object) -> list[Any]:
    """One value stands for a list of it."""
    return value if isinstance(value, list) else [] if value is None else [value]


def strings(value: object) -> list[str]:
    return [each for each in listed(value) if isinstance(each, str)]


def string(value: object) -> str:
    return value if isinstance(value, str) else ""


def string_table(value: object) -> dict[str, str]:
    return {key: each for key, each in table(value).items() if isinstance(each, str)}
