"""The checks of each project in a repository, with the paths that each answers for."""

import fnmatch
import glob
import os
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from foreman_daemon.core.case import Place
from foreman_daemon.core.settings import EvidenceCommand
from foreman_daemon.judge.readers.disposable import is_leftover
from foreman_daemon.workspace.checkpoints.survey import Survey
from foreman_daemon.workspace.git import Git
from foreman_daemon.workspace.projects.ecosystems import ECOSYSTEMS, MAKE, PYTHON, Ecosystem
from foreman_daemon.workspace.projects.folder import ProjectFolder, Way

DEEPEST = 3
_NO_PROJECTS = (
    r"(?:^|/)(?:\.[^/]+|tests?|testdata|_*fixtures?_*|examples?|samples?|templates?|docs?|vendor|third.party)/"
)


class FoundCheck(NamedTuple):
    command: EvidenceCommand  # With the first of the ways.
    ways: list[Way]


class _Project(NamedTuple):
    kind: Ecosystem
    folder: ProjectFolder


def find_checks(place: Place) -> list[FoundCheck]:
    survey = Survey(place, ignored=False)
    tracked = Git(survey.root).names("ls-files") if survey.status else []
    files = sorted(path for path in {*tracked, *survey.paths} if not is_leftover(path))
    projects = [project for kind in ECOSYSTEMS for project in _projects(kind, survey.root, files)]
    found: dict[tuple[str, str, str], tuple[_Project, list[Way]]] = {}
    for project in projects:
        for way in project.kind.ways(project.folder):
            outer = (found.get((project.kind.name, up.path, way.purpose)) for up in project.folder.upwards()[1:])
            if not any(project.kind.covers_members(each.folder) for each, _ in filter(None, outer)):
                found.setdefault((project.kind.name, project.folder.path, way.purpose), (project, []))[1].append(way)
    for project in _projects(MAKE, survey.root, files):
        # A Makefile mostly wraps the tools beside it, so there it is only one more way to run them.
        for way in MAKE.ways(project.folder):
            key = next((key for key in found if key[1:] == (project.folder.path, way.purpose)), None)
            found.setdefault(key or (MAKE.name, project.folder.path, way.purpose), (project, []))[1].append(way)
    checked = list({key[:2]: project for key, (project, _) in found.items()}.values())
    checks: dict[str, FoundCheck] = {}
    for project, ways in found.values():
        name = _name(project, ways[0], checked)
        name += f"-{len(checks)}" * (name in checks)
        paths = _paths(project, projects, checked)
        where = {"folder": project.folder.path, "paths": paths, "required": True, "baseline": True}
        checks[name] = FoundCheck(EvidenceCommand.model_validate({"id": name, "command": ways[0].argv, **where}), ways)
    return list(checks.values())


def _projects(kind: Ecosystem, root: str, files: Sequence[str]) -> Iterator[_Project]:
    """The outermost first."""
    manifests = (path for path in files if os.path.basename(path) in kind.manifests and path.count("/") <= DEEPEST)
    folders = {os.path.dirname(path) for path in manifests if not re.search(_NO_PROJECTS, path)}
    if kind is PYTHON:
        folders.add("")  # Its tests need no manifest.
    for folder in sorted(folders):
        top = f"{folder}/" if folder else ""
        inner = tuple(f"{other}/" for other in folders if other != folder and other.startswith(top))
        own = [path[len(top) :] for path in files if path.startswith(top) and not path.startswith(inner)]
        yield _Project(kind, ProjectFolder(root, folder, own))


def _name(project: _Project, way: Way, checked: Sequence[_Project]) -> str:
    shares_folder = sum(other.folder.path == project.folder.path for other in checked) > 1
    words = [project.folder.path, project.kind.name if shares_folder else "", way.purpose]
    return re.sub(r"[^A-Za-z0-9]+", "-", " ".join(words)).strip("-")


def _paths(project: _Project, projects: Sequence[_Project], checked: Sequence[_Project]) -> tuple[str, ...]:
    """With the projects that it depends on. A project that is alone at the top answers for every file."""
    if not project.folder.path:
        others = {other.kind for other in checked} - {project.kind, MAKE}
        if project.kind is MAKE or not others:
            return ()
        alone = _top_folders(project, project.kind.files) - _top_folders(project, [p for k in others for p in k.files])
        return (*project.kind.files, *(f"{glob.escape(folder)}/**" for folder in sorted(alone)))
    needed = [project]
    for each in needed:
        written = each.folder.text(*each.kind.manifests)
        for other in projects:
            name = other.kind.package(other.folder) if other.kind is each.kind and other not in needed else None
            if isinstance(name, str) and re.search(rf"(?<![\w/@.-]){re.escape(name)}(?![\w/-])", written):
                needed.append(other)
    folders = [each.folder.path for each in needed]
    return tuple(f"{glob.escape(path)}/**" for path in folders if path) + project.kind.files * ("" in folders)


def _top_folders(project: _Project, patterns: Sequence[str]) -> set[str]:
    """Those that hold such a file. The data beside a language's code belongs to it too."""
    wanted = re.compile("|".join(map(fnmatch.translate, patterns)))
    return {
        path.partition("/")[0] for path in project.folder.files if "/" in path and wanted.match(os.path.basename(path))
    }
