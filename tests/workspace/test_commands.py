"""`foremand checkpoints` and `foremand undo`, with no daemon."""

import json
import os
import pty
import subprocess

import pytest


@pytest.fixture
def wrecked(tree):
    tree.put({"notes.md": "mine\n", "\x1b]0;[red]x\nlie": "odd\n"})
    tree.take()
    tree.git("clean", "-qf")
    return tree


def test_without_a_terminal_it_only_shows(wrecked):
    done = wrecked.machine.run("foremand", "undo", stdin="y\n", cwd=wrecked.root / "shop")
    assert done.stdout.splitlines()[1:] == [r"  restore  \x1b]0;[red]x\nlie", "  restore  notes.md"]
    assert (done.returncode, done.stderr) == (1, "foremand: nothing was changed; `--yes` does it without asking\n")
    assert (wrecked.git("status", "--short"), len(wrecked.shadow.manifests())) == ("", 1)


@pytest.mark.parametrize(("answer", "restored"), [(b"y\n", True), (b"\n", False)])
def test_on_a_terminal_it_asks(wrecked, answer, restored):
    ours, theirs = pty.openpty()
    os.write(ours, answer)
    subprocess.run(["foremand", "undo"], stdin=theirs, cwd=wrecked.root, env=wrecked.machine.env, timeout=120)
    os.close(ours)
    os.close(theirs)
    assert (wrecked.root / "notes.md").exists() == restored


def test_json_and_a_named_checkpoint(wrecked):
    def ask(*words):
        return json.loads(wrecked.machine.out("foremand", *words, "--json", cwd=wrecked.root))

    (listed,) = ask("checkpoints")["checkpoints"]
    assert (listed["files"], listed["commit"]) == (2, wrecked.git("rev-parse", "HEAD").strip())
    done = ask("undo", listed["id"][:4], "--yes")
    assert done["applied"] and {"path": "notes.md", "action": "restore"} in done["changes"]
    assert wrecked.read("notes.md") == "mine\n"
    table = wrecked.machine.out("foremand", "checkpoints", cwd=wrecked.root)
    assert [line.split()[0] for line in table.splitlines()[2:]] == [done["before"], listed["id"]]
    assert not os.path.exists(wrecked.machine.layout.lock)


@pytest.mark.parametrize(("words", "said"), [((), "there are no checkpoints"), (("../x",), "there is no checkpoint")])
def test_a_mistake_is_one_line(tree, words, said):
    done = tree.machine.run("foremand", "undo", *words, "--yes", cwd=tree.root)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert said in done.stderr


def test_from_a_folder_that_was_deleted(wrecked):
    wrecked.machine.out("sh", "-c", "cd shop; rm -r ../shop; foremand undo --yes", cwd=wrecked.root)
    assert (wrecked.root / "shop/price.py").exists()
