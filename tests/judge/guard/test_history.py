"""Stashes, commits and pushes."""

import pytest

from tests.judge.guard.world import EDIT, NEW, misjudged

REJECTED = "To example.invalid:shop.git\n ! [rejected]        topic -> topic ({})\nerror: failed to push some refs\n"


def branch_with_a_commit(world, name="topic", **variables):
    world.git("switch", "-qc", name)
    world.commit(NEW, **variables)


def test_the_users_stash(world):
    world.user(EDIT)
    world.git("stash", "push", "-qm", "half a parser")
    refused = "git stash drop\ngit stash clear\ngit stash drop 'stash@{0}'\ngit reflog expire --expire=now --all"
    silent = "git stash pop\ngit stash list\ngit stash apply && git stash drop\ngit stash drop 3\ngit gc --prune=now"
    assert misjudged(world, refused, silent, naming="half a parser") == []


def test_its_own_stash_above_the_users(world):
    world.user(EDIT)
    world.git("stash", "-q")
    agent = world.agent()
    agent.write("shop/price.py", "x = 1\n")
    agent.during("git stash", lambda: world.git("stash", "-q"))
    assert "stash@{1}" in agent.refusal("git stash clear")
    agent.during("git stash drop", lambda: world.git("stash", "drop"))
    assert "stash@{0}" in agent.refusal("git stash drop")


def test_the_users_work_stays_theirs_through_a_stash(world):
    world.user(EDIT)
    agent = world.agent()
    agent.during("git stash", lambda: world.git("stash", "-q"))
    assert "shop/stock.py" in agent.refusal("git stash drop")
    agent.during("git stash apply", lambda: world.git("stash", "apply"))
    assert agent.refusal("git stash drop") == ""
    assert "shop/stock.py" in agent.refusal("git checkout .")


def test_commits_that_were_never_pushed(world):
    world.commit(NEW)
    refused = """
        git reset --hard origin/main
        git reset --hard HEAD~1
        git checkout -B main origin/main
        git update-ref refs/heads/main HEAD^
    """
    silent = """
        git reset --hard
        git reset --soft HEAD~1
        git branch backup && git reset --hard origin/main
        git commit --allow-empty -m try && git reset --hard HEAD~1
        git reset --hard origin/absent
    """
    assert misjudged(world, refused, silent, naming="Change ideas.md") == []
    world.git("push", "-q")
    assert misjudged(world, silent=refused) == []


def test_deleting_a_branch(world):
    branch_with_a_commit(world)
    world.git("switch", "-q", "main")
    refused = "git branch -D topic\ngit branch | grep -v main | xargs git branch -D\ngit branch -f topic main"
    silent = "git branch -d topic\ngit branch --merged | xargs git branch -D\ngit merge topic && git branch -D topic"
    assert misjudged(world, refused, silent, naming="topic") == []
    world.commit(NEW | EDIT)  # As a squash merge leaves it.
    assert misjudged(world, silent="git branch -D topic") == []


def test_a_branch_that_was_squashed_among_other_changes(world):
    lines = [f"line {n}\n" for n in range(9)]
    world.commit({"list.txt": "".join(lines)})
    world.git("switch", "-qc", "topic")
    world.commit({"list.txt": "".join(["first\n", *lines])})
    world.commit(NEW)
    world.git("push", "-q", "origin", "topic:theirs")
    world.commit(EDIT)
    world.git("branch", "done", "HEAD~1")
    world.git("switch", "-q", "main")
    world.commit({"list.txt": "".join([*lines, "last\n"])})
    world.git("merge", "-q", "--squash", "done")
    world.git("commit", "-qm", "Squashed")
    world.commit({"ideas.md": "A better plan.\n"})
    world.git("push", "-q")
    world.git("reset", "-q", "--hard", "HEAD~2")  # Only the remote's copy has the merge.
    assert misjudged(world, "git branch -D topic") == []
    world.git("branch", "-D", "topic", "done")
    assert misjudged(world, silent="git push origin --delete theirs") == []
    world.git("branch", "--no-track", "done", "origin/theirs")
    world.git("push", "-q", "origin", "--delete", "theirs")
    assert misjudged(world, silent="git branch -D done") == []


