"""An error, a limit or a pattern that cannot be tried never reads as nothing at stake."""

import pytest

from foreman_daemon.core.patterns import Matcher, UnusablePattern
from foreman_daemon.judge import engine
from foreman_daemon.judge.guard.permission import Permission
from foreman_daemon.judge.guard.rules import command_rule
from foreman_daemon.workspace.stakes import files, search
from tests.judge.guard.world import EDIT, NEW, misjudged

SLOW, LONG_NAME = r"^(a|aa)+(a|b)\1$", "a" * 70 + ".md"


def test_an_unreadable_database_refuses_until_the_user_allows(world, monkeypatch):
    world.user(EDIT)
    agent = world.agent()
    monkeypatch.setattr(world.supervisor.database, "path", world.repo / "gone.db")  # Only new connections fail.
    assert agent.refusal("rm -rf node_modules") == ""
    said = agent.refusal("git reset --hard")
    assert "unknown-stakes" in said and "unable to open" in said
    world.run(world.supervisor.allow(world.supervisor.feed.latest))
    assert agent.refusal("git reset --hard") == ""
    world.crashes.clear()


def test_a_git_that_fails(world):
    (world.repo / ".git/index").write_text("broken")
    refused = "git reset --hard\nrm -r shop\ngit stash && git stash drop\ncp README.md shop/stock.py"
    silent = "rm -rf node_modules build/*\nfind . -name '*.o' -o -name '*.log' -delete\necho x >> README.md"
    assert misjudged(world, refused, silent, naming="git status failed") == []
    world.crashes.clear()


def test_patterns_that_cannot_be_tried_matter_only_over_someones_work(world, monkeypatch):
    monkeypatch.setattr(search, "MATCHING_SECONDS", 0.05)
    doubtful = f"""
        ls | grep -E '{SLOW}' | xargs rm
        ls | grep -E '(?<' | xargs rm
        ls | grep -E '(a{{9999}}){{9999}}' | xargs rm
        grep -rlE '{SLOW}' . | xargs rm
        find -E . -regex './{SLOW[1:]}' -delete
        find . -name '*.md' ! -perm 600 -delete
    """
    world.commit({LONG_NAME: LONG_NAME})
    assert misjudged(world, silent=f"git ls-files | grep -E '{SLOW}' | xargs rm\nfind shop -perm 600 -delete") == []
    world.user({LONG_NAME: LONG_NAME + "\n"})
    assert misjudged(world, doubtful, naming="could not be checked") == []


def test_posix_classes_and_counts_are_understood(world):
    world.user(NEW)
    assert (
        misjudged(world, r"ls | grep '^[[:alpha:]]\{5\}\.md\>' | xargs rm", "ls | grep '[[:digit:]]' | xargs rm") == []
    )


def test_a_folder_past_the_limit(world, monkeypatch):
    world.user({**{f"{top}/{n}.log": "x" for n in range(60) for top in ("runs", "node_modules")}, "runs/z/a.md": "x"})
    monkeypatch.setattr(search, "MOST_ENTRIES", 50)
    silent = "rm -rf node_modules\nfind . -name '*.log' -delete\nrm -f **/*.pyc"
    assert misjudged(world, "find . -name a.md -delete\nrm **/a.md", silent, naming="more than 50 entries") == []


def test_many_files_of_its_own_do_not_hide_one_of_the_users(world, monkeypatch):
    monkeypatch.setattr(files, "MOST_FILES", 10)
    world.user({"made/z.md": "mine\n"})
    agent = world.agent()
    agent.bash("./generate", effects={f"{top}/{n}.md": "x\n" for n in range(25) for top in ("made", "more")})
    assert "made/z.md" in agent.refusal("rm -r made")
    assert agent.refusal("rm -r more") == ""


def test_the_part_of_a_command_that_is_not_read(world):
    padding = "true a b c d e f g h;" * 1000
    assert "rm -r shop" in world.agent().refusal(f"{padding} rm -r shop; {padding}")
    assert "git clean" in world.agent().refusal("echo $(" * 200 + "git clean -f" + ")" * 200)
    assert world.agent().refusal(padding * 2) == ""


@pytest.mark.parametrize("reader", ["read_shell", "effects_of"])
def test_a_reader_that_crashes(world, monkeypatch, reader):
    monkeypatch.setattr(engine, reader, lambda *_: 1 / 0)
    assert misjudged(world, "git reset --hard", "make", naming="could not be read") == []
    world.crashes.clear()


def test_a_crash_in_reading_the_permission_permits_nothing(world, monkeypatch):
    world.user(EDIT)
    monkeypatch.setattr(Permission, "covers", lambda *_: 1 / 0)
    assert misjudged(world, "git reset --hard", naming="shop/stock.py") == []


def test_a_rule_of_the_users_that_takes_too_long(world, monkeypatch):
    monkeypatch.setattr(command_rule, "MATCHING_SECONDS", 0.05)
    world.machine.configure(f"[[guard.commands]]\nid = 'slow'\npattern = '{SLOW}'\nreason = 'No.'\nmatch = ['aaa']\n")
    assert misjudged(world, LONG_NAME, "ls", naming="took too long") == []


def test_the_time_for_patterns_is_shared():
    matcher = Matcher(0.01)
    for pattern in (SLOW, "a"):
        with pytest.raises(UnusablePattern, match="too long"):
            matcher.search(pattern, LONG_NAME)
