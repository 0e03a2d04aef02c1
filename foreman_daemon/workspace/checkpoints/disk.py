"""Reads and writes single files of a working tree, never through a symbolic link."""

import contextlib
import errno
import hashlib
import os
import re
import secrets
import stat
import time

from foreman_daemon.workspace.checkpoints.model import Version

# A file may be written twice within one tick of a file system's clock, so a young file's stamp proves nothing.
SETTLED_SECONDS = 2


class Disk:
    def __init__(self, root: str) -> None:
        self.root = root
        self._linked: dict[str, bool] = {}

    def absolute(self, path: str) -> str:
        return os.path.join(self.root, path)

    def stat(self, path: str) -> os.stat_result | None:
        """None unless it is a regular file or a link, in a real folder."""
        folder = os.path.dirname(full := self.absolute(path))
        if folder not in self._linked:
            self._linked[folder] = os.path.realpath(folder) != folder
        try:
            found = None if self._linked[folder] else os.lstat(full)
        except OSError as error:
            if error.errno in (errno.ENOENT, errno.ENOTDIR, errno.ELOOP):
                return None
            raise
        return found if found and (stat.S_ISREG(found.st_mode) or stat.S_ISLNK(found.st_mode)) else None

    def state(self, path: str) -> tuple[int, ...] | None:
        """It differs once the file has been written or replaced. None if there is none to be seen."""
        try:
            found = self.stat(path)
        except OSError:
            return None
        return found and (found.st_ino, found.st_size, found.st_mtime_ns)

    def read(self, path: str, limit: int) -> bytes:
        """A file's content, or a link's target. It raises OSError past `limit` bytes."""
        full = self.absolute(path)
        if os.path.islink(full):
            return os.fsencode(os.readlink(full))
        with open(os.open(full, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK), "rb") as file:
            size = os.fstat(file.fileno()).st_size
            if size > limit:
                raise OSError(f"{full} is too large")
            return file.read(size) or b""

    def changed_at(self, path: str) -> float:
        """The time of the last change, which `mv` and `cp -p` cannot hide. For a missing file, its nearest folder's."""
        return os.lstat(self._nearest(path)).st_ctime

    def has_newer_entry(self, folder: str) -> bool:
        """Whether something in it, or in the nearest folder left, is as new as that folder's own time."""
        full = self._nearest(folder)
        with contextlib.suppress(OSError), os.scandir(full) as entries:
            changed_at = os.lstat(full).st_ctime
            return any(entry.stat(follow_symlinks=False).st_ctime >= changed_at for entry in entries)
        return False

    def _nearest(self, path: str) -> str:
        full = self.absolute(path)
        while not os.path.lexists(full):
            full = os.path.dirname(full)
        return full

    def write(self, path: str, content: bytes, mode: int) -> None:
        full = self.absolute(path)
        folder = os.path.dirname(full)
        if os.path.realpath(folder) != folder:
            raise OSError("its folder is a symbolic link")
        os.makedirs(folder, exist_ok=True)
        if os.path.isdir(full) and not os.path.islink(full):
            for emptied, _, _ in os.walk(full, topdown=False):
                os.rmdir(emptied)
        replace_file(full, content, mode)


def replace_file(target: str, content: bytes, mode: int = 0o600, durable: bool = False) -> None:
    """All at once, so that a reader or a kill never meets half a file, and a link at `target` is not followed."""
    draft = os.path.join(os.path.dirname(target), f".foreman-{secrets.token_hex(6)}")
    try:
        if stat.S_ISLNK(mode):
            os.symlink(content, draft)
        else:
            with open(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as file:
                file.write(content)
                os.fchmod(file.fileno(), stat.S_IMODE(mode))
                if durable:
                    file.flush()
                    os.fsync(file.fileno())
        os.replace(draft, target)
    except BaseException:
        with contextlib.suppress(OSError):
            os.unlink(draft)
        raise


def is_draft(path: str) -> bool:
    """What a kill in the middle of `replace_file` leaves behind."""
    return re.fullmatch(r"\.foreman-[0-9a-f]{12}", os.path.basename(path)) is not None


def version_of(found: os.stat_result, content_id: str, aside: bool = False) -> Version:
    return Version(content_id, found.st_mode, found.st_size, stamp_of(found), aside)


def stamp_of(found: os.stat_result) -> str:
    settled = time.time() - found.st_ctime > SETTLED_SECONDS
    return f"{found.st_ino:x}.{found.st_size:x}.{found.st_mtime_ns:x}.{found.st_ctime_ns:x}" if settled else ""


def untouched(found: os.stat_result, version: Version) -> bool:
    return bool(version.stamp) and version.stamp == stamp_of(found)


def blob_header(content: bytes) -> bytes:
    return b"blob %d\0" % len(content)


def blob_id(content: bytes, like: str = "") -> str:
    """git's name for this content, by the hash that made the id `like`."""
    hashed = hashlib.new("sha256" if len(like) == 64 else "sha1", blob_header(content), usedforsecurity=False)
    hashed.update(content)
    return hashed.hexdigest()
