"""What a git command says: the one place that knows how git's verbs and options are spelled."""

import re
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from foreman_daemon.core.script import Command, Redirect, Word
from foreman_daemon.judge.readers.shell.options import Options, names, read_options

_OWN_VALUED = "-C -c --git-dir --work-tree --namespace --config-env"
_VALUED = {
    "checkout": "-b -B --orphan",
    "switch": "-c -C --create --force-create",
    "restore": "-s --source",
    "clean": "-e --exclude",
    "commit": "-m --message -F --file -C -c --author --date --fixup --squash --trailer -t --template",
    "merge": "-m -F -s --strategy -X --strategy-option",
    "stash": "-m --message",
    "push": "-o --push-option --repo",
    "diff": "--output",
    "tag": "-m --message -F --file -u",
    "update-ref": "-m",
    "config": "-f --file",
}
_READERS = names(
    "blame cat-file check-ignore cherry count-objects describe diff diff-tree for-each-ref grep help log ls-files "
    "ls-remote ls-tree merge-base name-rev rev-list rev-parse shortlog show show-ref status version"
)
_LISTINGS = (
    r"(branch|tag|remote|reflog)( (-[avrl]+|--(list|all|show-current|verbose)))*|(stash|worktree) list.*|"
    r"(stash|remote|reflog) show.*|config (--get\S*|--list|-l)( .*)?|remote get-url.*|submodule status.*"
)
_REVISION = r"(HEAD|@|ORIG_HEAD|FETCH_HEAD|main|master|[0-9a-f]{7,40}|(origin|upstream)/.+|stash)([~^@].*)?"
_CURRENT_BRANCH = r"--show-current|--abbrev-ref HEAD|symbolic-ref"
_PUSH_LINE = r"(?m)^ ?([!*+ -]) (?:\[[\w ]+\]|\w+\.{2,3}\w+) +\S+ -> (\S+)(.*)"


class Refspec(NamedTuple):
    branch: str  # On the remote. Empty for the current one.
    source: str  # Empty to delete.
    forced: bool


class PushedRef(NamedTuple):
    """A line of what `git push` printed."""

    branch: str
    outcome: Literal["created", "updated", "behind", "unseen", "refused"]  # `unseen`: behind commits we never had.


