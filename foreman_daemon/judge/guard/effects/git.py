"""The ways in which git loses work."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from foreman_daemon.core.script import Command, Word
from foreman_daemon.core.stakes import Discard, Effect, MoveRef, PathSelection, Push, Remove, Shelve, Unstash
from foreman_daemon.judge.guard.effects.targets import selections
from foreman_daemon.judge.readers.calls import spelling
from foreman_daemon.judge.readers.git.calls import GitCall, read_git


def folder_of(git: GitCall) -> str:
    """Empty if it is not known, or not on this machine."""
    return "" if git.command.remote else git.command.cwd or ""


def work_of(git: GitCall, pathspecs: Sequence[Word] | None = None, **which: bool) -> Discard:
    """Without `pathspecs`, the whole tree."""
    targets: tuple[PathSelection, ...] = ()
    if pathspecs is not None:
        named = tuple(str(word) for word in pathspecs if word.known)
        listed = selections(git.command, (word for word in pathspecs if word.source))
        targets = (PathSelection("changed", folder_of(git), named),) * bool(named) + listed
        targets = targets or (PathSelection("path", ""),)
    return replace(Discard(*_origin(git), targets), **which)  # type: ignore[arg-type]


def shelved_as_patch(git: GitCall) -> Iterator[Shelve]:
    if folder_of(git):
        yield Shelve(*_origin(git), work_of(git, unstaged=True, staged="HEAD" in git.operands), "patch")


def _origin(git: GitCall) -> tuple[str, str]:
    return spelling(git.command), folder_of(git)


def _hard_reset(git: GitCall) -> Discard:
    return work_of(git, unstaged=True, staged=True, submodules=git.options.has("--recurse-submodules"))


def _move(git: GitCall, ref: str, to: str = "") -> MoveRef:
    return MoveRef(*_origin(git), ref, to)


def git_effects(git: GitCall) -> Iterator[Effect]:
    options, operands, forced = git.options, git.operands, git.forced
    if git.rehearses or not folder_of(git):
        return
    match git.verb, operands:
        case "reset", _ if git.resets_hard:
            yield _hard_reset(git)
            yield from (_move(git, "HEAD", word) for word in operands[:1] if word.known and word != "HEAD")
        case "checkout" | "switch", _:
            yield from _checkout(git)
        case "restore", [_, *_] if options.has("-W --worktree") or not options.has("-S --staged"):
            if not options.has("-p --patch --ours --theirs"):
                yield work_of(git, operands, unstaged=True, staged=options.has("-S --staged"))
        case "clean", _ if not options.has("-i --interactive"):
            yield _clean(git)
        case "rm", [_, *_] if forced and not options.has("--cached"):
            yield work_of(git, operands, unstaged=True, staged=True)
        case "read-tree", _ if options.has("--reset") and options.has("-u"):
            yield _hard_reset(git)
        case "checkout-index", _ if forced and not options.has("--prefix"):
            yield work_of(git, None if options.has("-a --all") else operands, unstaged=True)
        case "stash", _:
            yield from _stash(git)
        case "add" | "commit", _:
            yield Shelve(*_origin(git), taken_by(git), "index" if git.verb == "add" else "commit")
        case "branch", [_, *_] if not options.has("-r --remotes"):
            yield from _branch(git)
        case "update-ref", [ref, *rest] if ref.known:
            stash = ref.endswith("stash") and options.has("-d")
            yield Unstash(*_origin(git), None) if stash else _move(git, ref, "" if not rest else rest[0])
        case "reflog", ["expire", *_] if {"now", "all"} & {*options.values("--expire --expire-unreachable")}:
            yield _move(git, "")
            if options.has("--expire") and options.has("--all"):
                yield Unstash(*_origin(git), None)
        case "worktree", ["remove", tree] if forced and (path := git.command.path(tree)):
            yield Remove(spelling(git.command), (PathSelection("path", path),))
        case "submodule", ["deinit" | "update", *_] if forced:
            yield work_of(git, submodules=True)
        case "submodule", ["foreach", *_] if re.search(
            r"reset --hard|(checkout|restore) (-- )?\.", spelling(git.command)
        ):
            yield work_of(git, submodules=True)
        case "apply", [] if git.reverses_patch and (feed := git.command.feed) and feed.argv == ("git", "diff"):
            yield work_of(git, unstaged=True)
        case "filter-repo", _ if forced:
            yield _hard_reset(git)
        case "push", _:
            yield from _push(git)


def _checkout(git: GitCall) -> Iterator[Effect]:
    options, operands = git.options, git.operands
    if branch := options.value("-B -C --force-create"):
        yield _move(git, branch, operands[0] if operands else "HEAD")
    if options.has("-p --patch --ours --theirs"):
        return
    commit, paths = git.restored
    names_a_branch = options.dashes is None and len(operands) == 1 and "." not in operands[0]
    if options.has("-f --force --discard-changes") and (not paths or names_a_branch):
        yield _hard_reset(git)
    elif paths:
        yield work_of(git, paths, unstaged=True, staged=commit is not None)


def _clean(git: GitCall) -> Discard:
    options = git.options
    forces = sum(word.count("f") for word in git.command.argv if re.fullmatch("-[a-zA-Z]+|--force", word))
    work = work_of(
        git,
        git.operands or [Word(".")],
        untracked=not options.has("-X"),
        ignored=options.has("-x -X"),
        folders=options.has("-d") or bool(git.operands),
        repositories=forces > 1,
    )
    return replace(work, spares=tuple(options.values("-e --exclude")))


def taken_by(git: GitCall) -> Discard:
    """The changes that an add or a commit takes."""
    options, paths = git.options, git.operands or None
    if git.verb == "commit":
        return work_of(git, paths, unstaged=bool(paths) or options.has("-a --all"), staged=True)
    return work_of(git, paths, unstaged=True, untracked=not options.has("-u --update"))


def _stash(git: GitCall) -> Iterator[Effect]:
    options = git.options
    verb, rest = git.stash
    if verb == "push":
        everything = options.has("-a --all")
        untracked = everything or options.has("-u --include-untracked")
        work = work_of(git, rest or None, unstaged=True, staged=True, untracked=untracked, ignored=everything)
        yield Shelve(*_origin(git), work, "stash")
    elif verb == "clear":
        yield Unstash(*_origin(git), None)
    elif verb in ("drop", "pop", "apply") and all(word.known for word in rest):
        number = re.search(r"\d{1,6}", rest[0]) if rest else None
        yield Unstash(*_origin(git), int(number[0]) if number else 0, applies=verb != "drop")


def _branch(git: GitCall) -> Iterator[Effect]:
    options, names = git.options, git.operands
    if options.has("-D") or (options.has("-d --delete") and options.has("-f --force")):
        for name in names:
            if name.known:
                yield _move(git, name)
            elif name.source and _lists_every_branch(name.source):
                yield _move(git, "*")
    elif options.has("-M -C") and all(name.known for name in names):
        yield _move(git, names[-1], names[0] if len(names) > 1 else "HEAD")
    elif options.has("-f --force") and all(name.known for name in names):
        yield _move(git, names[0], names[1] if len(names) > 1 else "HEAD")


def _lists_every_branch(source: Command) -> bool:
    """`git branch | grep -v main`, and not `git branch --merged` or a search for some."""
    while source.feed and source.program == "grep" and any(re.match("-[a-zA-Z]*v", word) for word in source.argv):
        source = source.feed
    git = read_git(source)
    return git is not None and git.verb == "branch" and not git.options.has("--merged")


def _push(git: GitCall) -> Iterator[Effect]:
    options, remote = git.options, git.operands[0] if git.operands else ""
    lease = options.has("--force-with-lease") and not git.forced
    if options.has("--mirror --prune") or ((lease or git.forced) and options.has("--all --branches")):
        yield Push(*_origin(git), remote, "*")
        return
    for branch, source, forced in git.refspecs:
        if (forced or not source) and not branch.startswith("refs/"):
            yield Push(*_origin(git), remote, branch, source, lease)
