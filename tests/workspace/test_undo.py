import os
import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from foreman_daemon.core.errors import Invalid, NotFound
from foreman_daemon.core.settings import CheckpointSettings
from foreman_daemon.workspace.checkpoints.model import CheckpointKind
from tests.support.machine import Machine
from tests.workspace.tree import Tree, cleared, contents

ODD = ["a b", "line\nbreak", "-rf", ":(top)*", 'q"uote\\', "é/\x1b[31m", os.fsdecode(b"bad\xff"), "t\tab"]


def dirty(tree):
    tree.put({"README.md": "mine\r\n", "staged.py": "s\n", "run.sh": "x\n", ".env": "K=1\n", "shop/stock.py": None})
    tree.git("add", "staged.py")
    (tree.root / "run.sh").chmod(0o750)
    (tree.root / ".env").chmod(0o600)
    (tree.root / "link").symlink_to("nowhere")


def test_a_wiped_tree_comes_back_and_git_is_untouched(tree):
    tree.put(dict.fromkeys(ODD[:4], "committed\n"))
    tree.git("config", "core.splitIndex", "true")
    tree.commit()
    tree.put(dict.fromkeys(ODD[4:], "untracked\n"))
    dirty(tree)
    files, repository = contents(tree.root), contents(tree.root / ".git")
    tree.take()
    tree.wipe()
    assert tree.undo().failed == {}
    assert contents(tree.root) == files
    assert contents(tree.root / ".git") == repository


def test_a_hard_reset_to_another_commit_is_undone_in_the_files_only(tree):
    tree.put({"later.py": "later\n"})
    tree.commit()
    dirty(tree)
    files = contents(tree.root)
    tree.take()
    tree.git("reset", "-q", "--hard", "HEAD~1")
    head = tree.git("rev-parse", "HEAD")
    tree.undo()
    assert (contents(tree.root), tree.git("rev-parse", "HEAD")) == (files, head)


@pytest.mark.parametrize("afterwards", [{}, {"report.md": "sorry\n"}, {"shop/price.py": "more work\n"}])
@pytest.mark.parametrize("wreck", ["reset -q --hard", "clean -qfdx"])
@pytest.mark.parametrize("kind", [CheckpointKind.PROMPT, CheckpointKind.CALL])
def test_the_checkpoint_of_the_wreck_is_passed_over(tree, kind, wreck, afterwards):
    dirty(tree)
    good = tree.take()
    tree.git(*wreck.split())
    tree.take(kind=kind)
    tree.put(afterwards)
    assert tree.plan().choice.checkpoint.id == good.id


@pytest.mark.parametrize("turn", ["edit", "commit", "rename"])
def test_an_ordinary_turn_is_no_wreck(tree, turn):
    tree.put({"notes.md": "one\n"})
    tree.take()
    if turn == "commit":
        tree.commit()
    else:
        tree.put({"notes.md": "two\n"} if turn == "edit" else {"notes.md": None, "moved.md": "one\n"})
    latest = tree.take()
    tree.put({"README.md": "botched\n"})
    assert tree.plan().choice.checkpoint.id == latest.id


def test_a_loss_of_several_turns_ago_is_pointed_to(tree):
    tree.put({"notes.md": "only copy\n", "old-name.md": "moved\n"})
    good = tree.take()
    tree.put({"notes.md": None, "old-name.md": None, "new-name.md": "moved\n"})
    for attempt in ("one", "two"):
        tree.take()
        tree.put({"README.md": attempt})
    assert tree.plan().further_back == (good.id, ["notes.md"])
    assert tree.plan(good.id).further_back is None


def test_an_undo_can_be_undone(tree):
    dirty(tree)
    tree.take()
    tree.wipe()
    tree.put({"README.md": "written after the wreck\n"})
    wreck = contents(tree.root)
    tree.take()
    tree.undo()
    assert tree.read("README.md") == "mine\n"
    tree.undo()
    assert contents(tree.root) == wreck


def test_newer_files_stay_unless_the_undo_is_exact(tree):
    tree.take()
    tree.put({"new.py": "new\n"})
    assert tree.plan() is None
    tree.put({"README.md": None})
    assert (tree.plan().kept, tree.plan().acts) == (["new.py"], {"README.md": "restore"})
    tree.undo(exact=True)
    assert tree.git("status", "--short") == ""


def test_modes_alone_are_restored_and_a_private_file_stays_private(tree):
    dirty(tree)
    (tree.root / "shop/price.py").chmod(0o600)
    files = contents(tree.root)
    tree.take()
    (tree.root / ".env").chmod(0o666)
    (tree.root / "tests/test_price.py").chmod(0o755)
    tree.put({"shop/price.py": "changed\n"})
    assert tree.plan().acts == {".env": "mode", "shop/price.py": "revert", "tests/test_price.py": "mode"}
    tree.undo()
    assert contents(tree.root) == files


def test_it_never_writes_through_a_link(tree, folder):
    tree.put({"shop/a.txt": "mine\n"})
    files, outside = contents(tree.root), contents(folder.root)
    tree.take()
    shutil.rmtree(tree.root / "shop")
    (tree.root / "shop").symlink_to(folder.root)
    (tree.root / "README.md").unlink()
    (tree.root / "README.md").symlink_to(folder.root / "a.txt")
    tree.undo()
    assert (contents(tree.root), contents(folder.root)) == (files, outside)


