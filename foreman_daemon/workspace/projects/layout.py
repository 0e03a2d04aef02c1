"""The projects in a repository, what each depends on, and whether it has tests."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from foreman_daemon.core.script import is_below
from foreman_daemon.judge.readers import paths
from foreman_daemon.judge.readers.disposable import is_built, is_cache
from foreman_daemon.workspace.projects.ecosystems import ECOSYSTEMS, PYTHON, Default, Ecosystem, Sign
from foreman_daemon.workspace.projects.tree import FileTree, Folder

DEEPEST = 3
MOST_READ = 20  # Of the files that a sign names.
MOST_READ_FOR_TESTS = 200
FEWEST_SOURCES = 5  # Of a language that has no manifest, to count as part of the project.
_NO_PROJECTS = re.compile(
    r"(?:^|/)(?:\.[^/]+|tests?|testdata|_*fixtures?_*|examples?|samples?|templates?|docs?|vendor|third.party)/"
)


def folders_with(tree: FileTree, manifests: str) -> list[str]:
    """Those that may be projects, the outermost first."""

    def find() -> list[str]:
        found = (path for name in manifests.split() for path in tree.named(name) if path.count("/") <= DEEPEST)
        return sorted({posixpath.dirname(path) for path in found if _is_own(path) and tree.has(path)})

    return tree.kept(("folders", manifests), find)


def _is_own(path: str) -> bool:
    return not (_NO_PROJECTS.search(path) or is_built(path) or is_cache(path))


@dataclass(frozen=True, slots=True)
class Subproject:
    ecosystem: Ecosystem
    folder: Folder

    def shows(self, sign: Sign) -> bool:
        found = [path for name in sign.files.split() for path in self._files(name)[:MOST_READ]]
        return any(not sign.text or re.search(sign.text, self.folder.tree.text(path), re.M) for path in found)

    def _files(self, name: str) -> list[str]:
        """Less those of an inner project of its kind."""
        if "*" not in name:
            return [self.folder.to(name)] if self.folder.first(name) else []
        tree, manifests = self.folder.tree, self.ecosystem.manifests

        def by_project() -> dict[str, list[str]]:
            found: dict[str, list[str]] = {folder: [] for folder in ("", *folders_with(tree, manifests))}
            for path in tree.named(name):
                folder = path
                while folder not in found:
                    folder = folder.rpartition("/")[0]
                found[folder].append(path)
            return found

        return tree.kept(("by project", manifests, name), by_project).get(self.folder.path, [])

    def defaults(self) -> Iterator[Default]:
        for default in self.ecosystem.defaults:
            is_wanted = not default.when or any(map(self.shows, default.when))
            is_ruled_out = default.unless is not None and self.shows(default.unless)
            if is_wanted and not is_ruled_out and (default.also is None or self.shows(default.also)):
                yield default

    @property
    def is_workspace(self) -> bool:
        return any(map(self.shows, self.ecosystem.workspace))

    @property
    def manifest(self) -> str:
        """Its path, or empty."""
        return next((path for name in self.ecosystem.manifests.split() for path in self._files(name)), "")


def projects_in(tree: FileTree) -> Iterator[Subproject]:
    for ecosystem in ECOSYSTEMS:
        top = [""] if ecosystem is PYTHON else []  # Its tests need no manifest.
        for path in dict.fromkeys([*top, *folders_with(tree, ecosystem.manifests)]):
            yield Subproject(ecosystem, Folder(tree, path))


def packages_in(tree: FileTree, ecosystem: Ecosystem) -> dict[str, str]:
    """The folder of each, by its name."""

    def find() -> dict[str, str]:
        folders = folders_with(tree, ecosystem.manifests) if ecosystem.package else []
        texts = {path: Folder(tree, path).text(ecosystem.manifests) for path in folders}
        return {name[1]: path for path, text in texts.items() if (name := re.search(ecosystem.package, text, re.M))}

    return tree.kept(("packages", ecosystem.name), find)


def needed_by(project: Subproject) -> list[str]:
    """Its folder, and those of the projects that it depends on."""
    tree, ecosystem = project.folder.tree, project.ecosystem
    packages = packages_in(tree, ecosystem)

    def named_in(path: str) -> list[str]:
        words = re.findall(r"[\w/@.-]+", Folder(tree, path).text(ecosystem.manifests))
        return [packages[word] for word in words if word in packages]

    needed, seen = [project.folder.path], {project.folder.path}
    for path in needed:  # It grows.
        named = tree.kept(("needs", ecosystem.name, path), partial(named_in, path))
        needed += [other for other in dict.fromkeys(named) if other not in seen]
        seen.update(named)
    return needed


def data_folders(tree: FileTree, ecosystem: Ecosystem) -> list[str] | None:
    """The top folders with its code and no other's: the data there is its too. None if the repository is all its."""

    def tops(kind: Ecosystem) -> set[str]:
        return tree.kept(
            ("tops", kind.name), lambda: {path.split("/")[0] for path in _sources(tree, kind) if "/" in path}
        )

    others = [kind for kind in ECOSYSTEMS if kind.title != ecosystem.title and folders_with(tree, kind.manifests)]
    return sorted(tops(ecosystem).difference(*map(tops, others))) if others else None


def _sources(tree: FileTree, ecosystem: Ecosystem) -> Iterator[str]:
    return (path for pattern in ecosystem.sources.split() for path in tree.named(pattern))


def languages_in(tree: FileTree) -> list[Ecosystem]:
    """Those in which the project has code of its own."""
    found = []
    for ecosystem in ECOSYSTEMS:
        folders = folders_with(tree, ecosystem.manifests)
        own = [path for path in _sources(tree, ecosystem) if _is_own(path)]
        if len(own) >= FEWEST_SOURCES or any(is_below(path, folder) for path in own for folder in folders):
            found.append(ecosystem)
    return found


def has_tests_in(tree: FileTree, ecosystem: Ecosystem) -> bool:
    sources = list(_sources(tree, ecosystem))
    readable = sources[:MOST_READ_FOR_TESTS] if ecosystem.inline_tests else []
    return any(map(_is_a_test, sources)) or any(re.search(ecosystem.inline_tests, tree.text(each)) for each in readable)


def has_tests(tree: FileTree) -> bool:
    inline = (ecosystem for ecosystem in ECOSYSTEMS if ecosystem.inline_tests)
    return any(map(_is_a_test, tree.files)) or any(has_tests_in(tree, ecosystem) for ecosystem in inline)


def _is_a_test(path: str) -> bool:
    if path.endswith((".bats", ".feature", ".t")):
        return True
    is_likely = "est" in path or "pec" in path  # It spares most files the patterns.
    return is_likely and paths.is_test(path) and paths.is_source(path) and not is_built(path)
