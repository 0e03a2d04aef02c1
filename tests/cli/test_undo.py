import json

import pytest

from tests.workspace.tree import Tree, contents


@pytest.fixture
def tree(machine):
    made = Tree(machine, machine.repo())
    made.put({"notes.md": "mine\n"})
    made.take()
    made.put({"notes.md": None, "shop/price.py": "wanted\n", "shop/stock.py": "bad\n", "shop/new.py": "new\n"})
    return made


def undo(tree, *words, cwd="."):
    return tree.machine.run("foremand", "undo", *words, cwd=tree.root / cwd)


def test_only_the_named_paths_change(tree):
    done = json.loads(undo(tree, "--path", "stock.py", "--path", "../notes.md", "-y", "--json", cwd="shop").stdout)
    assert [change["path"] for change in done["changes"]] == ["notes.md", "shop/stock.py"]
    assert tree.git("status", "--short") == " M shop/price.py\n?? notes.md\n?? shop/new.py\n"
    assert undo(tree, "--path", ".", "--exact", "-y", cwd="shop").returncode == 0
    assert tree.git("status", "--short") == "?? notes.md\n"


def test_a_path_that_nothing_has_is_named(tree):
    files, done = contents(tree.root), undo(tree, "--path", "sho", "-y")
    assert (done.returncode, contents(tree.root)) == (1, files) and "by this undo: sho." in done.stdout


def test_a_diff_changes_nothing_and_is_safe_and_bounded(tree):
    tree.put({"README.md": "\x1b]0;title\x07" + "x" * 9000 + "\n" + "line\n" * 9000, "shop/price.py": b"\0\1"})
    (tree.root / "tests/test_price.py").chmod(0o755)
    everything, done = contents(tree.machine.home, skip=()), undo(tree, "--diff", "--yes", "--exact")
    assert (done.returncode, contents(tree.machine.home, skip=())) == (0, everything)
    assert "\x1b" not in done.stdout and len(done.stdout) < 4000
    for part in (r"-\x1b]0;title", "more lines are not shown", "binary: 2 bytes", "-rwxr-xr-x becomes -rw-r--r--"):
        assert part in done.stdout
    assert "--- a/shop/new.py\n+++ /dev/null\n@@ -1 +0,0 @@\n-new\n" in done.stdout
    shown = json.loads(undo(tree, "--diff", "--json", "--path", "notes.md").stdout)
    patch = "--- /dev/null\n+++ b/notes.md\n@@ -0,0 +1 @@\n+mine"
    assert (shown["applied"], shown["diffs"]) == (False, [{"path": "notes.md", "diff": patch, "note": ""}])
