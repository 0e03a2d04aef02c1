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


@pytest.mark.parametrize("path", ["lib/stock.py", "lib", "lib/", "deep/er/../shop/stock.py", "stock"])
def test_a_path_through_a_link_means_what_it_leads_to(tree, path):
    (tree.root / "deep").mkdir()
    for link, target in {"lib": "shop", "deep/er": "../tests", "stock": "lib/stock.py"}.items():
        (tree.root / link).symlink_to(target)
    tree.put({"shop/stock.py": "mine\n"})
    tree.take()
    tree.put({"shop/stock.py": "wrecked\n", "README.md": "wanted\n"})
    assert undo(tree, "--path", path, "-y").returncode == 0
    assert (tree.read("shop/stock.py"), tree.read("README.md")) == ("mine\n", "wanted\n")


def test_a_link_that_replaced_a_file_is_not_followed(tree):
    (tree.root / "notes.md").symlink_to("shop/price.py")
    assert undo(tree, "--path", "notes.md", "-y").returncode == 0
    assert (tree.read("notes.md"), tree.read("shop/price.py")) == ("mine\n", "wanted\n")


@pytest.mark.parametrize("beside", [(), ("--path", "notes.md")])
@pytest.mark.parametrize(
    ("path", "status", "said"),
    [
        ("shop/new.py", 1, "no version of it: shop/new.py."),
        ("node_modules", 1, "no version of it: node_modules."),
        ("tests", 0, "Nothing to bring back in: tests."),
    ],
)
def test_a_path_for_which_nothing_changes_is_named(tree, beside, path, status, said):
    tree.put({"node_modules/a/index.js": "x"})
    done = undo(tree, "--path", path, *beside, "-y")
    assert done.returncode == status and said in done.stdout


def test_a_diff_shows_no_secret_and_the_undo_restores_it(tree):
    old = "API_TOKEN=Old4Qm2x\n\n\n\n\n- name: DB_PASSWORD\n  value: Old4Qm2x\n"
    tree.put({"deploy.yaml": old})
    start = tree.take().id
    tree.put({"deploy.yaml": old.replace("value: Old4", "value: New7")})
    shown = undo(tree, start, "--diff").stdout + undo(tree, start, "--diff", "--json").stdout
    assert "-  value: [redacted]\n+  value: [redacted]" in shown and "Qm2x" not in shown
    assert undo(tree, start, "-y").returncode == 0 and tree.read("deploy.yaml") == old
