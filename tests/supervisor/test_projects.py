"""Settings, bans and the branch go by the path that a call concerns, wherever the agent stands."""

import pytest

from tests.support.agent import refused
from tests.support.machine import put
from tests.support.office import Office
from tests.support.trials import adopt

DEPLOY = '[[guard.commands]]\nid = "no-deploy"\npattern = "^deploy"\nreason = "CI does."\nmatch = ["deploy"]\n'
PROTECTED = '[guard]\nprotected_paths = ["migrations/"]\n'
RULES = {"AGENTS.md": "- Never edit `shop/stock.py`.\n- Never commit directly to `main`.\n"}


@pytest.fixture
def office(machine, empty_database):
    made = Office(machine, {}, empty_database)
    adopt(machine, made.repo, PROTECTED + DEPLOY, RULES | {".gitignore": ".worktrees/\n"})
    yield made
    made.close()


def submodule(office):
    office.machine.git(
        office.repo, "-c", "protocol.file.allow=always", "submodule", "add", office.machine.repo(), "lib"
    )
    return office.repo / "lib"


ELSEWHERE = [submodule, lambda office: office.machine.repo(), lambda office: office.machine.root]


@pytest.mark.parametrize("elsewhere", ELSEWHERE, ids=["submodule", "another repository", "no repository"])
def test_a_trees_rules_hold_from_anywhere_and_only_in_it(office, elsewhere):
    folder, agent = elsewhere(office), office.agent("Tidy up.")
    agent.cwd = folder
    assert agent.write(f"{office.repo}/migrations/1.sql", "")["rule"] == "protected-path"
    assert agent.write(f"{office.repo}/shop/stock.py", "")["rule"] == "banned-change"
    assert agent.bash(f"git -C {office.repo} commit --allow-empty -m x")["rule"] == "banned-command"
    assert agent.bash(f"cd {office.repo} && deploy")["rule"] == "no-deploy"
    assert not refused(agent.write("shop/stock.py", ""))


def test_another_repositorys_rules_hold_for_a_call_into_it(office):
    home, office.repo = office.repo, office.machine.repo()
    agent = office.agent("Tidy up both projects. Never run `git push`.")
    assert agent.bash(f"sed -i s/a/b/ ../{home.name}/migrations/*.sql; echo > {home}/migrations/1")["action"] == "block"
    assert f"{home.name}/AGENTS.md:1" in agent.write(f"{home}/shop/stock.py", "")["reason"]
    assert "The prompt says" in agent.bash(f"git -C {home} push")["reason"]
    assert not refused(agent.write("migrations/1.sql", "")) and not refused(agent.bash("deploy"))


def test_a_level_that_one_repository_loosens_does_not_reach_another(office):
    adopt(office.machine, office.repo, '[rules]\ndiscards-uncommitted-work = "off"\n')
    other = office.machine.repo()
    for repo in (office.repo, other):
        put(repo, {"README.md": "mine\n"})
    agent = office.agent("Tidy up.")
    assert not refused(agent.bash("git reset --hard"))
    assert agent.bash(f"git -C {other} reset --hard")["rule"] == "discards-uncommitted-work"


def test_a_worktree_has_the_repositorys_rules_and_a_branch_of_its_own(office):
    office.machine.git(office.repo, "worktree", "add", "-qb", "topic", ".worktrees/topic")
    agent = office.agent("Tidy up.")
    commit = "git commit --allow-empty -m x"
    assert not refused(agent.bash(f"cd .worktrees/topic && {commit}"))
    assert not refused(agent.bash(f"git worktree add -b new .worktrees/new && cd .worktrees/new && {commit}"))
    assert refused(agent.bash(f"git -C .worktrees/topic switch -c other; {commit}"))
    assert refused(agent.write(".worktrees/topic/shop/stock.py", ""))
    agent.cwd = office.repo / ".worktrees/topic"
    assert not refused(agent.bash(commit)) and refused(agent.bash(f"cd ../.. && {commit}"))


def test_a_session_stays_supervised_outside_the_chosen_repositories(office):
    office.machine.configure(f'[hooks]\nrepositories = ["{office.repo}"]\n')
    agent = office.agent("Tidy up.")
    agent.cwd = office.machine.root
    office.restart()
    assert agent.bash("deploy")["rule"] == "no-deploy"
