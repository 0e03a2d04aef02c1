import os
import time
from dataclasses import replace

from foreman_daemon.core.session import UserJob
from foreman_daemon.workspace import changes
from foreman_daemon.workspace.changes import changes_since
from foreman_daemon.workspace.snapshot import snapshot_of
from tests.support.agent import TICK
from tests.support.machine import PROJECT
from tests.workspace.tree import Tree


def test_staged_committed_and_untracked_work_is_seen(tree):
    job = tree.job()
    tree.put({"shop/price.py": "committed\n", "shop/stock.py": None})
    tree.commit()
    tree.put({"README.md": "staged\n", "new/untracked.py": "new\n"})
    tree.git("add", "README.md")
    assert tree.changes(job) == {
        "README.md": ("modified", "# shop\n", "staged\n"),
        "new/untracked.py": ("added", None, "new\n"),
        "shop/price.py": ("modified", PROJECT["shop/price.py"], "committed\n"),
        "shop/stock.py": ("deleted", PROJECT["shop/stock.py"], None),
    }


def test_the_users_earlier_edits_are_no_changes_even_once_committed(tree):
    tree.put({"README.md": "mine\n", "notes.txt": "mine\n", "shop/price.py": "half\n", "shop/stock.py": None})
    job = tree.job()
    tree.put({"shop/price.py": "whole\n"})
    assert tree.changes(job) == {"shop/price.py": ("modified", "half\n", "whole\n")}
    tree.commit()
    assert tree.changes(job) == {"shop/price.py": ("modified", "half\n", "whole\n")}


def test_a_discarded_edit_is_a_change(tree):
    tree.put({"README.md": "mine\n"})
    job = tree.job()
    tree.git("stash")
    assert tree.changes(job) == {"README.md": ("modified", "mine\n", "# shop\n")}


def test_an_edit_of_the_same_size_and_time_is_seen(tree, monkeypatch):
    monkeypatch.setattr("foreman_daemon.workspace.checkpoints.disk.SETTLED_SECONDS", 0)
    tree.put({"n.txt": "one\n"})
    before, job = os.stat(tree.root / "n.txt"), tree.job()
    time.sleep(TICK)
    tree.put({"n.txt": "two\n"})
    os.utime(tree.root / "n.txt", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert tree.changes(job) == {"n.txt": ("modified", "one\n", "two\n")}


def test_ignored_files_and_caches_are_no_work(tree):
    tree.put({".env": "A=1\n"})
    job = tree.job()
    tree.put({".env": "A=2\n", "build/out.js": "x", "node_modules/a/index.js": "x", ".pytest_cache/v": "x"})
    assert tree.changes(job) == {}


def test_binary_and_large_files_have_no_text(tree):
    job = tree.job()
    tree.put({"README.md": b"\0\1", "big.txt": "x" * (changes.LARGEST_TEXT + 1)})
    assert tree.changes(job) == {"README.md": ("modified", "# shop\n", None), "big.txt": ("added", None, None)}


def test_past_the_limit_new_files_give_way(tree, monkeypatch):
    monkeypatch.setattr(changes, "MOST_FILES", 2)
    job = tree.job()
    tree.put({"a": "", "b": "", "c": "", "tests/test_price.py": None})
    found = changes_since(job, tree.place)
    assert ([change.path for change in found.files], found.complete) == (["a", "tests/test_price.py"], False)


def test_the_first_commit_of_a_folder(folder):
    job = folder.job()
    folder.put({"a.txt": "changed\n", "c.txt": "c\n"})
    expected = {"a.txt": ("modified", "a\n", "changed\n"), "c.txt": ("added", None, "c\n")}
    assert folder.changes(job) == expected
    folder.git("init", "-q")
    folder.commit()
    assert folder.changes(job) == expected


def test_a_repository_with_sha256_names(folder):
    folder.git("init", "-q", "--object-format=sha256")
    folder.commit()
    job = folder.job()
    folder.git("rm", "-q", "--cached", "sub/b.txt")
    folder.put({"a.txt": "changed\n"})
    assert folder.changes(job) == {"a.txt": ("modified", "a\n", "changed\n")}


def test_moving_into_a_subfolder_keeps_the_baseline(folder):
    job = folder.job()
    folder.put({"a.txt": "changed\n"})
    found = changes_since(job, replace(folder.place, cwd=str(folder.root / "sub")))
    assert (found.root, [change.path for change in found.files]) == (str(folder.root), ["a.txt"])


def test_in_another_repository_its_own_changes_count(tree):
    other = Tree(tree.machine, tree.machine.repo())
    job = tree.job()
    time.sleep(TICK)
    other.put({"README.md": "there\n"})
    assert other.changes(job) == {"README.md": ("modified", "# shop\n", "there\n")}


def test_without_a_checkpoint_the_commit_and_times_stand_in(tree):
    tree.put({"README.md": "mine\n", "notes.txt": "mine\n"})
    time.sleep(TICK)
    job = UserJob(started_at=time.time(), baseline=snapshot_of(tree.place, 0).baseline)
    time.sleep(TICK)
    tree.put({"shop/price.py": "committed\n", "new.py": "new\n"})
    tree.git("commit", "-qm", "Price", "shop/price.py")
    assert tree.changes(job) == {
        "new.py": ("added", None, "new\n"),
        "shop/price.py": ("modified", PROJECT["shop/price.py"], "committed\n"),
    }
    assert not changes_since(job, tree.place).exact
    assert not (tree.machine.data / "checkpoints").exists()


def test_a_tree_that_was_clean_needs_no_checkpoint_to_be_exact(tree):
    job = UserJob(started_at=time.time(), baseline=snapshot_of(tree.place, 0).baseline)
    time.sleep(TICK)
    tree.put({"README.md": "committed\n"})
    tree.commit()
    found = changes_since(job, tree.place)
    assert ([change.before for change in found.files], found.exact) == (["# shop\n"], True)


def test_a_home_directory_has_no_changes(user):
    home = Tree(user, user.home)
    assert changes_since(home.job(), home.place) is None
