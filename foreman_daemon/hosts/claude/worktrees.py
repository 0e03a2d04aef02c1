"""Claude Code's `ExitWorktree`, as the git commands that do the same."""

import os
import shlex

from foreman_daemon.core.events import Operation, Other, Shell
from foreman_daemon.hosts.hook_input import read_tail
from foreman_daemon.workspace.git import find_root, git_dirs

HEAD_LIMIT = 4096


def removal_of(cwd: str) -> Operation:
    """The worktree around `cwd` goes, and its branch. In any other place the tool does nothing."""
    root = find_root(os.path.realpath(cwd)) or cwd
    own, common = git_dirs(root)
    if own == common:
        return Other()
    command = f"git worktree remove --force {shlex.quote(root)}"
    if branch := os.fsdecode(read_tail(f"{own}/HEAD", HEAD_LIMIT)).partition("ref: refs/heads/")[2].strip():
        main = os.path.realpath(common).removesuffix("/.git")
        command += f" && git -C {shlex.quote(main)} branch -D {shlex.quote(branch)}"
    return Shell(command)