def test_a_named_file_outside_comes_back_but_not_through_a_link(tree, folder):
    tree.take(folder.root, kind=CheckpointKind.CALL)
    folder.wipe()
    (folder.root / "sub").symlink_to(tree.root)
    assert tree.undo().failed == {f"{folder.root}/sub/b.txt": "its folder is a symbolic link"}
    assert folder.read("a.txt") == "a\n"
    assert not (tree.root / "b.txt").exists()


def test_what_cannot_be_checkpointed_is_not_overwritten(tree):
    tree.settings = CheckpointSettings(max_file_mb=0.001)
    tree.take()
    tree.put({"README.md": "x" * 2000, "shop/price.py": None})
    assert list(tree.undo().failed) == ["README.md"]
    assert tree.git("status", "--short") == " M README.md\n"


def test_a_file_that_was_too_large_is_not_reset_to_its_commit(tree):
    tree.settings = CheckpointSettings(max_file_mb=0.001)
    tree.put({"README.md": "x" * 2000})
    tree.take()
    tree.put({"README.md": "short\n"})
    assert tree.plan() is None


def test_committed_files_get_their_line_endings(tree):
    tree.put({".gitattributes": "*.bat text eol=crlf\n", "a.bat": "a\r\n"})
    tree.commit()
    files = contents(tree.root)
    tree.take()
    tree.wipe()
    tree.undo()
    assert contents(tree.root) == files


def test_submodules_and_nested_repositories(tree):
    tree.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", tree.machine.repo(), "lib")
    tree.commit()
    tree.put({"lib/README.md": "changed in the submodule\n", "lib/new.py": "new\n", "empty/a.txt": "a\n"})
    tree.git("-C", "empty", "init", "-q")
    tree.git("clone", "-q", tree.machine.repo(), "nested")
    files = contents(tree.root)
    tree.take()
    tree.wipe()
    tree.undo()
    assert contents(tree.root) == files


def test_a_linked_worktree_has_its_own_checkpoints(tree):
    tree.git("worktree", "add", "-q", "trees/other")
    other = Tree(tree.machine, tree.root / "trees/other")
    dirty(other)
    files = contents(other.root)
    assert tree.take().files == {}
    other.take()
    shutil.rmtree(other.root)
    other.root.mkdir()
    other.undo()
    assert contents(other.root) == files


@pytest.mark.parametrize("with_git", [False, True])
def test_a_folder_with_no_commit(folder, with_git):
    if with_git:
        folder.git("init", "-q")
    files = contents(folder.root)
    folder.take()
    folder.put({"a.txt": None, "sub/b.txt": "changed\n"})
    Tree(folder.machine, folder.root / "sub").undo()
    assert contents(folder.root) == files


def test_a_deleted_repository_gives_back_what_was_held_and_the_rest_after_a_clone(tree):
    tree.git("clone", "-q", ".", "../origin")
    dirty(tree)
    files = contents(tree.root)
    good = tree.take()
    shutil.rmtree(tree.root)
    tree.take()
    tree.root.mkdir()
    assert list(tree.plan().choice.comparison.lost) == [""]
    tree.undo()
    assert sorted(contents(tree.root)) == [".env", "README.md", "link", "run.sh", "staged.py"]
    shutil.move(tree.root.parent / "origin/.git", tree.root)
    tree.undo(good.id)
    assert contents(tree.root) == files


def test_a_damaged_copy_fails_alone(tree):
    tree.put({"a": "a\n", "b": "b\n"})
    content_id = tree.take().files["a"].id
    (tree.shadow.objects / content_id[:2] / content_id[2:]).write_bytes(b"damage")
    tree.put({"a": None, "b": None})
    assert (list(tree.undo().failed), tree.read("b")) == (["a"], "b\n")


def test_checkpoints_of_other_trees_are_not_used(tree):
    foreign = Tree(tree.machine, tree.root.parent)
    foreign.put({"loose.txt": "x"})
    inner = Tree(tree.machine, tree.root.parent / "later")
    taken = foreign.take()
    tree.machine.repo(name="later")
    with pytest.raises(NotFound, match="no checkpoints"):
        inner.plan()
    with pytest.raises(Invalid, match="run undo there"):
        inner.plan(taken.id)


PATHS = st.sampled_from(["a", "b", "a/x", "a/y", "b/x/z", "c"])
CHANGES = st.lists(
    st.tuples(PATHS, st.sampled_from(["one", "two", "run", "link", "gone", "add", "commit"])), max_size=6
)


def change(tree, changes):
    for name, what in changes:
        path = tree.root / name
        if what in ("add", "commit"):
            tree.git("add", "-A")
            what == "add" or tree.git("commit", "-qm", "More", "--allow-empty")
            continue
        cleared(path)
        if what == "link":
            path.symlink_to("b")
        elif what != "gone":
            path.write_text(what)
            path.chmod(0o755 if what == "run" else 0o644)


@settings(max_examples=40)
@given(CHANGES, CHANGES)
def test_any_tree_is_reached_from_any_other(first, second):
    def shape(tree):
        return {path: found if isinstance(found, str) else found[1] for path, found in contents(tree.root).items()}

    with Machine() as machine:
        tree = Tree(machine, machine.repo({"a/x": "start", "c": "start"}))
        change(tree, first)
        then, taken = shape(tree), tree.take()
        change(tree, second)
        now, outcome = shape(tree), tree.undo(taken.id, exact=True)
        assert (shape(tree), outcome.failed) == (then, {})
        tree.undo(outcome.before)
        assert shape(tree) == now
