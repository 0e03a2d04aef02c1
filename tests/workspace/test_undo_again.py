"""Undos that fail, are interrupted or are repeated, and what none of them may destroy."""

import contextlib
import errno
import itertools
import os
import random
from unittest import mock

import pytest

from foreman_daemon.core.errors import Unavailable
from foreman_daemon.core.settings import CheckpointSettings
from foreman_daemon.workspace.checkpoints import disk, shadow
from foreman_daemon.workspace.checkpoints.model import CheckpointKind
from tests.workspace.tree import Tree, cleared, contents

FULL = OSError(errno.ENOSPC, "No space left on device")
MINE = {"README.md": "mine\n", "notes.md": "notes\n", ".env": "K=1\n"}


@contextlib.contextmanager
def trouble(error, after):
    """Each write to the tree but the first few raises `error`."""
    real, count = disk.replace_file, itertools.count()

    def replace_file(*arguments):
        if next(count) >= after:
            raise error
        real(*arguments)

    with mock.patch.object(disk, "replace_file", replace_file), contextlib.suppress(KeyboardInterrupt):
        yield


def wrecked(tree):
    tree.put(MINE)
    good = contents(tree.root)
    tree.take()
    tree.wipe()
    return good


def ignoring(tree, patterns):
    tree.put({".gitignore": patterns})
    tree.commit()


@pytest.mark.parametrize("error", [FULL, KeyboardInterrupt()])
def test_a_repeat_finishes_the_job_and_the_next_takes_it_all_back(tree, error):
    good = wrecked(tree)
    for _ in range(2):
        with trouble(error, after=1):
            tree.undo()
    assert len(contents(tree.root)) == 2 and tree.plan().choice.resumes
    assert (tree.undo().failed, contents(tree.root)) == ({}, good)
    tree.undo()
    assert contents(tree.root) == {}


@pytest.mark.parametrize("since", [{}, {"a": "the agent's answer\n"}])
def test_an_unfinished_undo_is_finished_in_a_later_turn(tree, since):
    tree.put({"a": "good\n", "b": "good\n"})
    tree.take()
    tree.put({"a": "bad\n", "b": "bad\n"})
    with trouble(KeyboardInterrupt(), after=1):
        tree.undo()
    tree.take()
    tree.put(since)
    tree.undo()
    assert (tree.read("a"), tree.read("b")) == ("good\n", "good\n")


def test_a_repeat_is_as_exact_as_the_first_and_clears_what_a_kill_left(tree):
    good = wrecked(tree)
    tree.put({"junk": "x" * 2000})
    tree.settings = CheckpointSettings(max_file_mb=0.001)
    assert list(tree.undo(exact=True).failed) == ["junk"]
    tree.put({"shop/.foreman-0123456789ab": "half"})
    tree.settings = CheckpointSettings()
    tree.undo()
    assert contents(tree.root) == good


@pytest.mark.parametrize("asked", [False, True])
def test_a_later_turn_does_not_return_to_the_wreck(tree, asked):
    tree.take()
    good = wrecked(tree)
    if asked:
        tree.take()
    tree.undo()
    tree.take()
    tree.put({"new.py": "new\n"})
    assert tree.plan() is None
    tree.undo(exact=True)
    assert contents(tree.root) == good


@pytest.mark.parametrize("asked", [False, True])
def test_a_second_wreck_is_undone_and_not_taken_for_a_change_of_mind(tree, asked):
    good = wrecked(tree)
    tree.undo()
    tree.git("clean", "-qfdx")
    if asked:
        tree.take()
        tree.put({"shop/price.py": "sorry\n"})
    tree.undo()
    assert contents(tree.root) == good


def test_one_path_after_another(tree):
    good = wrecked(tree)
    tree.take()
    for paths in (["shop/price.py"], ["notes.md"], ["shop/", "tests"]):
        tree.undo(paths=paths)
    assert sorted(contents(tree.root)) == ["notes.md", "shop/price.py", "shop/stock.py", "tests/test_price.py"]
    tree.take()
    tree.undo()
    assert contents(tree.root) == good


def test_what_a_clean_filter_hides_from_git_is_held(tree):
    tree.git("config", "filter.nb.clean", "grep -v OUTPUT")
    tree.put({".gitattributes": "*.ipynb filter=nb\n", "a.ipynb": "one\nOUTPUT 1\n"})
    os.utime(tree.root / "a.ipynb", (1, 1))
    tree.commit()
    tree.take()
    tree.put({"a.ipynb": None})
    tree.undo()
    assert tree.read("a.ipynb") == "one\nOUTPUT 1\n"


