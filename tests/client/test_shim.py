import json
import sys

import pytest

from tests.support.agent import Agent
from tests.support.machine import BIN

GOOD = {"session_id": "s", "cwd": "/", "event": {"type": "input", "text": "Hello."}}


def changed(**fields):
    return json.dumps({name: value for name, value in (GOOD | fields).items() if value is not None})


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("", "empty"),
        ("[]", "not a JSON object"),
        ("null", "not a JSON object"),
        (json.dumps(GOOD)[:30], "not valid JSON"),
        (b"\xff\xfe{", "not valid JSON"),
        pytest.param("[" * 100_000, "nested too deeply", id="deep"),
        (changed(session_id=None), "session_id: Field required"),
        (changed(session_id=7), "session_id"),
        (changed(session_id="x" * 1001), "at most 1000"),
        (changed(cwd="relative/path"), "absolute path"),
        (changed(cwd="/a\0b"), "absolute path"),
        (changed(cwd=sys.executable), "not a directory"),
        (changed(workid="w"), "workid"),
        (changed(event={"type": "non\nsense"}), "non sense"),
        (changed(event={"type": "input", "text": " \n"}), "text"),
        (changed(event={"type": "tool_call"}), "toolName: Field required"),
        pytest.param(changed(event={"type": "input", "text": "x" * 2**24}), "16 MiB", id="huge"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_input_gets_one_line_and_changes_nothing(shared, body, cause):
    api = shared.api()
    before = api.get("/v1/decisions?limit=1")
    done = shared.shim(body)
    assert (done.returncode, done.stdout) == (2, "")
    [line] = done.stderr.splitlines()
    assert line.startswith("foreman hook: ") and cause in line
    assert api.get("/v1/decisions?limit=1") == before


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["hook", "--client", "emacs"], "unknown client 'emacs'"),
        (["hook", "--client"], "--client needs a value"),
        (["hook", "--clint", "pi"], "unknown option '--clint'"),
        (["status"], "other commands are in `foremand`"),
    ],
)
def test_bad_usage_gets_one_line(machine, arguments, cause):
    done = machine.run("foreman", *arguments, stdin=json.dumps(GOOD))
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (2, "", 1)
    assert cause in done.stderr


def test_options_take_either_form_and_any_case(shared):
    body = json.dumps(Agent(None, shared.repo()).envelope({"type": "session_start"}))
    elsewhere = {"FOREMAN_DATA_DIR": "/dev/null/none"}
    assert shared.out("foreman", "hook", "--client=PI", "--data-dir", shared.data, stdin=body, env=elsewhere) == "{}\n"


def test_a_managed_worker_is_not_supervised(machine):
    assert machine.hook("not even JSON", env={"FOREMAN_MANAGED_WORKER": "1"}) == {}
    assert not machine.data.exists()


def test_a_data_directory_that_cannot_be_made_is_named(machine):
    (machine.home / "file").touch()
    done = machine.shim(GOOD, env={"FOREMAN_DATA_DIR": str(machine.home / "file" / "data")})
    assert done.returncode == 2 and "file/data" in done.stderr and "Traceback" not in done.stderr


def test_a_warm_call_imports_next_to_nothing(shared):
    def imported(*argv, stdin=""):
        lines = shared.run(sys.executable, "-X", "importtime", *argv, stdin=stdin).stderr.splitlines()
        return {line.rpartition("|")[2].strip() for line in lines}

    shared.api()
    body = json.dumps(Agent(None, shared.repo()).envelope({"type": "session_start"}))
    extra = imported(BIN / "foreman", "hook", "--client", "pi", stdin=body) - imported("-c", "pass")
    ours = {f"foreman_daemon{name}" for name in ("", ".shim", ".version", ".client", ".client.layout", ".client.wire")}
    assert ours <= extra <= ours | {"_socket", "time", "os"}


def test_a_large_environment_travels(shared):
    env = {f"BIG_{n}": "é" * 30_000 for n in range(8)}
    assert shared.hook(Agent(None, shared.repo()).envelope({"type": "session_start"}), env=env) == {}


@pytest.mark.parametrize("git", [True, False])
def test_ordinary_extremes_work(shared, git):
    cwd = shared.repo(name="with space é") if git else shared.home / "no git here"
    cwd.mkdir(exist_ok=True)
    agent = Agent(shared.hook, cwd)
    answers = [
        agent.bash("ls"),
        agent.prompt("Summarise this.\n" + "one line of a log\n" * 12_000, added_later=True),
        agent.tool("write", {"path": "big.txt", "content": "0123456789\n" * 480_000}),
        agent.bash("cat \ud83d\0", "half \ud83d a pair, \0 and \x1b[31m", 1),
        agent.tool("bash", "not an object"),
        agent.finish("Here is \udc00 the summary."),
    ]
    assert answers == [{}] * 6


@pytest.mark.parametrize("fault", ["body", "folder", "option"])
def test_a_pause_is_advised_only_where_it_works(machine, fault):
    data = machine.home / "my data"
    data.touch() if fault == "folder" else data.mkdir()
    argv = ["foreman", "hook", "--data-dir", data, "--client", "clade" if fault == "option" else "claude"]
    body = json.dumps({"hook_event_name": "PreToolUse", "tool_input": "x" * 2**24})
    way_out = json.loads(machine.out(*argv, stdin=body))["systemMessage"].split("`")[-2]
    assert ("pause" in way_out) == (fault == "body")
    if fault == "body":
        machine.out("sh", "-c", way_out)
        assert machine.out(*argv, stdin=body) == "{}\n"
