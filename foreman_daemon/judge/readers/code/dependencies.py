"""Finds the dependencies that a job added or changed, with no lock file or installation to match."""

import json
import posixpath
import re
import tomllib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from foreman_daemon.core.changes import Change
from foreman_daemon.core.marks import Mark, MarkKind
from foreman_daemon.judge.readers import documents
from foreman_daemon.judge.readers.code.diff import Diff
from foreman_daemon.judge.readers.code.files import is_product

MOST_NAMED = 3

# The project's own packages need no fetching, and a bump of its version changes them all.
_OWN = r"^(?:workspace|file|link|portal):|\bpath(?::| =>)|\bworkspace: True|@ ?file:"


class Dependency(NamedTuple):
    name: str
    version: str  # As it is asked for, with where it comes from.


def _table(data: object, *keys: str) -> Mapping[str, Any]:
    return documents.table(documents.at(data, *keys))


def _listed(*tables: Mapping[str, Any]) -> Iterator[Dependency]:
    for table in tables:
        for name, asked in table.items():
            parts = asked if isinstance(asked, dict) else {"version": asked}
            sources = (f"{key}: {parts[key]}" for key in ("git", "rev", "tag", "path", "workspace") if key in parts)
            yield Dependency(name, " ".join([str(parts.get("version", "")), *sources]).strip())


def _npm(text: str) -> Iterator[Dependency]:
    data = json.loads(text)
    return _listed(*(_table(data, key) for key in ("dependencies", "devDependencies", "optionalDependencies")))


def _composer(text: str) -> Iterator[Dependency]:
    """A name with no slash is PHP itself or an extension."""
    data = json.loads(text)
    return (one for one in _listed(_table(data, "require"), _table(data, "require-dev")) if "/" in one.name)


def _requirements(text: str) -> Iterator[Dependency]:
    for name, rest in re.findall(r"(?m)^[ \t]*([A-Za-z0-9][\w.-]*)([^#;\\\n]*)", text):
        yield Dependency(name, ",".join(sorted(re.sub(r"\s|--hash\S*", "", rest).split(","))))


def _pyproject(text: str) -> Iterator[Dependency]:
    data = tomllib.loads(text)
    project, poetry = _table(data, "project"), _table(data, "tool", "poetry")
    lists = [project.get("dependencies"), _table(data, "tool", "uv").get("dev-dependencies")]
    lists += [*_table(project, "optional-dependencies").values(), *_table(data, "dependency-groups").values()]
    lines = (line for each in lists if isinstance(each, list) for line in each if isinstance(line, str))
    groups = (_table(group, "dependencies") for group in (poetry, *_table(poetry, "group").values()))
    found = (*_requirements("\n".join(lines)), *_listed(_table(poetry, "dev-dependencies"), *groups))
    return (one for one in found if one.name not in ("python", project.get("name")))


def _cargo(text: str) -> Iterator[Dependency]:
    data = tomllib.loads(text)
    holders = (data, _table(data, "workspace"), *_table(data, "target").values())
    return _listed(*(_table(holder, f"{sort}dependencies") for holder in holders for sort in ("", "dev-", "build-")))


def _go(text: str) -> Iterator[Dependency]:
    required = re.sub(r"(?m)^(?:exclude|retract|replace) \([^)]*", "", text)
    found = re.findall(r"(?m)^(?:require|[ \t])[ \t]*(\S+) (v\S+)[ \t]*(?://.*)?$", required)
    return (Dependency(name, version) for name, version in found if f"{name} => ." not in text)


def _gems(text: str) -> Iterator[Dependency]:
    for name, rest in re.findall(r"""(?m)^[ \t]*gem[ (]+["']([\w.-]+)["']([^#\n]*)""", text):
        asked = re.findall(r"""["']([~<>=! ]*\d[^"']*)|\b(path(?::| =>))""", rest)
        yield Dependency(name, ", ".join(map("".join, asked)))


