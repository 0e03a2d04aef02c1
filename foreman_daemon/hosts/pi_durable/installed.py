"""What `doctor` can say of Pi Durable. It is a library, so only an application's folder shows its release."""

from collections.abc import Iterator
from pathlib import Path

from foreman_daemon.hosts.bridges import too_old
from foreman_daemon.hosts.pi_durable import HOST
from foreman_daemon.hosts.wire import object_in
from foreman_daemon.hosts.wiring.base import Diagnosis

PACKAGE = "@earendil-works/pi-durable"


def durable_here() -> Iterator[Diagnosis]:
    """Nothing unless the one that Node would find from here is too old."""
    paths = (folder / "node_modules" / PACKAGE / "package.json" for folder in (Path.cwd(), *Path.cwd().parents))
    if path := next(filter(Path.is_file, paths), None):
        version = object_in(path.read_text("utf-8-sig", "replace")).get("version", "")
        if fault := too_old(HOST.title, PACKAGE, str(version)):
            yield Diagnosis(HOST.client, "fault", f"{fault} ({path.parent})", f"Upgrade {PACKAGE}.")
