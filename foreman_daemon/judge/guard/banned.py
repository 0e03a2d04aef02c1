"""Whether a ban covers a path or a command."""

import posixpath
import re
from collections.abc import Iterator, Sequence

from foreman_daemon.core.bans import PROMPT_SOURCE, Ban, BanKind, ForgeAct
from foreman_daemon.core.case import Place, View
from foreman_daemon.core.instructions import PlacedBan
from foreman_daemon.core.paths import matches_absolute, matches_pattern
from foreman_daemon.core.script import Command, within
from foreman_daemon.core.settings import CommandRule
from foreman_daemon.judge.readers import paths
from foreman_daemon.judge.readers.checks.invocation import program_of, selection_of
from foreman_daemon.judge.readers.disposable import is_leftover
from foreman_daemon.judge.readers.git.calls import GitCall, read_git
from foreman_daemon.judge.readers.git.forge import acts_of
from foreman_daemon.judge.readers.shell.flags import is_short_for
from foreman_daemon.judge.readers.shell.options import names
from foreman_daemon.judge.readers.shell.programs import only_reads

# "Never run pytest" is most often followed by "use `uv run pytest`", so what these start is not the bare command.
_LAUNCHERS = names("uv uvx poetry pipenv pdm hatch pixi conda npx bunx pnpm yarn npm bundle docker podman nix mise")
_EDITORS = names("sed perl awk gawk ed ex vi vim patch cp mv rm tee dd install rsync tar unzip truncate sd eval")
_OF_A_TOOL = r"gen|build|compil|proto|migrat|schema|sync|updat|format|fmt|lint|bump|version|release|manage|lock|setup"
_ALSO_LIST = names("stash branch tag remote worktree config submodule")
_REHEARSALS = names("--help --version --dry-run --dryrun --just-print --abort")
_LOOK_UPS = names("view info show ls list why outdated search help freeze")
_SHELLS = names("bash sh zsh")
_SAME_FLAG = {"--force": "-f", "--all": "-a", "--recursive": "-r", "-R": "-r"}


def bans_on_path(view: View, path: str) -> list[Ban]:
    return [
        placed.ban
        for project in view.projects_at(path)
        for placed in project.bans
        if _covers(placed, path, project.root, view.place) and _is_in_scope(view, placed.ban, project.root, [path])
    ]


def scopes_of(ban: Ban, top: str, path: str) -> list[str]:
    """The patterns of its scope that match the file."""
    return [each for each in ban.scope if within(path, top) and matches_pattern(path[len(top) :], each)]


def _is_in_scope(view: View, ban: Ban, top: str, reached: Sequence[str]) -> bool:
    """The job has changed one of the files that the ban's own file is about, or the call is about one."""
    is_entered = not ban.scope or any(each in view.session.instructions.entered for each in ban.scope)
    return is_entered or any(scopes_of(ban, top, path) for path in reached)


def _runs_in_scope(view: View, ban: Ban, top: str, command: Command) -> bool:
    """As `npm` in `web/` does, under `web/**/*.ts`."""
    cwd = folder_of(command) or top
    folders = (each.partition("*")[0].rpartition("/")[0] for each in ban.scope)
    is_inside = any(folder and within(cwd, f"{top}/{folder}") for folder in folders)
    return is_inside or _is_in_scope(view, ban, top, list(filter(None, map(command.path, command.argv[:20]))))


def bans_on_acts(view: View, acts: Sequence[ForgeAct]) -> list[Ban]:
    """For a tool that runs in no folder."""
    bans = (ban for ban, folder in view.session.instructions.bans if ban.kind is BanKind.FORGE and not folder)
    return [ban for ban in bans if {*acts} & {*ban.targets} and _is_in_scope(view, ban, "", ())]


def all_bans(view: View) -> list[Ban]:
    """Of the job, and of each other project that the event reaches."""
    return [ban for bans in (view.session.instructions.bans, *(each.bans for each in view.projects)) for ban, _ in bans]


def has_bans_on_paths(view: View) -> bool:
    return any(ban.kind in (BanKind.PATH, BanKind.EDITS) for ban in all_bans(view))


def _covers(placed: PlacedBan, path: str, top: str, place: Place) -> bool:
    ban = placed.ban
    if ban.kind not in (BanKind.PATH, BanKind.EDITS) or _matches(ban.exceptions, placed, path, top, place):
        return False
    if ban.kind is BanKind.PATH:
        return _matches(ban.targets, placed, path, top, place)
    inside = within(path, posixpath.join(top, placed.folder).rstrip("/"))
    return inside and not is_leftover(posixpath.relpath(path, top))


def _matches(patterns: Sequence[str], placed: PlacedBan, path: str, top: str, place: Place) -> bool:
    """A subfolder's file may name a path from its own folder or from the top. A prompt may name just its end."""
    folder = posixpath.join(top, placed.folder).rstrip("/")
    starts = {folder, top} if within(path, folder) and path != folder else set()
    for pattern in patterns:
        if matches_absolute(path, pattern, place):
            return True
        loose = f"**/{pattern}" if placed.ban.source == PROMPT_SOURCE and pattern[0] != "/" else pattern
        if any(matches_pattern(path[len(start) :], loose) for start in starts):
            return True
    return False


def folder_of(command: Command) -> str | None:
    """The folder that it works in, which git's `-C` may name."""
    return git.command.cwd if (git := read_git(command)) else command.cwd


def command_rules_at(view: View, command: Command) -> list[CommandRule]:
    """The user's own rules that hold where the command runs."""
    projects = view.projects_at(folder_of(command))
    return list({rule.id: rule for each in projects for rule in each.settings.guard.commands}.values())


