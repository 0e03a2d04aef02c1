"""Checkpoints and evidence commands, through a real daemon."""

import shutil
from concurrent.futures import ThreadPoolExecutor

from tests.support.agent import Agent, refused
from tests.support.machine import put
from tests.workspace.tree import contents, gone, script, wait_for


def details(api, agent):
    decisions = sorted(api.get(f"/v1/decisions?session={agent.id}")["decisions"], key=lambda found: int(found["id"]))
    return [decision["detail"] for decision in decisions]


def test_a_script_that_wipes_the_tree_is_undone(shared):
    repo, api = shared.repo(), shared.api()
    put(repo, {"README.md": "mine\n", "notes.txt": "mine\n", ".env": "K=1\n"})
    files, agent = contents(repo), Agent(api.hook, repo / "shop")
    agent.prompt("Tidy up with DB_PASSWORD=hunter2.")
    for name in files:
        (repo / name).unlink()
    agent.prompt("What happened to my files?")
    agent.write("../README.md", "# A new start\n")
    shown = shared.out("foremand", "undo", "--yes", cwd=repo / "shop")
    assert contents(repo) == files
    assert details(api, agent)[0]["checkpoint"] in shown and "Tidy up with DB_PASSWORD=[redacted]" in shown


def test_in_mid_run_only_the_first_event_takes_a_checkpoint(shared):
    api = shared.api()
    agent = Agent(api.hook, shared.repo())
    agent.bash("ls")
    assert [bool(detail["checkpoint"]) for detail in details(api, agent)] == [True, False]


def test_a_deleted_repository_stops_nothing(shared):
    repo, api = shared.repo(), shared.api()
    agent = Agent(api.hook, repo)
    agent.prompt("Explain the price module.")
    shutil.rmtree(repo)
    assert [agent.finish("It adds the tax."), agent.prompt("Explain the stock module.")] == [{}, {}]
    assert not any("failed and was skipped" in note for detail in details(api, agent) for note in detail["notes"])


def test_a_failed_checkpoint_is_told_once_and_blocks_nothing(machine):
    put(machine.data, {"checkpoints": "in the way"})
    api = machine.api()
    agent = Agent(api.hook, machine.repo())
    first, second = agent.prompt("Fix the price."), agent.prompt("Now fix the stock module.")
    assert not refused(first) and "No checkpoint was taken" in str(first)
    assert second == {} and "No checkpoint was taken" in details(api, agent)[1]["notes"][0]


def test_evidence_commands_run_in_order_delay_nobody_and_end_with_the_daemon(machine):
    pid = machine.home / "pid"
    script(machine.home / "bin/slow", f"test -e slow || exit 0; sleep 600 & echo $! > {pid}~; mv {pid}~ {pid}; wait")
    machine.configure("""
        evidence.commands = [
            { id = "where", command = ["pwd"], required = true },
            { id = "unwanted", command = ["false"] },
            { id = "slow", command = ["slow"], required = true },
        ]
    """)
    api, path = machine.api(), {"PATH": f"{machine.home}/bin:{machine.env['PATH']}"}
    slow, quick = (Agent(lambda event: machine.hook(event, env=path), machine.repo() / "shop") for _ in range(2))
    put(slow.cwd.parent, {"slow": ""})
    waiting = machine.api()

    def finish_slowly():
        header = {"x-foreman-env": f"PATH={path['PATH']}".encode().hex()}
        slow.send = lambda event: waiting.ask("POST", "/v1/hooks/pi", event, header)[1]
        slow.prompt("Fix the price.")
        slow.write("price.py", "total = 0\n")
        slow.finish("Done.")

    with ThreadPoolExecutor(1) as pool:
        finishing = pool.submit(finish_slowly)
        try:
            wait_for(pid.exists)
            quick.prompt("Fix the price.")
            quick.write("price.py", "total = 0\n")
            quick.finish("Done.")
            runs = [(run["id"], run["exit_code"], run["stdout"]) for run in details(api, quick)[-1]["commands"]]
            assert runs == [("where", 0, f"{quick.cwd.parent}\n"), ("slow", 0, "")]
            assert not finishing.done()
        finally:
            machine.out("foremand", "stop")
    wait_for(lambda: gone(pid))
