"""The real `gh`, against a stand-in for GitHub on a Unix socket. Its own settings send every request there."""

import json
import socketserver
import time
from urllib.parse import parse_qs, urlsplit

import pytest
from hypothesis import given
from hypothesis import strategies as st

from foreman_daemon.workspace.ci import github
from tests.hosts.provision import GH
from tests.support.late import alerting, attention, late, pushed, until_late
from tests.support.live import published
from tests.support.machine import put
from tests.support.serving import Handler, InBackground
from tests.support.waiting import until

SHOP, COMMIT = "github.com/ann/shop", "c" * 40
LOGIN = "{}:\n  user: ann\n  oauth_token: stand-in\n  users:\n    ann:\n      oauth_token: stand-in\n"
LISTS = {"check-runs": "check_runs", "status": "statuses", "runs": "workflow_runs"}


class Answers(Handler):
    def do_GET(self):
        url, hub = urlsplit(self.path), self.server
        hub.requests.append(self.path)
        query, key = parse_qs(url.query), LISTS[url.path.rpartition("/")[2]]
        page, size = int(query.get("page", [1])[0]), int(query["per_page"][0])
        found = hub.lists.get(key, [])
        status, headers, body = 200, {}, {key: found[(page - 1) * size : page * size]}
        if refusal := next((each for part, each in hub.refusals.items() if part in url.path), None):
            status, headers, body = refusal[0], refusal[2], {"message": refusal[1]}
        elif found[page * size :]:
            headers = {"link": f'<https://api.github.com{url.path}?per_page={size}&page={page + 1}>; rel="next"'}
        content = json.dumps(body).encode()
        self.send_response(status)
        for name, value in {"content-type": "application/json", "content-length": len(content), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)


class Hub(InBackground, socketserver.ThreadingUnixStreamServer):
    def __init__(self, path):
        super().__init__(path, Answers)
        self.lists, self.refusals, self.requests = {}, {}, []


@pytest.fixture
def hub(machine):
    if not (GH / "bin/gh").exists():
        pytest.skip("`make test-hosts` installs gh")
    machine.env["PATH"] = f"{GH}/bin:{machine.env['PATH']}"
    settings = f'version: "1"\nhttp_unix_socket: {machine.root}/hub\n'
    put(machine.home, {".config/gh/config.yml": settings, ".config/gh/hosts.yml": LOGIN.format("github.com")})
    with Hub(f"{machine.root}/hub") as made:
        yield made


def run(name, conclusion, id=1, suite=1):
    status = "completed" if conclusion else "in_progress"
    return {"id": id, "name": name, "status": status, "conclusion": conclusion, "check_suite": {"id": suite}}


def flow(conclusion, suite=1, workflow=1, event="push"):
    return run("Checks", conclusion, suite) | {"check_suite_id": suite, "workflow_id": workflow, "event": event}


def state(context, state):
    return {"context": context, "state": state}


def on_github(machine):
    repo = published(machine)
    machine.git(repo, "config", "remote.origin.pushurl", f"{repo}.git")
    machine.git(repo, "config", "remote.origin.url", "git@github.com:ann/shop.git")
    return repo


MANY = [run(f"shard {n}", "success", n) for n in range(230)]
STORIES = {
    "none at all": ([], [], [], "unknown"),
    "only skipped": ([run("a", "skipped"), run("b", "neutral")], [], [], "unknown"),
    "some skipped": ([run("a", "skipped"), run("b", "success")], [], [], "passed"),
    "cancelled": ([run("a", "cancelled"), run("b", "success")], [], [], "unknown"),
    "awaits approval": ([], [], [flow("action_required")], "unknown"),
    "timed out": ([run("a", "timed_out"), run("b", None)], [], [], "failed a"),
    "the last page": ([*MANY, run("e2e", "failure", 300)], [], [], "failed e2e"),
    "a status fails": ([run("a", "success")], [state("jenkins", "error")], [], "failed jenkins"),
    "a status is pending": ([run("a", "success")], [state("jenkins", "pending")], [], "running"),
    "statuses alone": ([], [state("jenkins", "success")], [], "passed"),
    "a job run again": ([run("a", "success", 2), run("a", "failure", 1)], [], [], "passed"),
    "a workflow run again": (
        [run("a", "failure"), run("a", "success", 2, 2)],
        [],
        [flow("failure"), flow("success", 2)],
        "passed",
    ),
    "one name in two workflows": (
        [run("a", "failure"), run("a", "success", 2, 2)],
        [],
        [flow("failure"), flow("success", 2, workflow=2)],
        "failed a",
    ),
    "jobs still to come": ([run("a", "success")], [], [flow(None)], "running"),
    "a broken workflow": ([run("a", "success")], [], [flow("startup_failure", 2)], "failed Checks"),
    "a nightly run": (
        [run("a", "success"), run("b", "failure", 2, 2)],
        [],
        [flow("failure", 2, event="schedule")],
        "passed",
    ),
    "a name of two lines": ([run('a\n{"b": 1}\u2028c', "failure")], [], [], 'failed a {"b": 1} c'),
}


