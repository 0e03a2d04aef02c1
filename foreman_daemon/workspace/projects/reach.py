"""Which files a check applies to, as patterns of .gitignore."""

import glob
import posixpath
from collections.abc import Iterable, Iterator
from dataclasses import replace

from foreman_daemon.core.checks import CheckKind
from foreman_daemon.core.paths import matches_pattern
from foreman_daemon.judge.readers.checks.commands import checks_of
from foreman_daemon.workspace.projects.ecosystems import BY_TOOL, READ_BY
from foreman_daemon.workspace.projects.layout import Project, data_folders, needed_by
from foreman_daemon.workspace.projects.runs import Run
from foreman_daemon.workspace.projects.tree import is_below

ANY = "**"

Reach = tuple[str, str]  # A folder, and a pattern for names at any depth in it. Both are globs.


def paths_of(run: Run) -> tuple[str, ...]:
    """By the folders and languages of its tools. With none, any file."""
    return _patterns(reach for each in run.checking() for reach in _narrowed(each))


def broad_paths_of(run: Run) -> tuple[str, ...]:
    """Fewer patterns, for a person to read and keep: whole projects, and all the members of a workspace."""

    def widened(each: Run) -> Iterator[Reach]:
        is_inside = is_below(each.folder.path, run.folder.path)
        is_member = is_inside and each.ecosystem and Project(each.ecosystem, run.folder).is_workspace
        return _reaches(replace(each, folder=run.folder) if is_member else each, is_broad=True)

    return _patterns(reach for each in run.checking() for reach in widened(each))


def _patterns(found: Iterable[Reach]) -> tuple[str, ...]:
    reaches = dict.fromkeys(found)
    whole = [folder for folder, name in reaches if name == ANY]
    needed = [
        (folder, name)
        for folder, name in reaches
        if not any(is_below(folder, other) and (other, ANY) != (folder, name) for other in whole)
    ]
    return () if "" in whole else tuple(map(_pattern, needed))


def _narrowed(run: Run) -> list[Reach]:
    """A linter that is given files or folders reads no other code."""
    reaches, tree = list(_reaches(run)), run.folder.tree
    is_whole = run.kinds != (CheckKind.LINT,) or run.inner is not None or "." in run.command.argv
    targets = [run.folder.to(each) for check in checks_of(run.command) for each in check.targets if not is_whole]
    folders = [path for path in targets if path and tree.has(path) and tree.names_in(path)]
    files = [path for path in targets if tree.has(path) and any(matches_pattern(path, name) for _, name in reaches)]
    if not targets or {*targets} - {*folders, *files}:  # One may be the value of an option.
        return reaches
    settings = run.ecosystem.settings.split() if run.ecosystem else ()
    inside = [(glob.escape(folder), name) for folder in folders for _, name in reaches]
    return [*(each for each in reaches if each[1] in settings), *inside, *map(posixpath.split, map(glob.escape, files))]


def _reaches(run: Run, is_broad: bool = False) -> Iterator[Reach]:
    """Tests and builds read data too. A linter reads its language, and only types depend on other packages."""
    ecosystem, here = run.ecosystem, glob.escape(run.folder.path)
    reads_data = is_broad or CheckKind.TESTS in run.kinds or run.kinds == (CheckKind.BUILD,)
    if run.tool in READ_BY and not (is_broad and run.tool in BY_TOOL):
        yield from ((name[:-1], ANY) if name.endswith("/") else (here, name) for name in READ_BY[run.tool].split())
        return
    if not ecosystem or not (reads_data or (run.tool in BY_TOOL and run.inner is None)):
        yield here, ANY
        return
    folders = [run.folder.path] if run.kinds == (CheckKind.LINT,) else needed_by(Project(ecosystem, run.folder))
    for folder in map(glob.escape, folders):
        data = (None if folder else data_folders(run.folder.tree, ecosystem)) if reads_data else []
        if data is None:
            yield folder, ANY
        else:
            yield from ((folder, name) for name in f"{ecosystem.sources} {ecosystem.settings}".split())
            yield from ((top, ANY) for top in data)


def _pattern(reach: Reach) -> str:
    folder, name = reach
    return name if not folder else f"{folder}/**" if name == ANY else f"{folder}/**/{name}"
