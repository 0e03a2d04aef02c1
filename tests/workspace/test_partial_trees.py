"""Submodules and sparse checkouts: the trees in which what is on disk is not what the commit has."""

import time

import pytest

from foreman_daemon.core.errors import Unavailable
from foreman_daemon.core.session import UserJob
from foreman_daemon.workspace.changes import changes_since, contents_then
from tests.support.agent import TICK, refused
from tests.support.machine import PROJECT
from tests.support.office import Office
from tests.support.trials import adopt, command
from tests.workspace.tree import Tree, contents

GATE = command(["grep", "-q", "shop", "lib/README.md"], paths=["*.md"])
LOCAL = ("-c", "protocol.file.allow=always")


def add_submodule(tree):
    tree.git(*LOCAL, "submodule", "add", "-q", tree.machine.repo(PROJECT), "lib")
    tree.commit()
    return Tree(tree.machine, tree.root / "lib")


def head(tree):
    return tree.git("rev-parse", "HEAD").strip()


def branch_from_here(tree):
    return UserJob(baseline=f"clean:{head(tree)}")


def move(lib):
    lib.put({"README.md": "broken\n"})
    lib.commit()


def moves(tree, job):
    found = changes_since(job, tree.place).files
    return {each.path: (each.status, each.submodule.old, each.submodule.new) for each in found if each.submodule}


@pytest.mark.parametrize("step", ["status", "add -A", "commit -qam Bump"])
def test_a_moved_submodule_is_one_change_of_a_branch(tree, step):
    lib = add_submodule(tree)
    job, old = branch_from_here(tree), head(lib)
    assert tree.changes(job) == {}
    move(lib)
    tree.git(*step.split())
    lib.put({"shop/price.py": "edited\n"})
    assert moves(tree, job) == {"lib": ("modified", old, head(lib))}
    assert list(tree.changes(job)) == ["lib", "lib/shop/price.py"]
    with pytest.raises(Unavailable, match="the submodule lib"):
        list(contents_then(job, tree.place, {"lib"}))


def test_a_submodule_that_is_added_removed_or_not_checked_out(tree):
    before, lib = branch_from_here(tree), add_submodule(tree)
    job, old = branch_from_here(tree), head(lib)
    assert moves(tree, before) == {"lib": ("added", "", old)}
    tree.git("submodule", "-q", "deinit", "lib")
    prompted = tree.job()
    tree.git("update-index", "--cacheinfo", f"160000,{'1' * 40},lib")
    assert moves(tree, job) == moves(tree, prompted) == {"lib": ("modified", old, "1" * 40)}
    assert tree.changes(tree.job()) == {}
    tree.git("rm", "-qf", "lib")
    assert moves(tree, job) == {"lib": ("deleted", old, "")}


def test_at_a_finish_its_files_are_compared_and_the_users_move_is_not_the_jobs(tree):
    lib = add_submodule(tree)
    job = tree.job()
    move(lib)
    assert tree.changes(job) == {"lib/README.md": ("modified", "# shop\n", "broken\n")}
    time.sleep(TICK)
    jobs = tree.job(), UserJob(started_at=time.time(), baseline=f"dirty:{head(tree)}")
    tree.commit()
    assert [tree.changes(each) for each in jobs] == [{}, {}]


def test_checking_a_submodule_out_changes_nothing(tree):
    lib = add_submodule(tree)
    tree.git("submodule", "-q", "deinit", "lib")
    job = tree.job()
    tree.git(*LOCAL, "submodule", "-q", "update", "--init")
    assert tree.changes(job) == {}
    lib.put({"README.md": "edited\n"})
    assert tree.changes(job) == {"lib/README.md": ("modified", "# shop\n", "edited\n")}


@pytest.mark.parametrize("is_committed", [False, True])
def test_the_trials_run_for_work_in_a_submodule(machine, empty_database, is_committed):
    office = Office(machine, {}, empty_database)
    try:
        lib = add_submodule(Tree(machine, office.repo))
        adopt(machine, office.repo, GATE)
        agent = office.agent("Reword the library's page.")
        agent.write("lib/README.md", "broken\n")
        if is_committed:
            lib.commit()
        assert refused(agent.finish("Reworded it."))
    finally:
        office.close()
    assert machine.run("foremand", "check", "--base", "main", cwd=office.repo).returncode != 0


def test_check_refuses_a_submodule_that_was_left_behind(tree):
    lib = add_submodule(tree)
    tree.git("switch", "-qc", "bump")
    move(lib)
    tree.commit()
    lib.git("checkout", "-q", "HEAD~")
    done = tree.machine.run("foremand", "check", "--base", "main", cwd=tree.root)
    assert done.returncode == 2 and "git submodule update" in done.stderr


def skip_worktree(tree):
    names = tree.git("ls-files", "tests").split()
    tree.git("update-index", "--skip-worktree", *names)
    tree.put(dict.fromkeys(names))


WAYS = {
    "cone": lambda tree: tree.git("sparse-checkout", "set", "shop"),
    "sparse index": lambda tree: tree.git("sparse-checkout", "set", "--sparse-index", "shop"),
    "patterns": lambda tree: tree.git("sparse-checkout", "set", "--no-cone", "/*", "!/tests/"),
    "skip-worktree": skip_worktree,
}


@pytest.fixture(params=WAYS)
def leave_out_tests(request, tree):
    return lambda: WAYS[request.param](tree)


def test_a_file_that_is_not_checked_out_is_as_the_index_has_it(tree, leave_out_tests):
    jobs = branch_from_here(tree), tree.job()
    tree.put({"tests/test_price.py": "changed\n", "tests/new.py": "new\n", "shop/stock.py": None})
    tree.commit()
    whole = tree.changes(jobs[0])
    leave_out_tests()
    assert not (tree.root / "tests/new.py").exists()
    assert [tree.changes(job) for job in jobs] == [whole, whole]
    assert [path for path, _, _ in contents_then(jobs[0], tree.place, whole)] == ["shop/stock.py"]
    assert list(tree.plan().acts) == ["shop/stock.py"]
    assert not tree.undo().failed and tree.read("shop/stock.py") == PROJECT["shop/stock.py"]


def test_a_staged_file_that_is_not_checked_out_is_no_deletion(tree, leave_out_tests):
    tree.put({"tests/test_price.py": "changed\n"})
    tree.commit()
    leave_out_tests()
    tree.git("reset", "-q", "--soft", "HEAD~")
    job = tree.job()
    assert (tree.take().files, tree.changes(job), tree.plan()) == ({}, {}, None)


def test_a_sparse_set_that_changes_during_a_job(tree):
    tree.put({"tests/test_price.py": "mine\n"})
    job = tree.job()
    tree.commit()
    tree.git("sparse-checkout", "set", "shop")
    assert (tree.changes(job), tree.plan()) == ({}, None)
    job = tree.job()
    tree.git("sparse-checkout", "set", "tests")
    assert (tree.changes(job), tree.plan(exact=True)) == ({}, None)


def test_work_that_was_lost_on_the_way_out_comes_back(tree, leave_out_tests):
    tree.put({"tests/test_price.py": "mine\n"})
    files, _ = contents(tree.root), tree.take()
    tree.git("checkout", "-q", ".")
    leave_out_tests()
    tree.undo()
    assert contents(tree.root) == files
