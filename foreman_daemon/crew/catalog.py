"""Named agents: Markdown files with frontmatter. The user's add to the built-in ones, or replace them by name."""

import difflib
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from foreman_daemon.core.errors import Invalid
from foreman_daemon.core.events import Json
from foreman_daemon.core.text import excerpt, listing
from foreman_daemon.crew.files import home_of, pi_folder, read_text
from foreman_daemon.crew.frontmatter import read_frontmatter
from foreman_daemon.crew.requests import model_name, thinking_level
from foreman_daemon.crew.schemas import load_schema
from foreman_daemon.crew.toolsets import tool_names

BUILT_IN = Path(__file__).parent / "agents"
DEFAULT_ROLE = "worker"
_FRONTMATTER = r"(?ms)\A(\s*)---[ \t]*$(.*?)^---[ \t]*$(.*)"
_KEYS = ("name", "description", "tools", "model", "thinking", "schema")
_NAME = r"""(?mi)^name:[ \t]*["']?([^\s"']+)"""


@dataclass(frozen=True)
class Role:
    name: str
    description: str
    prompt: str
    path: str
    tools: list[str] | None = None  # None means the parent's.
    model: str | None = None
    thinking: str | None = None
    schema: Json | None = None


@dataclass
class Catalog:
    roles: dict[str, Role] = field(default_factory=dict)
    broken: dict[str, str] = field(default_factory=dict)  # What is wrong, by the name that the file would have had.

    def role(self, name: str) -> Role:
        if name in self.roles:
            return self.roles[name]
        if name in self.broken:
            raise Invalid(f"the agent {name!r} is broken: {self.broken[name]}")
        raise Invalid(f"there is no agent {excerpt(name, 100)!r}; there are {listing(sorted(self.roles), 30)}")


def read_catalog(variables: Mapping[str, str], cwd: str) -> Catalog:
    catalog = Catalog()
    for folder in (BUILT_IN, pi_folder(variables, cwd) / "agents"):
        found = _read_folder(folder, home_of(variables))
        kept = {name: role for name, role in catalog.roles.items() if name not in found.broken}
        catalog = Catalog(kept | found.roles, catalog.broken | found.broken)
    return catalog


def _read_folder(folder: Path, home: str) -> Catalog:
    catalog = Catalog()
    for path in sorted(folder.glob("[!.]*.[mM][dD]")):
        text = None
        try:
            text = read_text(path)
            role = _read_role(path, text, home)
        except Invalid as error:
            named = re.search(_NAME, text or "")
            catalog.broken[named[1] if named else path.stem] = excerpt(
                str(error) if text is None else f"{path}: {error}", 1000
            )
            continue
        if first := catalog.roles.get(role.name):
            catalog.broken[role.name] = f"{path} is not used: {first.path} has the name {role.name!r} too"
        else:
            catalog.roles[role.name] = role
    return catalog


def _read_role(path: Path, text: str, home: str) -> Role:
    parts = re.match(_FRONTMATTER, text)
    if parts is None:
        raise Invalid("it must begin with `name` and `description` between two lines of ---")
    fields = read_frontmatter("\n" * parts[1].count("\n") + parts[2])
    _refuse_near_misses(fields)
    for name in ("name", "description"):
        if not isinstance(fields.get(name), str) or not fields[name].strip():
            raise Invalid(f"{name}: it is required, and must be text")
    return Role(
        name=fields["name"].strip(),
        description=fields["description"].strip(),
        prompt=parts[3].strip(),
        path=str(path),
        tools=tool_names(fields["tools"]) if "tools" in fields else None,
        model=model_name(fields.get("model")),
        thinking=thinking_level(fields.get("thinking")),
        schema=_schema(fields["schema"], path, home) if fields.get("schema", "") != "" else None,
    )


def _refuse_near_misses(fields: Mapping[str, Any]) -> None:
    """Other programs' keys, such as `color`, may stay. One that was meant as ours would be ignored in silence."""
    for key in fields:
        words = re.split(r"[\s_-]+", key)
        meant = difflib.get_close_matches(key, _KEYS, n=1, cutoff=0.75) or [
            # `allowed-tools` or `disallowedTools` without `tools` would leave it every tool.
            known
            for known in _KEYS[2:]
            if known not in fields and (known in words or (known == "tools" and "tool" in key))
        ]
        if key not in _KEYS and meant:
            raise Invalid(f"{key}: unknown key; the nearest is `{meant[0]}`")


def _schema(given: Any, path: Path, home: str) -> Json:
    """The schema of a linked file may lie beside the link, or beside its target."""
    beside_link = isinstance(given, str) and os.path.isfile(path.parent / given.strip())
    return load_schema(given, path.parent if beside_link else path.resolve().parent, home)
