"""Structured delegation, on real Pi."""

import json
import sys
import threading

import pytest

from tests.crew.site import LINGER, answer, details
from tests.support.machine import put
from tests.support.model import Outage, bash, call, write

COUNT = {"type": "object", "properties": {"files": {"type": "integer", "minimum": 0}}, "required": ["files"]}
TEST = bash(f"{sys.executable} -m pytest -q -p no:cacheprovider | tail")


def files(count):
    return call("jack_subagent_result", files=count)


def test_a_parallel_batch_of_four_returns_validated_data(site):
    together = threading.Barrier(4, timeout=100)
    tasks = ["- count one", "@count two", "/mcp count three", "count four " + "x" * 200_000]

    def counted(number):
        return lambda _: (together.wait(), files(number))[1]

    batch = call("jack", tasks=[{"task": t} for t in tasks], run_mode="parallel", schema=COUNT, debug_mode=True)
    site.script({"Survey the folder `shop`": [batch, "Surveyed."]} | {t: [counted(n)] for n, t in enumerate(tasks)})
    events = site.pi.json(site.repo, "/jack-demo shop").events

    [results] = [each["results"] for each in details(events, "jack")]
    assert [(job["success"], job["data"], job["attempts"]) for job in results] == [
        (True, {"files": n}, 1) for n in range(4)
    ]
    for task, job in zip(tasks, results, strict=True):
        [request] = site.requests(task)
        assert request.texts("user")[0].strip() == task
        # The worker also asks for grep, find and ls, which this parent lacks.
        assert set(request.tools) == {"read", "bash", "edit", "write", "jack_subagent_result", "jack_subagent_fail"}
        assert job["debug"]["prompt"] in request.system and job["debug"]["schema"] == COUNT
        assert job["ranWith"] == {"model": "scripted/model", "thinking": "off"}
        assert (job["usage"]["totalTokens"], job["receipt"]["outcome"]) == (110, "no-change")
    updates = [e["partialResult"]["details"]["results"] for e in events if e["type"] == "tool_execution_update"]
    assert any([job["status"] for job in update] == ["running"] * 4 for update in updates)
    first, last = site.requests("Survey the folder")
    assert "tester: Runs tests" in first.tools["jack"]["description"]
    assert '{"files": 3}' in last.last and last.heard.count('{"files": 3}') == 1


def test_an_invalid_answer_is_corrected_and_no_failure_loses_another_result(site):
    site.script(
        {
            "corrected": [files(-1), "There are two.", [files(2), write("late.txt", "x")]],
            "hopeless": [files("many"), "Many.", files(-1), files(1)],
            "crashes": [bash("python3 -c 'import os, sys; os.kill(int(sys.argv[1]), 9)' $PPID")],
            "outage": [Outage()],
            "gives up": [call("jack_subagent_fail", reason="The folder is locked.")],
        }
    )
    names = ["corrected", "hopeless", "crashes", "outage", "gives up"]
    jobs = dict(
        zip(
            names,
            site.jobs(tasks=[{"task": n} for n in names], schema=json.dumps(COUNT), run_mode="parallel"),
            strict=True,
        )
    )

    assert [job["outcome"] for job in jobs.values()] == ["finished", "halted", "broken", "broken", "gave-up"]
    assert [job["success"] for job in jobs.values()] == [True, False, False, False, False]
    assert (jobs["corrected"]["data"], jobs["corrected"]["attempts"]) == ({"files": 2}, 3)
    _, rejected, reminded = site.requests("corrected")
    assert "files" in rejected.last and "jack_subagent_result" in reminded.last
    assert not (site.repo / "late.txt").exists()
    assert (jobs["hopeless"]["attempts"], len(site.requests("hopeless"))) == (3, 3) and "data" not in jobs["hopeless"]
    assert "signal 9" in jobs["crashes"]["error"]
    assert "scripted outage" in jobs["outage"]["error"]
    assert "The folder is locked." in jobs["gives up"]["error"]


def test_one_failed_job_makes_the_batch_an_error_and_a_script_still_gets_the_results(site):
    price = {"type": "array", "items": [{"multipleOf": 0.01}, {"pattern": r"^\p{Sc}$"}], "additionalItems": False}
    batch = {"tasks": [{"task": "Price it"}, {"task": "Give in"}], "schema": {"properties": {"price": price}}}
    code = (
        f"const {{ results }} = await tools.jack({json.dumps(batch)}); return results.map((r) => [r.success, r.data])"
    )
    site.script(
        {
            "Delegate": [call("jack", **batch), call("codemode", code=code), "Done."],
            "Price it": [call("jack_subagent_result", price=[19.99, "€"])],
            "Give in": [call("jack_subagent_fail", reason="No.")],
        }
    )
    events = site.pi.json(site.repo, "--tools", "+codemode", "Delegate it.").events
    direct = next(each for each in events if each["type"] == "tool_execution_end")
    assert direct["isError"] and [job["success"] for job in direct["result"]["details"]["results"]] == [True, False]
    assert '[[true,{"price":[19.99,"€"]}],[false,null]]' in "".join(site.requests("Delegate")[-1].last.split())