def forbids_command(ban: Ban, command: Command) -> bool:
    """Wherever it is run, and on whichever branch."""
    return _forbids(ban, command, read_git(command))


def bans_on_command(view: View, command: Command, branch: str) -> Iterator[Ban]:
    """`branch` is the one that is checked out where it runs, or empty if that is unknown."""
    git, cwd = read_git(command), folder_of(command)
    onto = {each.branch or branch for each in git.refspecs} if git and git.pushes else {branch}
    for project in view.projects_at(cwd):
        for ban, folder in project.bans:
            is_here = cwd is None or within(cwd, posixpath.join(project.root, folder).rstrip("/"))
            # A subfolder's ban holds there alone, and one on git is not about a throwaway repository elsewhere.
            is_in_reach = is_here or not (folder or git)
            is_on_branch = not ban.branches or onto & set(ban.branches)
            is_broken = is_in_reach and is_on_branch and _forbids(ban, command, git)
            if is_broken and _runs_in_scope(view, ban, project.root, command):
                yield ban


def _forbids(ban: Ban, command: Command, git: GitCall | None) -> bool:
    if ban.kind is BanKind.FORGE:
        return any(act in ban.targets for act in acts_of(command))
    if ban.kind is BanKind.COMMAND:
        is_named = any(_is_spelled(each, command, git) for each in ban.targets)
        return is_named and not any(_is_spelled(each, command, git) for each in ban.exceptions)
    return git is not None and {BanKind.COMMIT: git.commits, BanKind.PUSH: git.pushes}.get(ban.kind, False)


def _is_spelled(target: str, command: Command, git: GitCall | None) -> bool:
    wanted = target.split()
    words = [word for word in wanted if not word.startswith("-")]
    if git:
        flags = _flags([*git.arguments, *["-f"] * any(each.forced for each in git.refspecs if git.pushes)])
        flags -= {"-f"} if git.options.has("--force-with-lease") and not git.forced else set()
        is_listing = git.only_reads and git.verb in _ALSO_LIST and len(words) < 3
        spellings = [] if git.rehearses or is_listing else [["git", git.verb, *git.operands]]
    else:
        typed = [*command.wrappers, command.program, *command.argv[1:]]
        flags, spellings = _flags(typed), list(_spellings(command, words))
    own = ["git", git.verb] if git else [command.program, *command.argv[1:3]]
    if (flags & _REHEARSALS) - _flags(wanted) or not all(_has(each, flags, own, words) for each in _flags(wanted)):
        return False
    words[:1] = map(posixpath.basename, words[:1])
    return any(spelling[: len(words)] == words for spelling in spellings) and not (only_reads(command) and not words)


def _has(flag: str, given: set[str], own: Sequence[str], banned: Sequence[str]) -> bool:
    """In a command that the ban names, the usual letter is the same flag. In any other, only where we know so."""
    is_same = bool(banned) and _SAME_FLAG.get(flag, flag) in {_SAME_FLAG.get(each, each) for each in given}
    return flag in given or is_same or is_short_for(flag, own, given)


def _spellings(command: Command, banned: Sequence[str]) -> Iterator[list[str]]:
    """The ways to read its words, less the options."""
    program, rest = command.program, list(command.argv[1:])
    if (program in ("make", *_SHELLS) and "-n" in rest) or (len(banned) == 1 and _LOOK_UPS.intersection(rest[:1])):
        return
    typed = [*command.wrappers, program, *rest]
    last = next((n for n, word in enumerate(command.wrappers) if word in _LAUNCHERS), len(command.wrappers))
    starts = list(range(last + 1))
    # `prisma migrate reset` is banned for what it does, whatever starts it.
    if len(banned) > 1 and not (command.remote or selection_of(command) or banned[0].startswith("python")):
        starts += [len(command.wrappers), *([len(command.wrappers) + 2] if rest[:1] == ["-m"] else [])]
    for start in starts:
        pairs = list(zip(["", *typed[start:]], typed[start:], strict=False))
        yield [word for _, word in pairs if word[:1] not in "-+" or word == "-"]
        yield [word for before, word in pairs if word[:1] not in "-+" and (before[:1] != "-" or "=" in before)]
    if program in _SHELLS and rest:
        yield [posixpath.basename(rest[0]), *rest[1:]]
    elif program == "make":
        yield from ([program, goal] for before, goal in zip(["", *rest], rest, strict=False) if before != "-C")


def _flags(words: Sequence[str]) -> set[str]:
    """With `-rf` as `-r` and `-f`."""
    found = (word.partition("=")[0] for word in words if word.startswith("-"))
    split = (
        each
        for word in found
        for each in ([f"-{c}" for c in word[1:]] if re.fullmatch(r"-[a-zA-Z]{2,4}", word) else [word])
    )
    return set(split)


def is_by_hand(view: View, command: Command) -> bool:
    """Whether what it changes is the agent's own editing, and not the work of a package manager or a generator."""
    if git := read_git(command):
        return git.verb == "apply"
    if (program := program_of(command)) is None:
        return command.program in _EDITORS and not only_reads(command)
    path = paths.shown(program.path, view.place) if program.path else ""
    if not path or path in view.session.ledger.written or paths.is_scratch(path):
        return bool(path or program.code)
    name = posixpath.basename(path)
    verb = command.argv[1:3] if "." not in name else ()  # `bin/rails db:migrate`, `php artisan migrate`.
    return not re.search(_OF_A_TOOL, " ".join([path, *verb]).lower()) and not any(
        name in ban.quote for ban, _ in view.session.instructions.bans
    )
