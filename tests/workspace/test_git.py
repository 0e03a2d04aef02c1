import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from foreman_daemon.workspace.git import Git, GitError, GitTimeout
from tests.support.machine import put
from tests.workspace.tree import contents, gone, script, wait_for


def test_status_is_parsed(tree):
    tree.git("mv", "README.md", "read me.md")
    tree.put({"shop/price.py": "x\n", "shop/stock.py": None, "new/a\nb": "", ".env": "", "build/a/b": ""})
    status = Git(str(tree.root)).status(ignored=True)
    assert {entry.path: entry.staged + entry.unstaged for entry in status.changed} == {
        "README.md": "D.",
        "read me.md": "A.",
        "shop/price.py": ".M",
        "shop/stock.py": ".D",
    }
    assert (status.branch, status.untracked, status.ignored) == ("main", ("new/a\nb",), (".env", "build/"))
    assert status.head == tree.git("rev-parse", "HEAD").strip()


def test_a_merge_conflict_is_a_change(tree):
    tree.put({"README.md": "stashed\n"})
    tree.git("stash")
    tree.put({"README.md": "committed\n"})
    tree.commit()
    tree.machine.run("git", "stash", "pop", cwd=tree.root)
    assert [(entry.path, entry.staged) for entry in Git(str(tree.root)).status().changed] == [("README.md", "U")]


def test_nothing_that_the_repository_names_is_run(tree):
    marker = tree.machine.home / "ran"
    program = script(tree.machine.home / "program", f"echo $0 $* >> {marker}; cat")
    tree.put({".gitattributes": "*.md filter=one diff=one\n*.py filter=a=b.c\n.gitignore filter=lfs\n"})
    tree.commit()
    keys = "core.fsmonitor diff.external diff.one.textconv filter.one.clean filter.one.smudge filter.a=b.c.process"
    for key in (*keys.split(), "filter.lfs.smudge"):
        tree.git("config", "--file", ".git/included", key, program)
    tree.git("config", "filter.one.required", "true")
    tree.git("config", "include.path", "included")
    for hook in ("post-index-change", "post-checkout", "reference-transaction"):
        script(tree.root / ".git/hooks" / hook, f"echo $0 >> {marker}")
    tree.put({"README.md": "# SHOP\n"})
    os.utime(tree.root / "shop/price.py", (1, 1))
    repository, git = contents(tree.root / ".git"), Git(str(tree.root), 60)

    assert "+# SHOP" in git.text("diff") and "+# shop" in git.text("log", "-p")
    job = tree.job()
    tree.wipe()
    assert tree.changes(job)["README.md"] == ("deleted", "# SHOP\n", None)
    assert tree.undo().unfiltered == [".gitignore"]
    assert not marker.exists()
    assert contents(tree.root / ".git") == repository
    tree.machine.run("git", "diff", cwd=tree.root)
    assert marker.exists(), "the traps were not armed"


def test_inherited_variables_and_core_worktree_move_nothing(tree, folder, monkeypatch):
    tree.git("config", "core.worktree", folder.root)
    monkeypatch.setenv("GIT_INDEX_FILE", str(folder.root / "index"))
    status = Git(str(tree.root)).status()
    assert (status.changed, status.untracked) == ((), ())


def test_a_git_inside_the_repository_is_not_used(tree, monkeypatch):
    for name in ("git", "bin/git"):
        script(tree.root / name, "echo planted")
    monkeypatch.setenv("PATH", f".::bin:{tree.root}/bin:{os.environ['PATH']}")
    assert Git(str(tree.root)).text("rev-parse", "--is-inside-work-tree") == "true"


def test_a_git_whose_prefix_is_a_repository_is_used_until_that_is_supervised(tree, monkeypatch):
    prefix = tree.machine.repo()
    script(prefix / "bin/git", "echo brewed")
    monkeypatch.setenv("PATH", f"{prefix}/bin:{os.environ['PATH']}")
    answers = [Git(str(root)).text("rev-parse", "--is-inside-work-tree") for root in (tree.root, prefix, tree.root)]
    assert answers == ["brewed", "true", "true"]


def test_neither_a_link_into_the_tree_nor_another_projects_environment_is_used(tree, monkeypatch):
    other, links = tree.machine.repo(), tree.machine.home / "links"
    script(other / "node_modules/.bin/git", "echo planted")
    links.mkdir()
    (links / "git").symlink_to(script(tree.root / "git", "echo planted"))
    monkeypatch.setenv("PATH", f"{links}:{other}/node_modules/.bin:{os.environ['PATH']}")
    assert Git(str(tree.root)).text("rev-parse", "--is-inside-work-tree") == "true"


def test_a_hanging_git_is_killed_with_its_children(tree, monkeypatch):
    pid = tree.machine.home / "pid"
    script(tree.machine.home / "bin/git", f"sleep 600 & echo $! > {pid}; wait")
    monkeypatch.setenv("PATH", f"{tree.machine.home}/bin:{os.environ['PATH']}")
    with pytest.raises(GitTimeout, match="took too long"):
        Git(str(tree.root), timeout=2).status()
    wait_for(lambda: gone(pid))


def test_one_hanging_repository_delays_no_other(tree):
    stuck = tree.machine.repo()
    os.mkfifo(stuck / ".git/pipe")
    put(stuck, {".git/config": "[include]\npath = pipe\n"})
    with ThreadPoolExecutor(1) as pool:
        hanging = pool.submit(Git(str(stuck), timeout=60).status)
        with open(stuck / ".git/pipe", "w"):  # It opens once that git reads it.
            assert Git(str(tree.root), timeout=30).status().branch == "main"
            assert not hanging.done()
            (stuck / ".git/pipe").unlink()


def test_a_failure_names_its_cause(folder):
    with pytest.raises(GitError, match="not a git repository"):
        Git(str(folder.root)).status()
