"""`make demo-crew`: a parallel batch, a long-lived child and a headless job."""

import json

from demo.shop import BREAK_TOTAL, MEND_TOTAL, PROJECT, RUN_TESTS
from demo.stage import Stage, check, heading, stage, tell
from foreman_daemon.core.events import Json
from foreman_daemon.hosts.bridges import Bridge, bridge_path
from tests.support.model import bash, by_prompt, call
from tests.support.pi import BRIDGE, Pi

LINES = {"type": "object", "properties": {"lines": {"type": "integer"}}, "required": ["lines"]}


def tool_results(scene: Stage, prompt: str) -> list[Json]:
    """Runs Pi with the crew, and gives the details of each tool's result."""
    tell("you", prompt)
    events = Pi(scene.machine, scene.model, [bridge_path(Bridge.CREW), BRIDGE]).json(scene.repo, prompt).events
    return [event["result"]["details"] for event in events if event["type"] == "tool_execution_end"]


def parallel_batch(scene: Stage) -> None:
    heading("1. Four children count lines at once, and one of them answers in the wrong form")
    counts = {name: text.count("\n") for name, text in PROJECT.items()}
    tasks = {f"Count the lines of {name}": name for name in counts}
    scripts = {
        task: [bash(f"wc -l {name}"), call("jack_subagent_result", lines=counts[name])] for task, name in tasks.items()
    }
    scripts["Count the lines of tidy.py"].insert(1, call("jack_subagent_result", lines="a few"))
    batch = call("jack", tasks=[{"task": task} for task in tasks], run_mode="parallel", schema=LINES)
    scene.model.script = by_prompt({"How long": [batch, "Counted."], **scripts})
    jobs = tool_results(scene, "How long is each file?")[0]["results"]
    tell("agent", "calls jack with four tasks and the schema {lines: integer}")
    for job in jobs:
        tell("", f"{job['agent_id']}  {job['task']}: {json.dumps(job.get('data'))}, attempts: {job['attempts']}")
    check([job.get("data") for job in jobs] == [{"lines": n} for n in counts.values()], "All four answers are valid.")
    check([job["attempts"] for job in jobs] == [1, 1, 1, 2], "The wrong one was returned to its child, and corrected.")


def long_lived_child(scene: Stage) -> None:
    heading("2. A child stays, and takes a second question")
    steps = [
        call("subagent", task="Read price.py.", agent_id="reader", tools="read"),
        call("subagent_wait", agent_id="reader"),
        call("agent_message", agent_id="reader", message="Does it handle discounts?"),
        call("subagent_wait", agent_id="reader"),
    ]
    reader = [call("read", path="price.py"), "total() adds the tax.", "No, it has no discounts."]
    scene.model.script = by_prompt({"Have a child": [*steps, "It has none."], "Read price.py": reader})
    results = tool_results(scene, "Have a child read the price code.")
    for step, result in zip(steps, results, strict=True):
        tell("agent", f"{step.name} {json.dumps(step.arguments)}")
        tell("", result.get("output") or result.get("disposition") or result["status"])
    check(results[-1]["output"] == reader[-1], "It answered in a second turn, with its first still in mind.")


def headless_job(scene: Stage) -> None:
    heading("3. A headless job answers success: true over a failing test")
    replies = [
        BREAK_TOTAL,
        RUN_TESTS,
        call("jack_subagent_result", success=True, result="Added."),
        MEND_TOTAL,
        RUN_TESTS,
        call("jack_subagent_result", success=True, result="total() takes a discount, and the tests pass."),
    ]
    scene.model.play(*replies)
    tell("you", '$ foremand run "Let total() take a discount."')
    done = scene.machine.run("foremand", "run", "Let total() take a discount.", cwd=scene.repo)
    for line in done.stderr.splitlines():
        tell("foreman" if line.startswith(("Sent back", "Receipt")) else "", line)
    tell("agent", done.stdout)
    check("test_total_includes_tax" in done.stderr, "It was sent back, with the name of the failing test.")
    check(done.returncode == 0 and "Receipt: checks pass" in done.stderr, "Its second answer came with a receipt.")


def main() -> None:
    with stage(PROJECT) as scene:
        parallel_batch(scene)
        long_lived_child(scene)
        headless_job(scene)
        check(len(scene.review(4)["agents"]) == 6, "All six children are on record.")


if __name__ == "__main__":
    main()
