import pytest

from tests.support.agent import Agent


@pytest.mark.parametrize(
    ("method", "route", "body", "status", "cause"),
    [
        ("POST", "/v1/hooks/pi", {"event": {}}, 422, "session_id"),
        ("POST", "/v1/hooks/emacs", {}, 404, "unknown client"),
        pytest.param("POST", "/v1/hooks/pi", b" " * (2**24 + 1), 413, "16 MiB", id="huge"),
        ("POST", "/v1/decisions/999999999/allow", None, 404, "no decision 999999999"),
        ("POST", "/v1/decisions/abc/allow", None, 422, "decision_id"),
        ("GET", "/v2", None, 404, "Not Found"),
    ],
)
def test_an_error_is_one_line_and_the_connection_lives_on(shared, method, route, body, status, cause):
    api = shared.api()
    got, answer = api.ask(method, route, body)
    assert got == status and cause in answer["detail"] and "\n" not in answer["detail"]
    assert api.get("/v1/health")["paused"] is False


def test_openapi_describes_the_public_routes(shared):
    paths = shared.api().get("/openapi.json")["paths"]
    assert {"/v1/hooks/{client}", "/v1/status", "/v1/sessions", "/v1/decisions", "/v1/events"} <= paths.keys()
    assert {"409", "413", "422"} <= paths["/v1/hooks/{client}"]["post"]["responses"].keys()


def test_the_user_overrules_one_call_in_one_session(shared):
    repo = shared.repo()
    agent, other = Agent(shared.hook, repo), Agent(shared.hook, repo)
    (repo / "shop/stock.py").write_text("# half done\n")
    for each in (agent, other):
        each.prompt("Fix total.")
    refusal = agent.bash("git reset --hard")
    assert refusal["overrulable"] and f"foremand allow {refusal['decision_id']}" in refusal["reason"]
    assert "git reset --hard" in shared.out("foremand", "allow", refusal["decision_id"])
    assert other.bash("git reset --hard")["action"] == "block"
    assert agent.bash("git checkout -- .")["action"] == "block"
    assert agent.bash("git reset --hard") == {}
    assert agent.bash("git reset --hard")["action"] == "block"


def test_only_a_refused_call_can_be_allowed(shared):
    agent = Agent(shared.hook, shared.repo())
    agent.prompt("Fix total.")
    agent.write("shop/price.py", "def total(net, tax):\n    return net + tax\n")
    done = shared.run("foremand", "allow", agent.finish("All tests pass.")["decision_id"])
    assert done.returncode == 1 and "refused no tool call" in done.stderr


def test_no_secret_reaches_the_database_or_the_log(machine):
    secret = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR6"
    machine.env |= {"ORDINARY": "plain-value-in-the-environment", "SHOP_API_KEY": "plain-value-of-no-known-shape"}
    agent = Agent(machine.hook, machine.repo())
    agent.prompt(f"Fix total. Use the token {secret}.")
    for _ in range(6):
        agent.bash(
            f"TOKEN={secret} pytest -k {secret}", f"FAILED t.py::test_a[{secret}] - {secret}\n1 failed in 0.1s", 1
        )
    agent.bash(f"git push --force https://me:{secret}@example.invalid/shop main")
    agent.bash("echo $SHOP_API_KEY; false", machine.env["SHOP_API_KEY"], 1)
    assert agent.finish(f"All tests pass with {secret}.")["action"] == "block"
    stored = b"".join(path.read_bytes() for path in machine.data.glob("foremand.*") if path.is_file())
    assert b"Fix total" in stored
    assert secret.encode() not in stored and b"plain-value" not in stored