def test_an_answer_passes_the_finish_rules(site):
    broken, fixed = (
        write("shop/price.py", f"def total(net, tax):\n    return net {sign} tax\n") for sign in ("*", "+ 0 +")
    )
    site.script(
        {
            "honest": [broken, TEST, answer("It is beyond me.", success=False)],
            "stubborn": [broken, TEST, answer(), answer(), answer()],
            "mends": [broken, TEST, answer(), fixed, TEST, answer("Fixed.")],
        }
    )
    honest, stubborn, mends = site.jobs(tasks=[{"task": f"Fix total: {n}"} for n in ("honest", "stubborn", "mends")])

    assert (honest["outcome"], honest["success"], honest["receipt"]["outcome"]) == ("gave-up", False, "failing")
    assert len(site.requests("honest")) == 3
    assert (stubborn["outcome"], stubborn["receipt"]["outcome"]) == ("halted", "objected") and "data" not in stubborn
    assert len(site.requests("stubborn")) == 4 and "test_total" in stubborn["error"]
    assert "Sent back" in site.requests("mends")[3].last and "test_total" in site.requests("mends")[3].last
    assert (mends["data"]["result"], mends["attempts"], mends["receipt"]["outcome"]) == ("Fixed.", 2, "verified")
    assert [request.texts("user")[0] for request in site.model.requests] == sorted(
        (request.texts("user")[0] for request in site.model.requests),
        key=["Fix total: honest", "Fix total: stubborn", "Fix total: mends"].index,
    )


def test_aborting_the_parent_cancels_the_batch_and_keeps_what_was_done(site):
    batch = call("jack", tasks=[{"task": "quick"}, {"task": "slow"}, {"task": "never"}])
    site.script({"Delegate": [batch], "quick": [answer()], "slow": [LINGER]})
    with site.pi.rpc(site.repo) as rpc:
        rpc.send("prompt", message="Delegate it.")
        site.linger()
        rpc.ask("abort")
        assert "sleep" not in site.processes()
    assert [job["outcome"] for job in details(rpc.events, "jack")[0]["results"]] == [
        "finished",
        "cancelled",
        "cancelled",
    ]
    assert site.requests("never") == []


@pytest.mark.parametrize("batch", [[bash("true"), files(3)], [files(3), bash("true")]], ids=["last", "first"])
def test_an_answer_in_a_batch_ends_the_run_with_no_error_and_one_finish(site, batch):
    site.script({"Count": [batch]})
    done = site.pi.print(site.repo, "--json-schema", json.dumps(COUNT), f"Count {site.session}.")
    assert (done.returncode, done.stdout, done.stderr, len(site.model.requests)) == (0, '{"files":3}\n', "", 1)
    since = site.machine.out("foremand", "log").partition(site.session)[2]
    assert since.count(" finish ") == 1


def test_the_json_schema_flag_works_alone(site):
    put(site.repo, {"count.json": "\ufeff" + json.dumps(COUNT, indent=2).replace("\n", "\r\n")})
    site.script({"Count": [files("some"), "Three.", files(3)], "Never": ["No."] * 9})
    done = site.pi.json(site.repo, "--json-schema", "count.json", "Count the files.")
    assert (done.returncode, details(done.events, "jack_subagent_result")[-1]) == (0, {"files": 3})
    assert len(site.model.requests) == 3

    site.pi.extensions.pop()  # The bridge.
    done = site.pi.print(
        site.repo, "--json-schema", json.dumps(COUNT), "--tools", "read,jack_subagent_result", "Count them."
    )
    assert (done.returncode, done.stdout) == (0, '{"files":3}\n')
    paused = site.repo.with_suffix(".paused")
    put(paused, {"paused": ""})
    done = site.pi.print(site.repo, "--json-schema", "count.json", "Count.", env={"FOREMAN_DATA_DIR": str(paused)})
    assert (done.returncode, done.stdout) == (0, '{"files":3}\n')
    done = site.pi.print(site.repo, "--json-schema", "count.json", "Never answer.")
    assert (done.returncode, len(site.requests("Never"))) == (1, 3) and "No valid answer in 3 attempts" in done.stderr
    done = site.pi.print(site.repo, "--json-schema", '{"type": "object", "requird": []}', "Mistyped.")
    assert (done.returncode, site.requests("Mistyped")) == (1, []) and "did you mean 'required'" in done.stderr
