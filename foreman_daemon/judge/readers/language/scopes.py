"""The frontmatter of a file of rules, which may limit it to some paths."""

import re

import bracex
from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from foreman_daemon.core.errors import Invalid

MOST_PATTERNS = 100

_FRONTMATTER = re.compile(r"\s*---[ \t]*\n(.*?\n)??---[ \t]*(?:\n|$)", re.DOTALL)
_BARE_GLOB = re.compile(r"(?m)^(\w+: +| *- +)([*{][^\n'\"]*?) *$")  # No YAML, but the hosts accept it.


def split_scope(text: str, key: str) -> tuple[tuple[str, ...] | None, str]:
    """The patterns, and the text with its frontmatter blanked. No patterns mean every path, and None means no path."""
    found = _FRONTMATTER.match(text)
    head, body = (found[1] or "", "\n" * found[0].count("\n") + text[found.end() :]) if found else ("", text)
    patterns = _values(head, key)
    # Copilot applies a file only by its `applyTo`, and keeps some for reviews.
    if key == "applyTo" and (not patterns or {"coding-agent", "cloud-agent"} & {*_values(head, "excludeAgent")}):
        return None, body
    return () if {"**", "**/*", "*"} & {*patterns} else patterns, body


def _values(head: str, key: str) -> tuple[str, ...]:
    """Only this field is parsed, since a description beside it is often no YAML."""
    field = re.search(rf"(?m)^{key}:.*\n(?:(?:[ \t#\]-].*)?\n)*", head)
    try:
        value = YAML(typ="base", pure=True).load(_BARE_GLOB.sub(r"\1'\2'", field[0]))[key] if field else []
        listed = ",".join(value if isinstance(value, list) else [value])
        patterns = bracex.expand(f"{{{listed},}}", keep_escapes=True, limit=MOST_PATTERNS + 1)
    except (YAMLError, TypeError, RecursionError):
        raise Invalid(f"its `{key}` is not a pattern or a list of them in YAML") from None
    except bracex.ExpansionLimitException:
        raise Invalid(f"its `{key}` has over {MOST_PATTERNS} patterns") from None
    return tuple(filter(None, (pattern.strip().removeprefix("./") for pattern in patterns)))