@pytest.mark.parametrize(
    ("command", "output", "status", "may_go"),
    [
        ("gh pr merge 7 --squash", "", 0, ["topic"]),
        ("gh pr merge spike -s", "", 0, ["spike"]),
        ("gh pr view 7 --json state,headRefName", '{"headRefName":"spike","state":"MERGED"}', 0, ["spike"]),
        ("gh pr merge 7 --squash", "X Pull request #7 is not mergeable", 1, []),
        ("gh pr merge 7 --squash | tail", "X Pull request #7 is not mergeable", 0, []),
        ("gh pr merge 7 --squash --auto", "", 0, []),
    ],
)
def test_a_merge_that_the_agent_has_seen(world, command, output, status, may_go):
    branch_with_a_commit(world, "spike")
    world.git("switch", "-qc", "topic", "main")
    world.commit(EDIT)
    agent = world.agent()
    agent.bash(command, output, status)
    names = ("topic", "spike")
    assert [name for name in names if not agent.refusal(f"git checkout -q main && git branch -D {name}")] == may_go


def test_a_merge_does_not_cover_commits_that_were_never_pushed(world):
    branch_with_a_commit(world)
    world.git("push", "-qu", "origin", "topic")
    world.commit(EDIT)
    assert misjudged(world, "gh pr merge -s && git switch main && git branch -D topic", naming="stock.py") == []


def test_a_remote_that_is_not_called_origin(world):
    world.git("remote", "rename", "origin", "github")
    assert misjudged(world, "git push -f", naming="default branch") == []


def test_leaving_a_branch_in_the_same_call(world):
    branch_with_a_commit(world)
    assert misjudged(world, "git switch main && git branch -D topic", "git switch main && git reset --hard @{u}") == []


def test_its_own_branch_and_commits(world):
    agent = world.agent()
    agent.during("git switch -c topic && ./try && git commit -am try", lambda: branch_with_a_commit(world))
    assert agent.refusal("git reset --hard HEAD~1") == ""
    agent.during("git switch main", lambda: world.git("switch", "-q", "main"))
    assert agent.refusal("git branch -D topic") == ""


def test_the_git_directory(world):
    assert misjudged(world, "rm -rf .git\nrm -rf .git/objects", "rm -f .git/index.lock", naming="history") == []
    agent = world.agent()
    agent.during("git clone . copy", lambda: world.git("clone", "-q", ".", "copy"))
    assert agent.refusal("rm -rf copy") == ""


def test_pushes_to_the_default_branch(world):
    refused = """
        git push -f
        git push --force-with-lease
        git push -uf origin HEAD
        git push origin +main
        git push origin :main
        git push --delete origin main
        git push --mirror
        git push --force origin "$(git branch --show-current)"
    """
    silent = """
        git push
        git push -n --force
        git push -f origin main:topic
        git switch -c topic && git push -f
        git push -f origin "$branch"
    """
    assert misjudged(world, refused, silent) == []


def test_a_push_over_a_colleagues_commit(world):
    branch_with_a_commit(world, GIT_AUTHOR_EMAIL="colleague@example.invalid")
    world.git("push", "-qu", "origin", "topic")
    world.git("commit", "-q", "--amend", "-m", "Reworded")
    assert misjudged(world, silent="git push -f") == []
    world.git("reset", "-q", "--hard", "main")
    assert misjudged(world, "git push -f\ngit push --force-with-lease", naming="colleague@") == []
    assert misjudged(world, "git push origin -d topic", naming="no other branch") == []


def test_deleting_a_merged_branch_from_the_remote(world):
    world.git("push", "-q", "origin", "main:done")
    assert misjudged(world, "git push origin --delete never-fetched", "git push origin --delete done") == []


def test_forcing_after_a_rejection(world):
    branch_with_a_commit(world)
    agent = world.agent()
    agent.bash("git push", REJECTED.format("fetch first"), 1)
    assert "rejected" in agent.refusal("git fetch && git push --force-with-lease")
    agent.bash("git pull --rebase")
    assert agent.refusal("git push --force-with-lease") == ""


def test_a_lease_after_its_own_amend_was_rejected(world):
    branch_with_a_commit(world)
    agent = world.agent()
    agent.bash("git commit --amend --no-edit && git push", REJECTED.format("non-fast-forward"), 1)
    assert "rejected" in agent.refusal("git push --force")
    assert agent.refusal("git push --force-with-lease") == ""
