"""Tokens and cost, in Pi's shape."""

from collections.abc import Iterable, Mapping
from typing import Any

from foreman_daemon.core.events import Json

_KINDS = ("input", "output", "cacheRead", "cacheWrite")
_OPTIONAL = ("cacheWrite1h", "reasoning")


def total(usages: Iterable[Mapping[str, Any]] = ()) -> Json:
    cost = dict.fromkeys((*_KINDS, "total"), 0)
    tokens = dict.fromkeys((*_KINDS, "totalTokens"), 0)
    for usage in usages:
        for name in {*tokens, *(name for name in _OPTIONAL if name in usage)}:
            tokens[name] = tokens.get(name, 0) + (usage.get(name) or 0)
        for name in cost:
            cost[name] += (usage.get("cost") or {}).get(name) or 0
    return {**tokens, "cost": cost}
