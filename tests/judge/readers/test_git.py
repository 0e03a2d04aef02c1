"""The reader of git's verbs."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from foreman_daemon.judge.guard.effects.git import git_effects
from foreman_daemon.judge.readers.git.calls import GitCall, pushed_refs, read_git
from foreman_daemon.judge.readers.shell.reader import read_script
from foreman_daemon.judge.story import PLACE

READINGS = [name for name, member in vars(GitCall).items() if isinstance(member, property)]
WORDS = "-C -c -- -f -n -b -m --hard --amend --delete HEAD origin +a:b : . '' $x $(ls) push stash commit checkout save"


def read(text):
    return read_git(read_script(text, PLACE, {}).commands[-1])


@pytest.mark.parametrize(
    ("text", "reading", "expected"),
    [
        ("git -c user.name=x commit -nm push", "commits", True),
        ("git commit --dry-run", "commits", False),
        ("git cherry-pick -n 4be07c1", "commits", False),
        ("git -C web push", "pushes", True),
        ("git push -n", "pushes", False),
        ("git stash -- a.py", "stash", ("push", ["a.py"])),
        ("git stash save 'half done'", "stash", ("push", [])),
        ("git checkout main -- a.py", "restored", ("main", ["a.py"])),
        ("git checkout -b topic main", "new_branch", "topic"),
        ("git push origin +HEAD:main :old", "refspecs", [("main", "HEAD", True), ("old", "", False)]),
        ("git stash list", "only_reads", True),
        ("git diff --output=x", "only_reads", False),
    ],
)
def test_readings(text, reading, expected):
    assert getattr(read(text), reading) == expected


def test_it_follows_the_folder_and_reads_no_other_program():
    assert read("git -C web status").command.cwd == f"{PLACE.cwd}/web"
    assert read("echo git push") is None


def test_what_a_push_printed():
    output = " * [new branch]  a -> a\n   4be07c1..9d13a6e  b -> b\n ! [rejected]  c -> c (fetch first)\n"
    assert pushed_refs(output) == [("a", "created"), ("b", "updated"), ("c", "unseen")]


@given(st.lists(st.sampled_from(WORDS.split()), max_size=7))
def test_any_words_are_read_and_what_only_reads_has_no_effect(words):
    git = read(" ".join(["git", *words]))
    readings = {name: getattr(git, name) for name in READINGS}
    assert not (list(git_effects(git)) and (readings["only_reads"] or readings["rehearses"]))
