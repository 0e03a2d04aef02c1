"""What a branch is compared with, and whose settings judge it. Each refusal says what to do."""

from collections.abc import Mapping
from dataclasses import dataclass

from foreman_daemon.config.repository import FILE_LIMIT, RepositoryFile, read_repository_file
from foreman_daemon.config.source import Config, repository_file
from foreman_daemon.core.case import Place
from foreman_daemon.core.changes import Changes
from foreman_daemon.core.errors import Invalid, NotFound
from foreman_daemon.core.settings import REPOSITORY_FILE, Settings
from foreman_daemon.core.text import listing
from foreman_daemon.judge.readers.paths import is_versioned
from foreman_daemon.workspace.git import Git
from foreman_daemon.workspace.versions import version_of_commit

USUAL_BASES = ("origin/HEAD", "origin/main", "origin/master", "main", "master")


@dataclass(frozen=True, slots=True)
class BaseBranch:
    name: str
    tip: str
    fork: str  # The commit at which HEAD left it.


def find_base(root: str, named: str | None, variables: Mapping[str, str]) -> BaseBranch:
    git = Git(root)
    if git.text("rev-parse", "--is-shallow-repository") == "true":
        raise Invalid("this clone is shallow: run `git fetch --unshallow`, or check out with `fetch-depth: 0`")
    named = named or (variables.get("GITHUB_BASE_REF") and f"origin/{variables['GITHUB_BASE_REF']}")
    for name in [named] if named else USUAL_BASES:
        if tip := git.text("rev-parse", "-q", "--verify", "--end-of-options", f"{name}^{{commit}}", ok=(0, 1)):
            if fork := git.text("merge-base", tip, "HEAD", ok=(0, 1)):
                return BaseBranch(name, tip, fork)
            raise Invalid(f"HEAD shares no history with {name}: name another base with --base")
    missing = f"there is no commit {named}" if named else "there is no main or master branch"
    raise NotFound(f"{missing}: fetch it, or name another base with --base, such as origin/main")


def refuse_stale_submodules(changes: Changes) -> None:
    """The checks would run on the old code, and pass."""
    for change in changes.files:
        if (move := change.submodule) and move.new and move.checked_out not in ("", move.new):
            raise Invalid(f"the branch moves {change.path}, which is still as it was: run `git submodule update`")


def refuse_other_code(named: str, changes: Changes) -> None:
    """The checks run on the working tree, and would vouch for a commit that they did not meet."""
    if not (commit := Git(changes.root).commit(named)):
        raise NotFound(f"there is no commit {named!r}")
    if commit != changes.head:
        raise Invalid(f"{named} is not what is checked out: check it out, and try again")
    version = changes.trees[0].version
    if version.id != version_of_commit(changes.root, commit).id:
        files = listing([path for path in version.files if is_versioned(path)]) or "some files"
        raise Invalid(f"the working tree differs from the commit in {files}: commit that, or run `git stash -u`")


def settings_for(place: Place, base: BaseBranch, trust: bool, own: Config) -> tuple[Settings, str]:
    """The settings, and a note if the branch's file is not the one that counts."""
    assert place.root
    if own.problems:
        raise Invalid(own.problems[0])
    here, there = repository_file(place.data_dir, place.root), _file_in(base.tip, place.root)
    file = there if trust else here
    if trust and there is None:
        raise NotFound(f"{base.name} has no {REPOSITORY_FILE} for --trust to take: commit one there (`foremand init`)")
    if file and file.mistakes:
        raise Invalid(f"{f'{base.name}:{REPOSITORY_FILE}' if trust else file.path}: {'. '.join(file.mistakes)}")
    if file and file.settings.evidence.commands and not file.trusted:
        raise Invalid(f"{file.path} has commands and is not trusted: run `foremand trust`, or in CI pass --trust")
    if there and there.settings.evidence.commands and not (file and file.settings.evidence.commands):
        raise Invalid(f"{REPOSITORY_FILE} has commands in {base.name} and none here: pass --trust to run those")
    differs = file is there and there and (here is None or here.settings != there.settings)
    note = f"{REPOSITORY_FILE} differs from that of {base.name}, which is the one that counts." if differs else ""
    settings = file.over(own.settings) if file else own.settings
    return settings.model_copy(update={"mode": "enforce"}), note


def _file_in(commit: str, root: str) -> RepositoryFile | None:
    git = Git(root)
    if not (name := git.text("rev-parse", "-q", "--verify", f"{commit}:{REPOSITORY_FILE}", ok=(0, 1))):
        return None
    if (content := git.blobs([name], FILE_LIMIT, FILE_LIMIT).get(name)) is None:
        raise Invalid(f"the base's {REPOSITORY_FILE} is missing from this clone, or is over {FILE_LIMIT >> 10} KiB")
    return RepositoryFile(root, content, *read_repository_file(content), trusted=True)
