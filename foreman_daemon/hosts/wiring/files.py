"""A planned change to one of the user's files."""

import difflib
import os
import stat
import tempfile
from dataclasses import dataclass
from pathlib import Path

from foreman_daemon.core.errors import Conflict, Invalid, TooLarge

FILE_LIMIT = 2**20


def content_of(path: Path) -> bytes | None:
    """None for a missing file."""
    if not path.exists():
        return None
    if not path.is_file():
        raise Invalid(f"{path} is not a regular file")
    if path.stat().st_size > FILE_LIMIT:
        raise TooLarge(f"{path} is over the limit of {FILE_LIMIT >> 20} MiB")
    return path.read_bytes()


@dataclass(frozen=True, slots=True)
class Rewrite:
    path: Path
    before: bytes | None  # None: there is no file.
    after: bytes | None

    def diff(self) -> str:
        old, new = ((text or b"").decode("utf-8-sig", "replace").splitlines() for text in (self.before, self.after))
        source, target = (os.devnull if text is None else str(self.path) for text in (self.before, self.after))
        return "\n".join(difflib.unified_diff(old, new, source, target, n=2, lineterm=""))

    def apply(self, shared: bool = False) -> None:
        """In one step, through any link, keeping the file's mode and owner. A new one is private unless `shared`."""
        target = self.path.resolve()
        if content_of(target) != self.before:
            raise Conflict(f"{self.path} changed just now; run the command again")
        if self.after is None:
            target.unlink(missing_ok=True)
            return
        target.parent.mkdir(0o777 if shared else 0o700, parents=True, exist_ok=True)
        if not os.access(target.parent, os.W_OK) or (target.exists() and not os.access(target, os.W_OK)):
            raise Invalid(f"{target} is read-only; make it writable, or make the change that --dry-run shows yourself")
        descriptor, draft = tempfile.mkstemp(prefix=f".{target.name}.", dir=target.parent)
        try:
            with open(descriptor, "wb") as file:
                file.write(self.after)
                file.flush()
                if self.before is not None:
                    _copy_rights(target.stat(), descriptor)
                elif shared:
                    os.fchmod(descriptor, target.parent.stat().st_mode & 0o666)
                os.fsync(descriptor)
            os.replace(draft, target)
        finally:
            Path(draft).unlink(missing_ok=True)


def _copy_rights(old: os.stat_result, descriptor: int) -> None:
    if os.geteuid() == 0 or old.st_gid in os.getgroups():
        os.fchown(descriptor, old.st_uid if os.geteuid() == 0 else -1, old.st_gid)
    os.fchmod(descriptor, stat.S_IMODE(old.st_mode))
