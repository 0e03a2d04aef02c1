"""The process in which one extension runs. It answers each line of JSON on stdin with one on stdout."""

import json
import os
import signal
import sys
from collections.abc import Mapping
from importlib.metadata import entry_points
from itertools import islice
from typing import Any

from foreman_daemon.extensions import ENTRY_POINTS, Extension, ExtensionEvent, ExtensionRule, FileDiff

ORPHAN_SECONDS = 60  # The daemon kills it long before this, unless the daemon is gone.
MOST_OBJECTIONS = 10
TEXT_LIMIT = 10_000


def load(name: str, table: Mapping[str, Any]) -> Extension:
    extension = entry_points(group=ENTRY_POINTS)[name].load()(table)
    if not isinstance(extension, Extension):
        raise TypeError(f"its entry point returned {type(extension).__name__}, not an Extension")
    return extension


def manifest_of(extension: Extension) -> dict[str, Any]:
    rules = [{"name": r.name, "on": r.on, "instead": r.instead, "level": r.level} for r in extension.rules]
    return {"rules": rules, "responsibilities": extension.responsibilities}


def event_of(fields: dict[str, Any]) -> ExtensionEvent:
    changes = None if fields["changes"] is None else tuple(FileDiff(**each) for each in fields["changes"])
    tuples: dict[str, Any] = {
        "commands": tuple(map(tuple, fields["commands"])),
        "writes": tuple(fields["writes"]),
        "changes": changes,
    }
    return ExtensionEvent(**fields | tuples)


def ask(rule: ExtensionRule, event: ExtensionEvent) -> dict[str, Any]:
    try:
        said = rule.check(event) or ()
        sentences = [said] if isinstance(said, str) else islice(said, MOST_OBJECTIONS)
        return {"objections": [str(sentence)[:TEXT_LIMIT] for sentence in sentences]}
    except Exception as error:
        return {"error": f"{type(error).__name__}: {error}"}


def main() -> None:
    requests, answers = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)  # The extension's own `input` and `print` must not reach the pipes.
    os.dup2(2, 1)
    extension = Extension()
    for request in map(json.loads, requests):
        signal.alarm(ORPHAN_SECONDS)
        try:
            if "table" in request:
                answer = json.dumps(manifest_of(extension := load(sys.argv[1], request["table"])))
            else:
                event = event_of(request["event"])
                answer = json.dumps({r.name: ask(r, event) for r in extension.rules if r.name in request["rules"]})
        except Exception as error:
            answer = json.dumps(f"{type(error).__name__}: {error}")
        signal.alarm(0)
        print(answer, file=answers, flush=True)


if __name__ == "__main__":
    main()
