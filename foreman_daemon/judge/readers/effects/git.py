"""The ways in which git loses work."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from foreman_daemon.core.script import Command, Word
from foreman_daemon.core.stakes import Discard, Effect, MoveRef, PathSelection, Push, Remove, Shelve, Unstash
from foreman_daemon.judge.readers.effects.targets import selections, spelling
from foreman_daemon.judge.readers.shell.options import Options, git_call, read_options

_VALUED = {
    "checkout": "-b -B --orphan",
    "switch": "-c -C --create --force-create",
    "restore": "-s --source",
    "clean": "-e --exclude",
    "commit": "-m --message -F --file -C -c --author --date",
    "stash": "-m --message",
    "push": "-o --push-option --repo",
    "update-ref": "-m",
}
_REVISION = r"(HEAD|@|ORIG_HEAD|FETCH_HEAD|main|master|[0-9a-f]{7,40}|(origin|upstream)/.+|stash)([~^@].*)?"


class GitCommand:
    def __init__(self, command: Command) -> None:
        own, self.verb, rest = git_call(command.argv)
        for folder in (*own.values("-C"), *own.values("--work-tree")):
            command = replace(command, cwd=command.path(folder), cwd_if_missing=None)
        self.command, self.spelled = command, spelling(command)
        self.cwd = "" if command.remote else command.cwd or ""
        self.options: Options = read_options(rest, _VALUED.get(self.verb, ""))
        self.operands = self.options.operands

    def work(self, pathspecs: Sequence[Word] | None = None, **which: bool) -> Discard:
        """Without `pathspecs`, the whole tree."""
        targets: tuple[PathSelection, ...] = ()
        if pathspecs is not None:
            named = tuple(str(word) for word in pathspecs if word.known)
            listed = selections(self.command, (word for word in pathspecs if word.source))
            targets = (PathSelection("changed", self.cwd, named),) * bool(named) + listed or (
                PathSelection("path", ""),
            )
        return replace(Discard(self.spelled, self.cwd, targets), **which)  # type: ignore[arg-type]

    def hard_reset(self) -> Discard:
        return self.work(unstaged=True, staged=True, submodules=self.options.has("--recurse-submodules"))

    def move(self, ref: str, to: str = "") -> MoveRef:
        return MoveRef(self.spelled, self.cwd, ref, to)


def git_effects(git: GitCommand) -> Iterator[Effect]:
    options, operands = git.options, git.operands
    if not git.cwd or options.has("--help -h --dry-run"):
        return
    forced = options.has("-f --force")
    match git.verb, operands:
        case "reset", _ if options.has("--hard"):
            yield git.hard_reset()
            yield from (git.move("HEAD", word) for word in operands[:1] if word.known and word != "HEAD")
        case "checkout" | "switch", _:
            yield from _checkout(git)
        case "restore", [_, *_] if options.has("-W --worktree") or not options.has("-S --staged"):
            if not options.has("-p --patch --ours --theirs"):
                yield git.work(operands, unstaged=True, staged=options.has("-S --staged"))
        case "clean", _ if not options.has("-n -i --interactive"):
            yield _clean(git)
        case "rm", [_, *_] if forced and not options.has("--cached -n"):
            yield git.work(operands, unstaged=True, staged=True)
        case "read-tree", _ if options.has("--reset") and options.has("-u"):
            yield git.hard_reset()
        case "checkout-index", _ if forced and not options.has("--prefix"):
            yield git.work(None if options.has("-a --all") else operands, unstaged=True)
        case "stash", _:
            yield from _stash(git)
        case "add" | "commit", _:
            yield _shelved(git)
        case "branch", [_, *_] if not options.has("-r --remotes"):
            yield from _branch(git)
        case "update-ref", [ref, *rest] if ref.known:
            stash = ref.endswith("stash") and options.has("-d")
            yield Unstash(git.spelled, git.cwd, None) if stash else git.move(ref, "" if not rest else rest[0])
        case "reflog", ["expire", *_] if {"now", "all"} & {*options.values("--expire --expire-unreachable")}:
            yield git.move("")
            if options.has("--expire") and options.has("--all"):
                yield Unstash(git.spelled, git.cwd, None)
        case "worktree", ["remove", tree] if forced and (path := git.command.path(tree)):
            yield Remove(git.spelled, (PathSelection("path", path),))
        case "submodule", ["deinit" | "update", *_] if forced:
            yield git.work(submodules=True)
        case "submodule", ["foreach", *_] if re.search(r"reset --hard|(checkout|restore) (-- )?\.", git.spelled):
            yield git.work(submodules=True)
        case "apply", [] if options.has("-R --reverse") and (feed := git.command.feed) and feed.argv == ("git", "diff"):
            yield git.work(unstaged=True)
        case "filter-repo", _ if forced:
            yield git.hard_reset()
        case "push", _ if not options.has("-n"):
            yield from _push(git)


def _checkout(git: GitCommand) -> Iterator[Effect]:
    options, operands = git.options, git.operands
    if branch := options.value("-B -C --force-create"):
        yield git.move(branch, operands[0] if operands else "HEAD")
    if options.has("-p --patch --ours --theirs"):
        return
    from_commit = bool(options.dashes) or (
        options.dashes is None and bool(operands) and re.fullmatch(_REVISION, operands[0]) is not None
    )
    paths = operands[from_commit:] if git.verb == "checkout" and not options.has("-b -B --orphan") else []
    names_a_branch = options.dashes is None and len(operands) == 1 and "." not in operands[0]
    if options.has("-f --force --discard-changes") and (not paths or names_a_branch):
        yield git.hard_reset()
    elif paths:
        yield git.work(paths, unstaged=True, staged=from_commit)


def _clean(git: GitCommand) -> Discard:
    options = git.options
    forces = sum(word.count("f") for word in git.command.argv if re.fullmatch("-[a-zA-Z]+|--force", word))
    work = git.work(
        git.operands or [Word(".")],
        untracked=not options.has("-X"),
        ignored=options.has("-x -X"),
        folders=options.has("-d") or bool(git.operands),
        repositories=forces > 1,
    )
    return replace(work, spares=tuple(options.values("-e --exclude")))


def _shelved(git: GitCommand) -> Shelve:
    options, paths = git.options, git.operands or None
    if git.verb == "add":
        work = git.work(paths, unstaged=True, untracked=not options.has("-u --update"))
    else:
        work = git.work(paths, unstaged=bool(paths) or options.has("-a --all"), staged=True)
    return Shelve(git.spelled, git.cwd, work, "index" if git.verb == "add" else "commit")


def _stash(git: GitCommand) -> Iterator[Effect]:
    options = git.options
    verb, *rest = git.operands if git.operands and options.dashes != 0 else [Word("push"), *git.operands]
    if verb in ("push", "save"):
        everything = options.has("-a --all")
        untracked = everything or options.has("-u --include-untracked")
        paths = rest if verb == "push" and rest else None
        work = git.work(paths, unstaged=True, staged=True, untracked=untracked, ignored=everything)
        yield Shelve(git.spelled, git.cwd, work, "stash")
    elif verb == "clear":
        yield Unstash(git.spelled, git.cwd, None)
    elif verb in ("drop", "pop", "apply") and all(word.known for word in rest):
        number = re.search(r"\d{1,6}", rest[0]) if rest else None
        yield Unstash(git.spelled, git.cwd, int(number[0]) if number else 0, applies=verb != "drop")


def _branch(git: GitCommand) -> Iterator[Effect]:
    options, names = git.options, git.operands
    if options.has("-D") or (options.has("-d --delete") and options.has("-f --force")):
        for name in names:
            if name.known:
                yield git.move(name)
            elif name.source and _lists_every_branch(name.source):
                yield git.move("*")
    elif options.has("-M -C") and all(name.known for name in names):
        yield git.move(names[-1], names[0] if len(names) > 1 else "HEAD")
    elif options.has("-f --force") and all(name.known for name in names):
        yield git.move(names[0], names[1] if len(names) > 1 else "HEAD")


def _lists_every_branch(source: Command) -> bool:
    """`git branch | grep -v main`, and not `git branch --merged` or a search for some."""
    while source.feed and source.program == "grep" and any(re.match("-[a-zA-Z]*v", word) for word in source.argv):
        source = source.feed
    return source.argv[:2] == ("git", "branch") and not any(word.startswith("--merged") for word in source.argv)


def _push(git: GitCommand) -> Iterator[Effect]:
    options = git.options
    remote, *refspecs = git.operands or [Word()]
    lease = options.has("--force-with-lease") and not options.has("-f --force")
    forced = lease or options.has("-f --force")
    if options.has("--mirror --prune") or (forced and options.has("--all --branches")):
        yield Push(git.spelled, git.cwd, remote, "*")
        return
    for refspec in refspecs or [Word("HEAD")] * (not options.has("--tags")):
        source, colon, branch = refspec.removeprefix("+").partition(":")
        branch = (branch if colon else source).removeprefix("refs/heads/")
        if options.has("-d --delete"):
            source = ""
        if not refspec.known:
            if not re.search(r"--show-current|--abbrev-ref HEAD|symbolic-ref", refspec):
                continue
            branch, source = "HEAD", source and "HEAD"
        if (forced or refspec.startswith("+") or not source) and not branch.startswith("refs/"):
            yield Push(git.spelled, git.cwd, remote, "" if branch in ("HEAD", "@") else branch, source, lease)
