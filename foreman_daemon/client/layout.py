"""Where things are in a data directory."""

import os
import time

SOCKET_PATH_LIMIT = 100  # Bytes. Linux takes 107 and macOS 103.
# How the names in a data directory begin. The last two are foreman-core's.
_OURS = (
    "foremand.",
    "config.toml",
    ".env",
    "paused",
    "checkpoints",
    "failed-alerts",
    "last-good",
    "trusted",
    "installed-",
    "sessions",
    "decision-",
)


class NoAnswer(Exception):
    """The daemon gave no answer. The message says why, and how to mend it."""


class Layout:
    def __init__(self, data_dir: str | None = None) -> None:
        chosen = data_dir or os.environ.get("FOREMAN_DATA_DIR") or "~/.foreman"
        self.data_dir = os.path.realpath(os.path.expanduser(chosen))
        self.lock = f"{self.data_dir}/foremand.lock"
        self.log = f"{self.data_dir}/foremand.log"
        self.database = f"{self.data_dir}/foremand.db"
        self.pause_marker = f"{self.data_dir}/paused"  # While it is there, whatever it holds.
        self.timed_pause = f"{self.data_dir}/paused-until"  # Seconds since the epoch.
        self.paused_repositories = f"{self.data_dir}/paused-repositories"
        self.missed_prompts = f"{self.data_dir}/paused-prompts"
        self.failed_alerts = f"{self.data_dir}/failed-alerts"
        self.successor = f"{self.data_dir}/foremand.next"  # The newer release that the daemon has made way for.
        self.starting = f"{self.data_dir}/foremand.starting"  # From the claim of the lock until the daemon answers.
        self.socket = f"{self.data_dir}/foremand.sock"
        if len(os.fsencode(self.socket)) > SOCKET_PATH_LIMIT:
            # A remainder serves as the hash, because hashlib takes longer to import than a hook takes to run.
            name = int.from_bytes(os.fsencode(self.data_dir)) % (10**24 + 7)
            self.socket = f"/tmp/foreman-{os.getuid()}/{name:x}.sock"

    @property
    def paused(self) -> bool:
        """Everywhere."""
        return os.access(self.pause_marker, os.F_OK) or self.paused_until is not None

    @property
    def paused_until(self) -> float | None:
        """When the pause everywhere will end by itself."""
        if not os.access(self.timed_pause, os.F_OK):  # Every event asks, and an exception takes five times as long.
            return None
        try:
            with open(self.timed_pause, "rb") as file:
                until = float(file.read(100))
        except (OSError, ValueError):
            return None
        return until if time.time() < until < 2**33 and not os.path.exists(self.pause_marker) else None

    def check_socket_folder(self) -> None:
        """Refuse a folder in which another user could have put a socket of their own."""
        folder = os.path.dirname(self.socket)
        found = os.lstat(folder)
        if found.st_uid != os.getuid() or (folder != self.data_dir and found.st_mode & 0o077):
            raise NoAnswer(
                f"{folder} is not private to you: remove it, or set FOREMAN_DATA_DIR to a folder of your own"
            )

    def prepare(self) -> None:
        """Make the folders, private to their owner."""
        for folder in (self.data_dir, os.path.dirname(self.socket)):
            os.makedirs(folder, 0o700, exist_ok=True)
        self.check_socket_folder()
        mode = os.stat(self.data_dir).st_mode
        # A folder that holds other things, such as /tmp or a home, is not ours to close. Our files in it are private.
        if mode & 0o077 and all(name.startswith(_OURS) for name in os.listdir(self.data_dir)):
            os.chmod(self.data_dir, mode & 0o700)
