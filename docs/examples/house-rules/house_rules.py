"""Two rules and a responsibility, enabled by `[extensions.house]`."""

from collections.abc import Iterator, Mapping
from typing import Any

from foreman_daemon.extensions import Extension, ExtensionEvent, ExtensionRule


def extension(table: Mapping[str, Any]) -> Extension:
    changelog = table.get("changelog", "CHANGELOG.md")

    def changelog_kept(event: ExtensionEvent) -> Iterator[str]:
        changed = [file.path for file in event.changes or ()]
        if any(path.startswith("src/") for path in changed) and changelog not in changed:
            yield f"Code under src/ has changed, and {changelog} has not."

    return Extension(
        rules=[
            ExtensionRule("uv-only", ["call"], uv_only, instead="Use `uv add`."),
            ExtensionRule("changelog", ["finish"], changelog_kept, instead=f"Add a line to {changelog}."),
        ],
        responsibilities={
            "house.errors": {
                "context": "Every error message says what to do next.",
                "checks": {
                    "helpful": {
                        "instructions": "Does each new error message say what to do next?",
                        "min_threshold": 0.6,
                        "evidence": ["git.diff"],
                    }
                },
            }
        },
    )


def uv_only(event: ExtensionEvent) -> Iterator[str]:
    for words in event.commands:
        if words[:2] == ("pip", "install"):
            yield f"`{' '.join(words)}` would install outside the lock file."
