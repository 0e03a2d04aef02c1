import os
import random
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from foreman_daemon.core.settings import CheckpointSettings
from foreman_daemon.workspace.checkpoints import capture, names, survey
from foreman_daemon.workspace.checkpoints.model import CheckpointKind
from tests.workspace.tree import Tree, contents, script, wait_for


def stored_bytes(tree):
    return sum(len(content) for _, content in contents(tree.machine.data / "checkpoints").values())


def test_it_holds_only_what_git_could_not_restore(tree):
    tree.put({".git/info/exclude": "secrets/\n*.o\nnode_modules/\n"})
    precious = ["README.md", "new/a.py", ".env", "lib/api/.env", "secrets/prod.pem"]
    tree.put(dict.fromkeys([*precious, "build/a.js", "a.o", "node_modules/a/.env", ".venv/lib/a.py"], "x\n"))
    os.mkfifo(tree.root / "pipe")
    assert sorted(tree.take().files) == sorted(precious)


def test_changes_that_git_was_told_not_to_notice_are_held(tree):
    tree.git("update-index", "--assume-unchanged", "README.md")
    tree.git("update-index", "--skip-worktree", "shop/price.py", "shop/stock.py")
    tree.put({"README.md": "local\n", "shop/price.py": "local\n", "shop/stock.py": None})
    assert sorted(tree.take().files) == ["README.md", "shop/price.py"]


def test_a_staged_version_is_held_where_git_can_read_it(tree):
    tree.put({"README.md": "staged\n"})
    tree.git("add", "README.md")
    tree.put({"README.md": "later\n"})
    staged = tree.take().staged["README.md"]
    assert tree.git("--git-dir", tree.shadow.folder, "cat-file", "blob", staged.id) == "staged\n"


def test_an_unchanged_tree_makes_no_new_checkpoint(tree):
    tree.put({"a.txt": "a\n"})
    first = tree.take()
    tree.put({"a.txt": "a\n", "build/new.js": "x"})
    assert tree.take(tree.root / "shop", tree.root / "README.md", kind=CheckpointKind.CALL).id == first.id
    (tree.root / "a.txt").chmod(0o600)
    assert tree.take().id != first.id


def test_a_named_path_is_held_even_if_it_is_output_but_never_gits_own_or_ours(tree):
    tree.put({"build/a.js": "x"})
    tree.machine.configure("")
    named = (tree.root / "build/a.js", tree.root / ".git", tree.root / ".git/index", tree.machine.data / "config.toml")
    assert list(tree.take(*named).files) == ["build/a.js"]


def test_a_prompt_and_a_finish_take_few_processes(tree, monkeypatch):
    calls = tree.machine.home / "calls"
    script(tree.machine.home / "bin/git", f'echo >> {calls}; exec {shutil.which("git")} "$@"')
    monkeypatch.setenv("PATH", f"{tree.machine.home}/bin:{os.environ['PATH']}")
    job = tree.job()
    assert len(calls.read_text()) == 3
    tree.put({"README.md": "x", "shop/price.py": "x", "new.py": "x"})
    assert len(tree.changes(job)) == 3
    assert len(calls.read_text()) == 3 + 7


def test_all_of_it_is_private(tree):
    tree.put({".env": "K=1\n"})
    tree.take()
    assert [path for path in (tree.machine.data, *tree.machine.data.rglob("*")) if path.stat().st_mode & 0o077] == []


@pytest.mark.parametrize("where", ["home", "dotfiles", "above", "data"])
def test_wide_folders_are_never_taken_whole(user, where):
    user.configure("")
    wide = Tree(user, {"above": user.root, "data": user.data}.get(where, user.home))
    if where == "dotfiles":
        wide.git("init", "-q")
    assert wide.take(wide.root).files == {}


def test_a_folder_below_a_repository_of_dotfiles_is_a_tree_of_its_own(folder):
    folder.machine.git(folder.machine.home, "init", "-q")
    assert sorted(folder.take().files) == ["a.txt", "sub/b.txt"]


def test_a_data_directory_inside_the_tree_is_left_out(tree):
    tree.machine.data = tree.root / "state"
    inner = Tree(tree.machine, tree.root)
    assert inner.take().id == inner.take().id


def test_a_broken_repository_is_taken_as_a_folder(tree):
    tree.put({".git/HEAD": "damage"})
    taken = tree.keeper.take(tree.place, tree.settings, "")
    assert "shop/price.py" in taken.checkpoint.files
    assert "not a git repository" in taken.notes[0]


def test_a_folder_with_no_git_is_bounded_and_what_is_cut_off_is_not_called_new(folder, monkeypatch):
    folder.put({f"sub/deep/{number}": "x" for number in range(20)} | {"node_modules/a": "", "dist/a": ""})
    with monkeypatch.context() as patched:
        patched.setattr(survey, "MOST_WALKED", 16)
        taken = folder.take()
    assert {"a.txt", "sub/b.txt"} <= taken.files.keys() and len(taken.files) < 16
    assert folder.plan(exact=True) is None