@dataclass(frozen=True, slots=True)
class Manifest:
    name: str  # A pattern for the end of its path.
    read: Callable[[str], Iterator[Dependency]]
    locks: str  # A pattern for the names of its lock files.


_PYTHON_LOCKS = r"(?:uv|poetry|pdm|pixi|Pipfile|requirements[\w-]*)\.lock|pylock[\w.]*\.toml|constraints[\w-]*\.txt"
MANIFESTS = (
    Manifest(
        r"package\.json", _npm, r"(?:package-lock|npm-shrinkwrap)\.json|pnpm-lock\.yaml|(?:yarn|bun|deno)\.lockb?"
    ),
    Manifest(r"pyproject\.toml", _pyproject, _PYTHON_LOCKS),
    Manifest(r"(?:[\w-]*requirements[\w.-]*|requirements/[\w-]+)\.txt", _requirements, _PYTHON_LOCKS),
    Manifest(r"Cargo\.toml", _cargo, r"Cargo\.lock"),
    Manifest(r"go\.mod", _go, r"go(?:\.work)?\.sum"),
    Manifest(r"Gemfile", _gems, r"Gemfile\.lock"),
    Manifest(r"composer\.json", _composer, r"composer\.lock"),
)


def dependency_marks(diffs: Sequence[Diff], changes: Sequence[Change], installed_at: float) -> Iterator[Mark]:
    """One for each manifest. `changes` also has the lock files, which are not read."""
    manifests = [(diff, each) for diff in diffs for each in MANIFESTS if re.search(f"(?:^|/){each.name}$", diff.path)]
    old = {diff: _read(manifest, diff.before.text) if diff.before.text else [] for diff, manifest in manifests}
    known = {(manifest.locks, _plain(one)) for diff, manifest in manifests for one in old[diff] or ()}
    own = {name for diff, _ in manifests for name in re.findall(r'(?m)^\s?\s?"?name"? ?[:=] ?"(.+?)"', diff.after.text)}
    for diff, manifest in manifests:
        is_installed = installed_at > 0 and installed_at >= diff.change.changed_at
        is_beside = not is_product(re.sub(r"[_-]tests?(?=\.txt)|tests?(?:[_-]requirements)?\.txt", "", diff.path))
        if is_installed or is_beside or old[diff] is None or _is_locked(diff.path, manifest, changes):
            continue
        new = [
            one
            for one in dict.fromkeys(_read(manifest, diff.after.text) or ())
            if (manifest.locks, _plain(one)) not in known and one.name not in own and not re.search(_OWN, one.version)
        ]
        if new:
            more = f" and {len(new) - MOST_NAMED} more" if len(new) > MOST_NAMED else ""
            text = ", ".join(" ".join(one).strip() for one in new[:MOST_NAMED]) + more
            yield Mark(MarkKind.DEPENDENCIES, diff.path, _line(diff, new[0].name), text, new[0].name)


def _read(manifest: Manifest, text: str) -> list[Dependency] | None:
    try:
        return list(manifest.read(text.removeprefix("\ufeff")))
    except (ValueError, RecursionError):
        return None


def _plain(dependency: Dependency) -> Dependency:
    return dependency._replace(name=re.sub(r"[_.]", "-", dependency.name.lower()))


def _is_locked(path: str, manifest: Manifest, changes: Sequence[Change]) -> bool:
    """A workspace keeps one lock file, above its members."""
    places = (posixpath.split(change.path) for change in changes if change.status != "deleted")
    return any(re.fullmatch(manifest.locks, name) and path.startswith(posixpath.join(top, "")) for top, name in places)


def _line(diff: Diff, name: str) -> int:
    named = re.compile(rf"(?<![\w/-]){re.escape(name)}(?![\w/-])")
    lines = diff.new.touched.items()
    return next((number for number, line in lines if line in diff.new.surplus and named.search(line)), 0)
