from tests.support.agent import Agent, refused
from tests.support.machine import put


def test_with_no_id_it_takes_the_latest_block_here_and_shows_it(shared):
    here, elsewhere = (Agent(shared.api().hook, shared.repo()) for _ in range(2))
    assert "no call was refused" in shared.run("foremand", "allow", cwd=here.cwd).stderr
    for agent in (here, elsewhere):
        put(agent.cwd, {"README.md": "My notes.\n"})
        agent.prompt("Fix the total.")
        assert refused(agent.bash("git checkout .")) and refused(agent.bash("git reset --hard"))
    here.write("shop/price.py", "total = 1\n")
    assert refused(here.finish("All tests pass."))

    shown = shared.out("foremand", "allow", cwd=here.cwd / "tests")
    assert all(fact in shown for fact in ("discards-uncommitted-work", "README.md", "Allowed once: git reset --hard"))
    assert refused(elsewhere.bash("git reset --hard")) and refused(here.bash("git checkout ."))
    assert not refused(here.bash("git reset --hard"))
