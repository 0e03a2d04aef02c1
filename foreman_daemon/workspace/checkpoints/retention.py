"""Keeps all checkpoints within their limits of age, number and total size. The oldest go first."""

import contextlib
import shutil
import time
from collections.abc import Collection, Mapping
from pathlib import Path

from foreman_daemon.core.errors import Unavailable
from foreman_daemon.workspace.checkpoints.shadow import Shadow, read_manifest

MEGABYTE = 1024 * 1024
MOST_PER_TREE = 500


def drop_old(data_dir: str, days: Mapping[str, float]) -> None:
    """`days` is by settings file. A tree gets the most of any under which it was checkpointed within that time."""
    oldest = {name: time.time() - most * 86400 for name, most in days.items()}
    for shadow in Shadow.all(data_dir):
        used, manifests = shadow.settings_files(), shadow.manifests()
        if not used.keys() <= oldest.keys():
            continue  # Its settings are newer than this round.
        limit = min([oldest[name] for name, at in used.items() if at >= oldest[name]] or oldest.values())
        expired = {path for path in manifests if path.stat().st_mtime < limit} | {*manifests[MOST_PER_TREE:]}
        if expired or not manifests:
            _drop(shadow, expired)


def drop_over_size(data_dir: str, megabytes: float) -> None:
    sizes = {
        shadow: {name: path.stat().st_size for name, path in _objects(shadow).items() if "." not in name}
        for shadow in Shadow.all(data_dir)
    }
    for shadow, surplus in _over_size(sizes, megabytes * MEGABYTE).items():
        _drop(shadow, surplus)


def _over_size(sizes: dict[Shadow, dict[str, int]], room: float) -> dict[Shadow, list[Path]]:
    """The manifests that find no room once the newer ones, and their content, have theirs."""
    manifests = [(path.stat(), path, shadow) for shadow in sizes for path in shadow.manifests()]
    total = sum(found.st_size for found, _, _ in manifests) + sum(sum(held.values()) for held in sizes.values())
    if total <= room:
        return {}
    surplus: dict[Shadow, list[Path]] = {shadow: [] for shadow in sizes}
    for found, path, shadow in sorted(manifests, key=lambda entry: (entry[0].st_mtime_ns, entry[1]), reverse=True):
        if room >= 0 and (checkpoint := read_manifest(path)):
            room -= found.st_size + sum(sizes[shadow].pop(content_id, 0) for content_id in checkpoint.contents)
        if room < 0:
            surplus[shadow].append(path)
    return surplus


def _drop(shadow: Shadow, manifests: Collection[Path]) -> None:
    """Also frees what a kill in mid-checkpoint left behind. A shadow that is busy waits for the next round."""
    with contextlib.suppress(Unavailable), shadow.locked():
        for path in manifests:
            path.unlink(missing_ok=True)
        if not shadow.manifests():
            (shadow.folder / "HEAD").unlink()  # First, so that a folder left half removed is set up again.
            shutil.rmtree(shadow.folder)
            return
        needed = {content_id for checkpoint in shadow.checkpoints() for content_id in checkpoint.contents}
        for content_id, path in _objects(shadow).items():
            if content_id not in needed:
                path.unlink()


def _objects(shadow: Shadow) -> dict[str, Path]:
    """By id. A file that is still being written has a dot in its name."""
    return {path.parent.name + path.name: path for path in shadow.objects.glob("??/*")}