@pytest.mark.hosts
@pytest.mark.parametrize("story", STORIES)
async def test_check_runs_statuses_and_workflows_are_summed_up(machine, hub, story):
    *lists, expected = STORIES[story]
    hub.lists = dict(zip(LISTS.values(), lists, strict=True))
    answer = await github.ask([SHOP], COMMIT, "", machine.env | {"GH_FORCE_TTY": "1", "CLICOLOR_FORCE": "1"})
    assert " ".join([answer.status, *answer.failing]) == expected and not answer.is_fault


@pytest.mark.hosts
async def test_a_refusal_is_a_limit_a_login_or_a_fault_and_never_a_result(machine, hub):
    async def answer(part, *refusal, repositories=(SHOP,)):
        hub.refusals = {part: refusal}
        return await github.ask(repositories, COMMIT, "", machine.env)

    hub.lists, now = {"check_runs": [run("a", "success")]}, int(time.time())
    spent = {"x-ratelimit-remaining": 0, "x-ratelimit-reset": now + 900}
    assert (await answer("/", 403, "API rate limit exceeded", spent)).not_before == now + 900
    assert now + 300 <= (await answer("/", 429, "Slow down", {"retry-after": 300})).not_before < now + 400
    assert now + 60 <= (await answer("/", 403, "You have exceeded a secondary rate limit", {})).not_before < now + 200
    assert "gh auth login" in (await answer("/", 401, "Bad credentials", {})).problem
    broken = await answer("/status", 502, "Bad gateway", {})
    assert (broken.status, broken.is_fault) == ("unknown", True)
    assert (await answer("/actions", 404, "Not Found", {})).status == "passed"
    assert (await answer("/team/", 422, "No commit", {}, repositories=(SHOP, "github.com/team/shop"))).is_fault is False


@pytest.mark.hosts
async def test_only_a_host_that_gh_is_logged_in_to_is_asked(machine, hub):
    repo = machine.repo()
    for name in ("origin", "upstream"):
        machine.git(repo, "remote", "add", name, f"https://git.example.invalid/{name}/shop.git")
    assert await github.repositories_of(str(repo), "origin", machine.env) == ()
    put(machine.home, {".config/gh/hosts.yml": LOGIN.format("git.example.invalid")})
    found = await github.repositories_of(str(repo), "origin", machine.env)
    assert found == ("git.example.invalid/origin/shop", "git.example.invalid/upstream/shop") and not hub.requests


@pytest.mark.hosts
def test_a_check_that_appears_late_fails_the_push_and_its_rerun_mends_it(machine, hub):
    alerts = alerting(machine, "[ci]\ngithub = true\npoll_seconds = 1\n")
    hub.lists = {"check_runs": [run("lint", "success")]}
    agent = pushed(machine, on_github(machine))
    until(lambda: any("/status" in path for path in hub.requests))
    hub.lists = {"check_runs": [run("lint", "success"), run("e2e", "failure", 2)]}
    assert until_late(agent, "failed").endswith("(main): e2e.")
    hub.lists = {"check_runs": [run("lint", "success"), run("e2e", "success", 3)]}
    until_late(agent, "passed")
    assert not attention(agent) and not agent.prompt("What next?") and len(alerts()) == 1


@pytest.mark.hosts
def test_no_checks_end_as_unknown(machine, hub):
    machine.configure("[ci]\ngithub = true\npoll_seconds = 0.1\n")
    agent = pushed(machine, on_github(machine))
    assert "no check was reported" in until_late(agent, "unknown")
    assert "CI gave no result" in agent.done()["text"]


@pytest.mark.hosts
def test_nothing_more_is_asked_during_a_rate_limit(machine, hub):
    machine.configure("[ci]\ngithub = true\npoll_seconds = 0.1\n")
    hub.refusals = {"/": (429, "Slow down", {"retry-after": 300})}
    agent = pushed(machine, on_github(machine))
    until(lambda: hub.requests)
    time.sleep(1.5)
    assert len(hub.requests) == 1 and late(agent)[0][0] == "running"


@pytest.mark.hosts
def test_a_logged_out_gh_is_named_once_and_in_doctor(machine, hub):
    machine.configure("[ci]\ngithub = true\npoll_seconds = 0.5\n")
    put(machine.home, {".config/gh/hosts.yml": None})
    agent = pushed(machine, on_github(machine))
    until_late(agent, "unknown")
    assert agent.done()["outcome"] == "verified"
    assert "gh auth login" in agent.prompt("What next?")["system_message"] and not agent.prompt("And?")
    assert "gh auth login" in machine.run("foremand", "doctor").stdout and not hub.requests


@pytest.mark.parametrize(
    ("url", "address"),
    [
        ("https://ann:secret@GitHub.com/ann/shop.git/", SHOP),
        ("git@github.com-work:ann/shop", SHOP),
        ("ssh://git@ssh.github.com:443/ann/shop.git", SHOP),
        ("git@github.com:123/shop.js.git", "github.com/123/shop.js"),
        ("https://github.com.example.invalid/ann/shop", "github.com.example.invalid/ann/shop"),
        ("github.com/ann/shop", ""),
        ("/srv/ann/shop.git", ""),
        ("https://github.com/ann/..", ""),
    ],
)
def test_a_remotes_address(url, address):
    assert github.address_of(url) == address


@given(st.text("a.-/:@?{ ", max_size=20))
def test_an_address_holds_nothing_but_three_names(rest):
    parts = github.address_of(f"https://github.com{rest}").split("/")
    assert parts == [""] or (len(parts) == 3 and not set("".join(parts)) & set(":@?{ "))
