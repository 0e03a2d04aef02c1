"""The checkpoints that each release wrote are still listed, and restored whole."""

import json
import os
from pathlib import Path

import pytest

from foreman_daemon.version import VERSION
from foreman_daemon.workspace.checkpoints.shadow import Shadow, read_manifest
from tests.fixtures.checkpoints import ROOT, committed, described
from tests.support.machine import put
from tests.workspace.tree import Tree

FIXTURES = Path(__file__).parents[1] / "fixtures"


@pytest.mark.parametrize("release", sorted({VERSION, *(path.parent.name for path in FIXTURES.glob("*/*.json"))}))
def test_its_checkpoints_open(user, release):
    kept = json.loads((FIXTURES / release / "checkpoints.json").read_text())
    assert Shadow.of("", ROOT).folder.name == kept["folder"]
    tree = Tree(user, committed(user, kept["committed"]))
    put(tree.shadow.folder, {path: bytes.fromhex(content) for path, content in kept["others"].items()})
    put(tree.shadow.folder, {path: text.replace(ROOT, str(tree.root)) for path, text in kept["manifests"].items()})
    tree.keeper.prune({"": tree.settings})

    listed = json.loads(user.out("foremand", "checkpoints", "--json", cwd=tree.root))["checkpoints"]
    assert [found["kind"] for found in listed] == ["undo", "call", "prompt"]
    assert all(then.items() <= now.items() for then, now in zip(kept["listed"], listed, strict=True))
    assert tree.plan().choice.checkpoint.id == listed[1]["id"], "its undo's wreck must not come back"
    for checkpoint, files in kept["trees"].items():
        tree.wipe()
        assert (tree.undo(checkpoint).failed, described(tree.root)) == ({}, files)
    assert tree.shadow.get(tree.shadow.find(listed[2]["id"]).staged["README.md"].id) == b"staged\n"


def test_with_no_record_of_what_was_ignored_exact_goes_by_name_and_time(tree):
    taken = tree.take()
    taken.ignored = None
    tree.shadow.save(taken)
    tree.put({"out/results.csv": "", "old.csv": "", "new.py": ""})
    for name, shift in (("out/results.csv", 60), ("old.csv", -60), ("new.py", 60)):
        os.utime(tree.root / name, (taken.taken_at + shift,) * 2)
    assert tree.plan(exact=True).acts == {"new.py": "remove"}


@pytest.mark.parametrize("damage", [{"files": ["a"]}, {"files": {"a": ["id", "mode", 1]}}, {"taken_at": None}])
def test_a_manifest_of_the_wrong_shape_counts_as_damaged(tree, tmp_path, damage):
    taken, path = tree.take(), tmp_path / "manifest"
    path.write_bytes(taken.to_json())
    assert read_manifest(path).same_tree(taken)
    path.write_text(json.dumps(json.loads(taken.to_json()) | damage))
    assert read_manifest(path) is None
