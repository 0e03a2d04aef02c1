"""Keys in folders with more names than a checkpoint walks."""

import os

import pytest

from foreman_daemon.workspace.checkpoints import disk, keys, survey

KEYS = ["data/7.pem", "data/a/b/c/.env", "data/part-3/secrets/token", "data/part-9/id_rsa"]


@pytest.fixture(autouse=True)
def small_limits(monkeypatch):
    for name in ("MOST_WALKED", "MOST_WALKED_IN_IGNORED", "MOST_IN_IGNORED_FOLDER"):
        monkeypatch.setattr(survey, name, 4)
    monkeypatch.setattr(disk, "SETTLED_SECONDS", -1)


def fill(tree):
    rows = [f"data/{folder}{n}.csv" for folder in ("", *(f"part-{n}/" for n in range(10))) for n in range(20)]
    tree.put(dict.fromkeys([*rows, *KEYS, "data/a/node_modules/b/test.pem"], "x"))


def held_keys(checkpoint):
    return sorted(path for path in checkpoint.files if path.startswith("data/") and not path.endswith(".csv"))


@pytest.fixture
def ignored(tree):
    tree.put({".git/info/exclude": "data/\n"})
    fill(tree)
    return tree


def test_they_come_back(ignored):
    assert held_keys(ignored.take()) == KEYS
    ignored.git("clean", "-qfdx")
    ignored.undo()
    assert all((ignored.root / key).exists() for key in KEYS)


def test_in_a_folder_with_no_git_and_in_one_that_a_call_names(folder, tree):
    fill(folder)
    assert held_keys(folder.take()) == KEYS
    assert {f"{folder.root}/{key}" for key in KEYS} <= tree.take(folder.root / "data").files.keys()


def test_only_a_changed_folder_is_read_again(ignored, monkeypatch):
    ignored.take()
    ignored.put({"data/a/b/new.key": "x", KEYS[1]: None})
    for changed in ("data/a/b", "data/a/b/c"):
        os.utime(ignored.root / changed, (1, 1))
    read, real = [], keys.named_as_precious
    monkeypatch.setattr(keys, "named_as_precious", lambda folder, names: read.append(folder) or real(folder, names))
    assert held_keys(ignored.take()) == [KEYS[0], "data/a/b/new.key", *KEYS[2:]]
    assert sorted(read) == ["data/a/b/", "data/a/b/c/"]


def test_very_many_folders_take_turns(ignored, monkeypatch):
    monkeypatch.setattr(keys, "MOST_LOOKED_AT_AGAIN", 6)
    assert held_keys(ignored.take()) == KEYS
    ignored.put({"data/a/b/c/new.key": "x"})
    os.utime(ignored.root / "data/a/b/c", (1, 1))
    assert "data/a/b/c/new.key" in [ignored.take() for _ in range(3)][-1].files
