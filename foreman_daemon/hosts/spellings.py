"""A path that begins with `@`. Pi drops the sign up to 1.10 and keeps it from 1.11, and no event says which runs."""

import os
from dataclasses import replace

from foreman_daemon.core.events import Call, Edit, FileChange, Look
from foreman_daemon.workspace.stamps import stamp_of


def either_spelling(change: FileChange) -> Edit:
    """Before the call, both files are at stake."""
    bare = change.path.removeprefix("@")
    return Edit((change, replace(change, path=bare)) if bare not in ("", change.path) else (change,))


def as_done(call: Call, cwd: str) -> Call:
    """After the call, the disk shows which it was: the one that is there or, of two, the last to be written."""

    def written_at(path: str) -> float:
        stamp = stamp_of(os.path.realpath(os.path.join(cwd, os.path.expanduser(path.replace("\0", "")))))
        return stamp.modified if stamp else 0

    match call.operation:
        case Edit([kept, bare]) as edit if edit == either_spelling(kept):
            return replace(call, operation=Edit((max(bare, kept, key=lambda change: written_at(change.path)),)))
        case Look(path) if path.startswith("@") and not written_at(path):
            return replace(call, operation=Look(path[1:]))
    return call