@pytest.mark.parametrize("attribute", ["filter=lfs", "text"])
def test_a_file_that_git_calls_clean_is_not_taken_for_its_commit(tree, attribute):
    tree.git("config", "filter.lfs.clean", "head -1")
    tree.put({".gitattributes": f"a.txt {attribute}\n", "a.txt": "one\n"})
    tree.commit()
    tree.take()
    tree.put({"a.txt": "two\r\n" * 400})
    os.utime(tree.root / "a.txt", (1, 1))
    tree.commit()
    tree.settings = CheckpointSettings(max_file_mb=0.001)
    assert list(tree.undo().failed) == ["a.txt"]
    tree.settings = CheckpointSettings()
    before = tree.undo().before
    assert tree.read("a.txt") == "one\n"
    tree.undo(before)
    assert (tree.root / "a.txt").read_bytes() == b"two\r\n" * 400


def test_a_large_file_that_its_commit_holds_may_be_replaced(tree):
    tree.settings = CheckpointSettings(max_file_mb=0.001)
    tree.take()
    tree.put({"README.md": "x" * 2000})
    tree.commit()
    assert (tree.undo().failed, tree.read("README.md")) == ({}, "# shop\n")
    tree.undo()
    assert tree.read("README.md") == "x" * 2000


@pytest.mark.parametrize("rules", [".gitignore", ".git/info/exclude", "../../.config/git/ignore"])
@pytest.mark.parametrize("committed", [False, True])
def test_exact_keeps_what_was_ignored_then_and_a_finish_does_not_count_it(tree, rules, committed):
    old = ["out/results.csv", "run.log", *(f"src/{number}.o" for number in range(600))]
    tree.put({rules: "out/\n*.log\n*.o\n"} | dict.fromkeys(old, "a week's run\n"))
    job = tree.job()
    tree.put({rules: "", "run.log": "and a day's\n", "bin/new.sh": "new\n"})
    if committed:
        tree.commit()
    assert tree.changes(job).keys() >= {"run.log", "bin/new.sh"}
    assert "out/results.csv" not in tree.changes(job)
    tree.undo(exact=True)
    assert all((tree.root / name).exists() for name in old) and not (tree.root / "bin/new.sh").exists()


def test_a_file_that_is_written_during_the_undo_stays(tree):
    tree.take()
    tree.put({"README.md": "bad\n", "shop/price.py": "bad\n"})
    real = disk.replace_file

    def meanwhile(*arguments):
        real(*arguments)
        tree.put({"shop/price.py": "saved just now\n"})

    with mock.patch.object(disk, "replace_file", meanwhile):
        assert tree.undo().failed == {"shop/price.py": "it was changed during the undo"}
    assert tree.read("shop/price.py") == "saved just now\n"


def test_a_link_to_itself_in_a_folders_place_hides_no_loss(tree):
    good = wrecked(tree)
    (tree.root / "shop").symlink_to("shop")
    assert (tree.undo().failed, contents(tree.root)) == ({}, good)


@pytest.mark.skipif(os.geteuid() == 0, reason="no folder is closed to root")
@pytest.mark.parametrize("mode", [0o555, 0])
def test_a_closed_folder_fails_alone_until_it_is_opened(tree, mode):
    tree.put({"shop/price.py": "mine\n"})
    good = wrecked(tree)
    tree.put({"shop/price.py": "bad\n"})
    (tree.root / "shop").chmod(mode)
    failed = tree.undo().failed
    (tree.root / "shop").chmod(0o755)
    assert failed["shop/price.py"] == "Permission denied" and tree.read("notes.md") == "notes\n"
    assert (tree.undo().failed, contents(tree.root)) == ({}, good)


def test_with_no_room_for_its_own_checkpoint_an_undo_changes_nothing(tree):
    tree.take()
    tree.put({"README.md": "only copy\n"})
    with mock.patch.object(shadow, "replace_file", side_effect=FULL), pytest.raises(Unavailable, match="nothing was"):
        tree.undo()
    assert tree.read("README.md") == "only copy\n"


def test_an_undo_does_not_rely_on_a_damaged_copy(tree):
    good = tree.take()
    tree.put({"README.md": "only copy\n"})
    content_id = tree.take().files["README.md"].id
    (tree.shadow.objects / content_id[:2] / content_id[2:]).write_bytes(b"damage")
    tree.undo(tree.undo(good.id).before)
    assert tree.read("README.md") == "only copy\n"