@dataclass(frozen=True, slots=True)
class GitCall:
    command: Command  # In the folder that `-C` or `--work-tree` names.
    verb: str
    arguments: tuple[Word, ...]  # After the verb.
    options: Options  # The same, split.
    settings: tuple[Word, ...] = ()  # Each `-c name=value` before the verb.

    @property
    def operands(self) -> list[Word]:
        return self.options.operands

    @property
    def only_reads(self) -> bool:
        if self.verb in _READERS:
            return not any(word.startswith("--output") for word in self.arguments)
        return bool(re.fullmatch(_LISTINGS, " ".join([self.verb, *self.arguments])))

    @property
    def rehearses(self) -> bool:
        """It only says what it would do."""
        return self.options.has("--help -h --dry-run") or (
            self.verb in ("add", "clean", "mv", "push", "rm") and self.options.has("-n")
        )

    @property
    def forced(self) -> bool:
        return self.options.has("-f --force")

    @property
    def commits(self) -> bool:
        """It makes or amends a commit of the agent's own. A merge or a rebase is not that."""
        picks = self.verb in ("revert", "cherry-pick") and not self.options.has("-n --no-commit --abort --quit")
        return (self.verb == "commit" or picks) and not self.rehearses

    @property
    def amends(self) -> bool:
        return self.options.has("--amend")

    @property
    def pushes(self) -> bool:
        return self.verb == "push" and not self.rehearses

    @property
    def resets_hard(self) -> bool:
        return self.verb == "reset" and self.options.has("--hard")

    @property
    def unstages_all(self) -> bool:
        if self.verb == "reset" and not self.options.has("--soft --hard --keep --merge"):
            return set(self.operands) <= {"HEAD", "."}
        return self.verb == "restore" and self.options.has("-S --staged") and self.operands == ["."]

    @property
    def reverses_patch(self) -> bool:
        return self.verb == "apply" and self.options.has("-R --reverse")

    @property
    def brings_changes(self) -> bool:
        """From a patch or from other commits, into the tree."""
        return self.verb in ("apply", "am", "cherry-pick", "merge", "revert") and not self.options.has("--check --stat")

    @property
    def moves_head(self) -> bool:
        """To commits that the agent may not have made."""
        checks_out = self.verb == "checkout" and self.options.dashes is None
        return checks_out or self.verb in ("reset", "switch", "pull", "merge", "rebase")

    @property
    def new_branch(self) -> Word | None:
        """The branch that a checkout or a switch creates, or points anew."""
        switches = self.verb in ("checkout", "switch")
        return self.options.value("-b -B -c -C --create --force-create --orphan") if switches else None

    @property
    def new_tag(self) -> Word | None:
        makes = self.verb == "tag" and not self.options.has("-d --delete -l --list -v --verify --contains --points-at")
        return self.operands[0] if makes and self.operands else None

    @property
    def patch_file(self) -> str | None:
        """Where a `git diff` writes the uncommitted changes, in a form that can be applied."""
        options = {word.partition("=")[0] for word in self.arguments if word.startswith("-")}
        bases = [word for word in self.operands if re.fullmatch(r"HEAD|origin/[\w/-]+", word)]
        files = [word for word in self.operands if word not in bases]
        is_plain = options <= {"--binary", "--no-color", "--no-ext-diff", "-p", "--patch", "--output", "--"}
        are_files = "--" in options or all(re.search(r"\w\.[a-z]\w*$|/$", word) for word in files)
        if self.verb != "diff" or not (is_plain and are_files) or len(bases) > 1:
            return None
        return self.command.path(self.options.value("--output") or self.output_file)

    @property
    def output_file(self) -> str:
        return next((each.target for each in reversed(self.command.redirects) if each.takes_output), "")

    @property
    def restored(self) -> tuple[Word | None, list[Word]]:
        """For a checkout or a restore: the commit that it names, and the paths."""
        operands, dashes = self.operands, self.options.dashes
        if self.verb == "restore":
            return self.options.value("-s --source"), operands
        named = bool(dashes) or (dashes is None and bool(operands) and bool(re.fullmatch(_REVISION, operands[0])))
        paths = operands[named:] if self.verb == "checkout" and self.new_branch is None else []
        return operands[0] if named else None, paths

    @property
    def stash(self) -> tuple[str, list[Word]]:
        """What `git stash` is told to do, with `save` as `push`, and on what. Empty for another verb."""
        if self.verb != "stash":
            return "", []
        action, *rest = self.operands if self.operands and self.options.dashes != 0 else [Word("push"), *self.operands]
        return ("push", []) if action == "save" else (action, rest)

    @property
    def refspecs(self) -> list[Refspec]:
        """Of a push, those that can be told."""
        forced, found = self.forced or self.options.has("--force-with-lease"), []
        for word in self.operands[1:] or [Word("HEAD")] * (not self.options.has("--tags")):
            source, colon, branch = word.removeprefix("+").partition(":")
            branch = (branch if colon else source).removeprefix("refs/heads/")
            source = "" if self.options.has("-d --delete") else source
            if word.known or re.search(_CURRENT_BRANCH, word):
                branch, source = (branch, source) if word.known else ("HEAD", source and "HEAD")
                found.append(Refspec("" if branch in ("HEAD", "@") else branch, source, forced or word[:1] == "+"))
        return found


def read_git(command: Command) -> GitCall | None:
    """None for any other program."""
    if command.program != "git":
        return None
    own = read_options(command.argv[1:], _OWN_VALUED, in_front=True)
    for folder in (*own.values("-C"), *own.values("--work-tree")):
        command = replace(command, cwd=command.path(folder), cwd_if_missing=None)
    verb, *rest = own.operands or [Word()]
    return GitCall(command, verb, tuple(rest), read_options(rest, _VALUED.get(verb, "")), tuple(own.values("-c")))


def teed_diff(command: Command) -> GitCall | None:
    """The `tee` of `git diff | tee a.patch`, as `git diff > a.patch`."""
    git = read_git(command.feed) if command.program == "tee" and command.feed else None
    files = read_options(command.argv[1:]).operands if git and git.verb == "diff" and not git.output_file else []
    path = command.path(files[0]) if files else None
    if not (git and path) or path.startswith("/dev/"):
        return None
    return replace(git, command=replace(git.command, redirects=(Redirect(Word(path)),)))


def steps_back(revision: str) -> int:
    """2 for `HEAD~2` or `HEAD^^`. 0 for anything else."""
    found = re.fullmatch(r"(?:HEAD|@)(?:~(\d{1,4})|([~^]+))", revision)
    return int(found[1] or len(found[2])) if found else 0


def pushed_refs(output: str) -> list[PushedRef]:
    found = []
    for flag, branch, why in re.findall(_PUSH_LINE, output):
        if flag != "!":
            found.append(PushedRef(branch, "created" if flag == "*" else "updated"))
        elif "non-fast-forward" in why:
            found.append(PushedRef(branch, "behind"))
        else:
            found.append(PushedRef(branch, "unseen" if re.search("fetch first|stale info", why) else "refused"))
    return found


def committed_nothing(output: str) -> bool:
    return bool(re.search("nothing (added )?to commit|no changes added to commit", output))


def stashed_nothing(output: str) -> bool:
    return "No local changes to save" in output