def test_when_time_is_up_the_rest_is_named(tree, monkeypatch):
    monkeypatch.setattr(capture, "COPY_SECONDS", -1)
    tree.put({"README.md": "x"})
    assert tree.take().left_out == {"README.md": "no time"}


def test_old_checkpoints_go_with_their_content(tree):
    tree.put({"shared": "s", "a": "old"})
    tree.take()
    os.utime(tree.shadow.manifests()[0], (1, 1))
    tree.put({"a": "new"})
    new = tree.take()
    tree.keeper.prune({"": tree.settings})
    assert [found.id for found in tree.shadow.checkpoints()] == [new.id]
    assert {path.replace("/", "") for path in contents(tree.shadow.objects)} == new.contents
    os.utime(tree.shadow.manifests()[0], (1, 1))
    tree.keeper.prune({"": tree.settings})
    assert not tree.shadow.folder.exists()


def test_the_total_size_holds_without_waiting_for_the_next_pruning(tree):
    tree.settings, noise = CheckpointSettings(max_total_mb=1), random.Random(1)
    for _ in range(10):
        tree.put({"data.bin": noise.randbytes(300_000), "more.bin": noise.randbytes(300_001)})
        last = tree.take()
        assert stored_bytes(tree) <= 2**20
    assert list(last.left_out) == ["more.bin"]
    assert tree.shadow.get(last.files["data.bin"].id) == (tree.root / "data.bin").read_bytes()


def test_parallel_sessions_share_one_checkpoint(tree):
    tree.put({"a.txt": "a"})

    def take(_):
        session = Tree(tree.machine, tree.root)
        return session.take().id

    with ThreadPoolExecutor(6) as pool:
        assert len(set(pool.map(take, range(6)))) == 1


CHURN = """
import itertools, pathlib, sys
from foreman_daemon.core.case import Place
from foreman_daemon.core.settings import CheckpointSettings
from foreman_daemon.workspace.checkpoints import Checkpoints
place = Place(*sys.argv[1:])
for turn in itertools.count():
    for number in range(100):
        pathlib.Path(place.root, f"f{number}").write_text(f"{id(place)} {turn} {number}")
    Checkpoints(place.data_dir).take(place, CheckpointSettings(), "")
"""


def test_a_kill_in_mid_checkpoint_leaves_every_checkpoint_whole(tree):
    place, objects = tree.place, 0
    for more in (130, 50, 170):
        churn = subprocess.Popen([sys.executable, "-c", CHURN, place.cwd, place.root, place.home, place.data_dir])
        objects += more
        try:
            wait_for(lambda wanted=objects: len(list(tree.shadow.objects.glob("*/*"))) >= wanted)
        finally:
            churn.kill()
            churn.wait()
    files = contents(tree.root)
    tree.take()
    for checkpoint in tree.shadow.checkpoints():
        assert len([tree.shadow.get(version.id) for version in checkpoint.files.values()]) == 100
    tree.wipe()
    tree.undo()
    assert contents(tree.root) == files


@pytest.mark.parametrize("crowd", ["src/{}.csv", "runs/{}/r.csv", "secrets/{}.csv", "untracked/{}.txt", "n/{}"])
def test_a_crowd_leaves_room_for_keys_and_odd_files_and_is_named(tree, monkeypatch, crowd):
    for module, limit in ((capture, "MOST_FILES"), (survey, "MOST_IGNORED"), (survey, "MOST_IN_IGNORED_FOLDER")):
        monkeypatch.setattr(module, limit, 40)
    monkeypatch.setattr(capture, "MOST_NAMED_AS_LEFT_OUT", 5)
    monkeypatch.setattr(names, "MOST_PRECIOUS_ALIKE", 10)
    wanted = [".env", "secrets/deep/key.pem", "src/z/plan.private", "untracked/zz.md"]
    many = [crowd.format(number) for number in range(120)]
    tree.put({".git/info/exclude": "*.csv\nsecrets/\n*.private\n"} | dict.fromkeys(wanted, "only copy\n" * 50))
    tree.put(dict.fromkeys(many, "1"))
    taken = tree.take()
    assert taken.files.keys() >= set(wanted) and 0 < len(taken.left_out) <= 5
    assert all(path in taken.files or taken.misses(path) for path in many)
    assert not taken.misses("src/new.py")


def test_each_tree_is_pruned_by_the_settings_of_its_callers(tree, folder):
    for each, name in ((tree, "/long.toml"), (tree, ""), (folder, "")):
        each.keeper.take(each.place, each.settings, "", settings_file=name)
        os.utime(each.shadow.manifests()[0], (time.time() - 10 * 86400,) * 2)
    assert tree.keeper.settings_files() == {"", "/long.toml"}
    tree.keeper.prune({"": tree.settings, "/long.toml": CheckpointSettings(max_age_days=90)})
    assert (len(tree.shadow.ids()), len(folder.shadow.ids())) == (1, 0)