@pytest.mark.parametrize("where", ["service", "repos/a/service", "vendor/service", "tmp"])
def test_an_ignored_repository_is_held_but_is_no_part_of_the_job(tree, where):
    ignoring(tree, f"/{where.split('/')[0]}/\n")
    tree.git("clone", "-q", tree.machine.repo(), where)
    inner = Tree(tree.machine, tree.root / where)
    inner.put(MINE)
    good, job = contents(tree.root), tree.job()
    inner.wipe()
    assert tree.changes(job) == {}
    tree.undo()
    assert contents(tree.root) == good


NAMES = ["a", "b", "a/x", "b/x/z", "n.ipynb", "w.txt", ".env", "out/r.csv", "sub/s", os.fsdecode(b"caf\xe9")]
GIT = ["add -A", "commit -qam More --allow-empty", "reset -q --hard", "clean -qfdx", "stash -qu"]


def shape(tree):
    return {path: found if isinstance(found, str) else found[1] for path, found in contents(tree.root).items()}


def stir(tree, dice):
    for _ in range(dice.randint(2, 7)):
        what = dice.choice(["write"] * 4 + ["large", "link", "gone", "gone", "ignore", "git", "git"])
        if what == "git":
            tree.machine.run("git", *dice.choice(GIT).split(), cwd=tree.root)
        elif what == "ignore":
            tree.put({dice.choice([".gitignore", ".git/info/exclude"]): dice.choice(["", "out/\n.env\n", "b\nsub/\n"])})
        else:
            path = cleared(tree.root / dice.choice(NAMES))
            if what == "link":
                path.symlink_to("b")
            elif what != "gone":
                path.write_bytes(
                    f"{dice.random()}\r\nOUTPUT {dice.random()}\n".encode() * (99 if what == "large" else 1)
                )
                os.utime(path, (dice.randrange(10**9),) * 2)  # So that git trusts its index.


@pytest.mark.parametrize("seed", range(400 if os.environ.get("SOAK") else 20))
def test_nothing_that_an_undo_replaces_is_ever_unrecoverable(user, seed):
    dice, attributes = random.Random(seed), "*.ipynb filter=nb\n*.txt text\n"
    tree = Tree(user, user.repo({".gitattributes": attributes, "a": "a\n", "n.ipynb": "n\n", "w.txt": "w\n"}))
    tree.git("config", "filter.nb.clean", "sed /OUTPUT/d")
    tree.git("clone", "-q", ".", "sub")
    tree.put({".git/info/exclude": "sub/\n"})
    tree.settings, replaced = CheckpointSettings(max_file_mb=0.002), []

    def undo(*arguments):
        was = shape(tree)
        with trouble(dice.choice([FULL, KeyboardInterrupt()]), after=dice.choice([0, 1, 2, 99])):
            if (plan := tree.plan(*arguments)) and plan.acts:
                plan.carry_out(tree.settings)
        if gone := dict(was.items() - shape(tree).items()):
            replaced.append((tree.shadow.ids()[0], gone))

    for _ in range(3):
        stir(tree, dice)
        tree.take(kind=dice.choice([CheckpointKind.PROMPT, CheckpointKind.CALL]))
        stir(tree, dice)
        target = dice.choice([None, None, dice.choice(tree.shadow.ids())])
        undo(target, dice.random() < 0.5, dice.choice([(), (), dice.sample(NAMES, 3)]))
        for _ in range(dice.randint(0, 2)):
            undo()

    tree.settings = CheckpointSettings()
    for before, gone in replaced:
        assert tree.undo(before).failed == {}
        assert gone.items() <= shape(tree).items()


@pytest.mark.parametrize("seed", range(400 if os.environ.get("SOAK") else 10))
def test_interrupted_undos_end_where_a_whole_one_does(user, seed):
    dice = random.Random(seed)
    tree = Tree(user, user.repo({"a": "a\n", "b/x/z": "z\n"}))
    stir(tree, dice)
    tree.put({".gitignore": "", ".git/info/exclude": "", "notes.md": "mine\n"})
    good = shape(tree)
    tree.take()
    stir(tree, dice)
    tree.put({"notes.md": "gone\n", "last": "x"})
    with trouble(KeyboardInterrupt(), after=0):
        tree.undo(exact=True)
    while (plan := tree.plan()) and plan.choice.resumes:
        with trouble(dice.choice([FULL, KeyboardInterrupt()]), after=1):
            plan.carry_out(tree.settings)
    assert good.items() <= shape(tree).items() and "last" not in shape(tree)
