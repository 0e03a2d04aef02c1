"""The git directory that keeps one working tree's checkpoints: content as loose objects, and a JSON manifest each.

Objects are written here, not by git: that takes no process and leaves no lock file behind a kill. A checkpoint exists
from the moment that its manifest is renamed into place.
"""

import contextlib
import fcntl
import os
import time
import zlib
from collections.abc import Iterator
from pathlib import Path

from foreman_daemon.core.errors import Unavailable
from foreman_daemon.core.text import digest
from foreman_daemon.workspace.checkpoints.disk import blob_header, blob_id, replace_file
from foreman_daemon.workspace.checkpoints.model import Checkpoint, CheckpointKind

LOCK_SECONDS = 6


class Shadow:
    def __init__(self, folder: Path) -> None:
        self.folder, self.objects, self._manifests = folder, folder / "objects", folder / "manifests"
        self.written = 0  # Bytes.

    @classmethod
    def of(cls, data_dir: str, root: str) -> "Shadow":
        return cls(Path(data_dir, "checkpoints", f"{digest(root)}.git"))

    @classmethod
    def all(cls, data_dir: str) -> list["Shadow"]:
        return [cls(folder) for folder in Path(data_dir, "checkpoints").glob("*.git")]

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        """Create it if need be, and keep out other writers, in this process or another."""
        deadline = time.monotonic() + LOCK_SECONDS
        while (lock := self._try_lock()) is None:
            if time.monotonic() > deadline:
                raise Unavailable(f"another process is keeping {self.folder} locked")
            time.sleep(0.005)
        try:
            if not (self.folder / "HEAD").exists():
                for folder in (self.objects, self._manifests, self.folder / "refs"):
                    folder.mkdir(0o700, exist_ok=True)
                replace_file(f"{self.folder}/HEAD", b"ref: refs/heads/unused\n")
            yield
        finally:
            os.close(lock)

    def _try_lock(self) -> int | None:
        for folder in (self.folder.parent.parent, self.folder.parent, self.folder):
            folder.mkdir(0o700, exist_ok=True)
        lock = os.open(self.folder, os.O_RDONLY)
        with contextlib.suppress(BlockingIOError, FileNotFoundError):
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            if os.path.samestat(os.fstat(lock), self.folder.stat()):  # Pruning may have removed it meanwhile.
                return lock
        os.close(lock)
        return None

    def put(self, content: bytes, durable: bool = False) -> str:
        """`durable` is for what will be the only copy: it relies on no earlier one, and outlasts a power cut."""
        content_id = blob_id(content)
        target = self._object(content_id)
        if durable or not (target.exists() and target.stat().st_size):  # A power cut can leave an empty one.
            target.parent.mkdir(0o700, exist_ok=True)
            self._write(target, zlib.compress(blob_header(content) + content, 1), durable)
        return content_id

    def get(self, content_id: str) -> bytes:
        try:
            return zlib.decompress(self._object(content_id).read_bytes()).partition(b"\0")[2]
        except (FileNotFoundError, zlib.error):
            raise OSError("its copy in the checkpoint is missing or damaged") from None

    def manifests(self) -> list[Path]:
        """Newest first, by number: a clock can jump."""
        try:
            names = sorted(os.listdir(self._manifests), reverse=True)
        except FileNotFoundError:
            return []
        return [self._manifests / name for name in names if name.endswith(".json")]

    def ids(self) -> list[str]:
        """Newest first."""
        return [path.stem.partition("-")[2] for path in self.manifests()]

    def checkpoints(self, before: str = "") -> Iterator[Checkpoint]:
        """Newest first, and one at a time: all of them, or those older than the one with this id."""
        manifests = iter(self.manifests())
        if before:
            next((path for path in manifests if path.name.endswith(f"-{before}.json")), None)
        return filter(None, map(read_manifest, manifests))

    def find(self, checkpoint_id: str) -> Checkpoint | None:
        manifest = self._manifest(checkpoint_id)
        return read_manifest(manifest) if manifest else None

    def save(self, checkpoint: Checkpoint) -> None:
        """Add it, or renew it: its age counts from now."""
        number = next((int(newest.name.partition("-")[0]) for newest in self.manifests()), 0) + 1
        target = self._manifest(checkpoint.id) or self._manifests / f"{number:09}-{checkpoint.id}.json"
        self._write(target, checkpoint.to_json(), durable=checkpoint.kind is CheckpointKind.UNDO)

    def drop(self, checkpoint_id: str) -> None:
        """Its content is freed with the next checkpoint that is pruned."""
        if manifest := self._manifest(checkpoint_id):
            manifest.unlink(missing_ok=True)

    def renew(self, checkpoint_id: str) -> None:
        if manifest := self._manifest(checkpoint_id):
            os.utime(manifest)

    def note_settings(self, settings_file: str) -> None:
        """A caller's FOREMAN_CONFIG, which the daemon must obey when it prunes, also after a restart."""
        note = self.folder / f"settings-{digest(settings_file)}"
        if note.exists():
            os.utime(note)
        else:
            replace_file(str(note), os.fsencode(settings_file))

    def settings_files(self) -> dict[str, float]:
        """Each with the time of the last checkpoint that was taken under it."""
        with contextlib.suppress(FileNotFoundError):
            return {os.fsdecode(note.read_bytes()): note.stat().st_mtime for note in self.folder.glob("settings-*")}
        return {}

    def _manifest(self, checkpoint_id: str) -> Path | None:
        return next((path for path in self.manifests() if path.name.endswith(f"-{checkpoint_id}.json")), None)

    def _object(self, content_id: str) -> Path:
        return self.objects / content_id[:2] / content_id[2:]

    def _write(self, target: Path, data: bytes, durable: bool) -> None:
        replace_file(str(target), data, durable=durable)
        self.written += len(data)


def read_manifest(path: Path) -> Checkpoint | None:
    """None if it was pruned meanwhile, or is damaged."""
    try:
        return Checkpoint.from_json(path.read_bytes())
    except (FileNotFoundError, ValueError):
        return None
