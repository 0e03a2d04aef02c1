"""Which files a check applies to, as patterns of .gitignore."""

import fnmatch
import glob
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from foreman_daemon.core.checks import CheckKind
from foreman_daemon.workspace.projects.ecosystems import BY_TOOL, READ_BY
from foreman_daemon.workspace.projects.layout import Project, data_folders, needed_by
from foreman_daemon.workspace.projects.runs import Run
from foreman_daemon.workspace.projects.tree import is_below

ANY = "**"

Reach = tuple[str, str]  # A folder, and a pattern for names at any depth in it. Both are globs.


def paths_of(run: Run, filters: Sequence[str]) -> tuple[str, ...]:
    """By the folders and languages of its tools, within the `filters` of its CI. With none, any file."""
    return _patterns((reach for each in run.checking() for reach in _reaches(each)), filters)


def broad_paths_of(run: Run, filters: Sequence[str]) -> tuple[str, ...]:
    """Fewer patterns, for a person to read and keep: whole projects, and all the members of a workspace."""

    def widened(each: Run) -> Iterator[Reach]:
        is_inside = is_below(each.folder.path, run.folder.path)
        is_member = is_inside and each.ecosystem and Project(each.ecosystem, run.folder).is_workspace
        return _reaches(replace(each, folder=run.folder) if is_member else each, is_broad=True)

    return _patterns((reach for each in run.checking() for reach in widened(each)), filters)


def _patterns(found: Iterable[Reach], filters: Sequence[str]) -> tuple[str, ...]:
    reaches = dict.fromkeys(found)
    whole = [folder for folder, name in reaches if name == ANY]
    needed = [
        (folder, name)
        for folder, name in reaches
        if not any(is_below(folder, other) and (other, ANY) != (folder, name) for other in whole)
    ]
    if not filters:
        return () if "" in whole else tuple(map(_pattern, needed))
    return tuple(
        dict.fromkeys(both for each in filters for reach in needed if (both := _within(each, reach))) or filters
    )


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


def _within(wanted: str, reach: Reach) -> str:
    """A pattern for the files that fit both, or a few more. Empty if there are none."""
    folder, name = reach
    start, _, last = wanted.lstrip("/").removesuffix("/*" if wanted.endswith("**/*") else "").rpartition("/")
    fixed = start.partition("*")[0].rpartition("/")[0] if "*" in start else start
    if last != ANY and name != ANY and not (fnmatch.fnmatchcase(last, name) or fnmatch.fnmatchcase(name, last)):
        return ""
    if is_below(fixed, folder):
        return _pattern((start, name)) if last == ANY else wanted
    is_around = is_below(folder, fixed) and (last == ANY or "*" in start)
    return _pattern((folder, last if name == ANY else name)) if is_around else ""
