"""Which files a check applies to."""

import glob
from collections.abc import Iterable, Iterator
from dataclasses import replace

from foreman_daemon.core.checks import CheckKind
from foreman_daemon.core.paths import ancestry, matches_pattern
from foreman_daemon.core.script import is_below
from foreman_daemon.judge.readers.checks.commands import checks_of
from foreman_daemon.workspace.projects.ecosystems import BY_TOOL, READ_BY
from foreman_daemon.workspace.projects.layout import Subproject, data_folders, needed_by
from foreman_daemon.workspace.projects.runs import TracedCommand

ANY = "**"

Reach = tuple[str, str]  # A folder, and a pattern for names at any depth in it.


def read_by(run: TracedCommand) -> dict[str, tuple[str, ...]]:
    """By the folders and languages of its tools."""
    return _by_folder(reach for each in run.checking for reach in _narrowed(each))


def broad_paths_of(run: TracedCommand) -> tuple[str, ...]:
    """Patterns of .gitignore for a person to keep: whole projects and workspaces. With none, any file."""

    def widened(each: TracedCommand) -> Iterator[Reach]:
        is_inside = is_below(each.folder.path, run.folder.path)
        is_member = is_inside and each.ecosystem and Subproject(each.ecosystem, run.folder).is_workspace
        return _reaches(replace(each, folder=run.folder) if is_member else each, is_broad=True)

    found = _by_folder(reach for each in run.checking for reach in widened(each))
    patterns = tuple(_pattern(folder, name) for folder, names in found.items() for name in names)
    return () if ANY in patterns else patterns


def _by_folder(reaches: Iterable[Reach]) -> dict[str, tuple[str, ...]]:
    """Less what a whole folder covers."""
    found: dict[str, dict[str, None]] = {}
    for folder, name in reaches:
        found.setdefault(folder, {})[name] = None
    whole = {folder for folder, names in found.items() if ANY in names}
    outer = (folder for folder in found if whole.isdisjoint({"", *ancestry(folder)} - {folder}))
    return {folder: (ANY,) if folder in whole else tuple(found[folder]) for folder in outer}


def _narrowed(run: TracedCommand) -> list[Reach]:
    """A linter that is given files or folders reads no other code."""
    reaches, tree = list(_reaches(run)), run.folder.tree
    is_whole = run.kinds != (CheckKind.LINT,) or run.inner is not None or "." in run.command.argv
    targets = [run.folder.to(each) for check in checks_of(run.command) for each in check.targets if not is_whole]
    folders = [path for path in targets if path and tree.has(path) and tree.names_in(path)]
    files = [path for path in targets if tree.has(path) and any(matches_pattern(path, name) for _, name in reaches)]
    if not targets or {*targets} - {*folders, *files}:  # One may be the value of an option.
        return reaches
    settings = run.ecosystem.settings.split() if run.ecosystem else ()
    inside = [(folder, name) for folder in folders for _, name in reaches]
    named = [("", f"/{glob.escape(path)}") for path in files]
    return [*(each for each in reaches if each[1] in settings), *inside, *named]


def _reaches(run: TracedCommand, is_broad: bool = False) -> Iterator[Reach]:
    """Tests and builds read data too. A linter reads its language, and only types depend on other packages."""
    ecosystem, here = run.ecosystem, run.folder.path
    reads_data = is_broad or CheckKind.TESTS in run.kinds or run.kinds == (CheckKind.BUILD,)
    if run.tool in READ_BY and not (is_broad and run.tool in BY_TOOL):
        yield from ((name[:-1], ANY) if name.endswith("/") else (here, name) for name in READ_BY[run.tool].split())
        return
    if not ecosystem or not (reads_data or (run.tool in BY_TOOL and run.inner is None)):
        yield here, ANY
        return
    folders = [run.folder.path] if run.kinds == (CheckKind.LINT,) else needed_by(Subproject(ecosystem, run.folder))
    for folder in folders:
        data = (None if folder else data_folders(run.folder.tree, ecosystem)) if reads_data else []
        if data is None:
            yield folder, ANY
        else:
            yield from ((folder, name) for name in f"{ecosystem.sources} {ecosystem.settings}".split())
            yield from ((top, ANY) for top in data)


def _pattern(folder: str, name: str) -> str:
    folder = glob.escape(folder)
    return name if not folder else f"{folder}/**" if name == ANY else f"{folder}/**/{name}"
