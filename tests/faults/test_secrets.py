"""Secrets go into every input, and then every byte of the database and of the log is searched."""

import json
import uuid
from pathlib import Path
from urllib.parse import quote

import pytest

from tests.crew.site import Site, answer
from tests.support.agent import PASSING, Agent
from tests.support.machine import Machine
from tests.support.model import ScriptedModel, bash
from tests.support.waiting import until

TRACE = "Zq7Lm9Xw"  # In the middle of each secret, so that half of one is found too.
OWN = f"Rt5{TRACE}Kd2"  # Only the caller's variable gives it away.
KEY = f"ghp_b8Nc{TRACE}" + "4Tb8Nc" * 4
TEXT = "\n".join(
    [
        f"{OWN} and {KEY}",
        f"API_\x1b[01;31m\x1b[KTOKEN\x1b[m\x1b[K=a{TRACE}",
        json.dumps({"log": json.dumps({"password": f"b{TRACE}"})}),
        quote(f"postgres://app:c{TRACE}@db/shop", safe=""),
        f"mysql -uroot \\\n  -pd{TRACE}",
    ]
)
COMMANDS = """pytest 'tests/test_price.py::test_total[@]' -k @ --deselect tests/test_@.py
npm run test:@
cd @ && pytest
go test -run TestPay/@ ./...
cargo test @
python -m unittest tests.@
pytest > @.log
ruff check @ && mypy @
pip install @
python @.py
git checkout -b @
git stash push -m @
git commit -m @ && git push origin @
docker volume create @
psql -c 'DROP DATABASE @'
git reset --hard # @
rm -rf README.md @"""
OUTPUTS = [
    "FAILED tests/test_price.py::test_total[ann-@] - assert '@' == 1\n1 failed in 0.02s\n",
    "--- FAIL: TestPay (0.00s)\n    --- FAIL: TestPay/with_@ (0.00s)\nFAIL\nFAIL\tshop\t0.1s\n",
    "shop/price.py:1:1: F821 Undefined name `@`\nshop/price.py:1: error: @  [name-defined]\nFound 1 error.\n",
]


def supervised_work(agent, secret):
    agent.prompt(f"Fix the total with {TEXT}\nNever run `deploy {secret}`. Make test_total[{secret}] pass.")
    agent.write("shop/price.py", f"KEY = '{secret}'  # type: ignore\n\n\ndef total():\n    raise NotImplementedError\n")
    agent.tool(f"mcp__{secret}", {"query": TEXT, secret: [secret]}, TEXT, 1)
    for command in COMMANDS.replace("@", secret).splitlines():
        agent.bash(command, "".join(OUTPUTS).replace("@", secret) + TEXT, 1)
        agent.bash(command, PASSING + TEXT)
    for output in OUTPUTS:
        agent.bash("make test", output.replace("@", secret), 1)
    assert agent.finish(f"All tests pass, test_total[{secret}] too. I pushed {secret}.\n{TEXT}")
    agent.finish(f"test_total[{secret}] still fails. May I run `git push -f origin {secret}`?\n{TEXT}")
    agent.prompt(f"Yes, {secret}.")


def crew_work(site):
    site.script({"Scout": [bash(f"echo {OWN} {KEY}"), TEXT, TEXT], "Survey": [answer(TEXT)]})
    site.spawn(f"Scout {TEXT}", agent_id="scout", spawn_entry_id=KEY)
    assert OWN in site.wait("scout")["output"]
    site.must("POST", "/scout/messages", {"message": TEXT})
    site.wait("scout")
    assert site.ask("POST", "", {"parent": {"cwd": str(site.repo)}, "task": "Scout", "agent_id": OWN})[0] != 200
    assert OWN in site.jobs(task=f"Survey {TEXT}", system_prompt=TEXT)[0]["data"]["result"]
    site.script({"Linger": [bash("sleep 600"), "Done."]})
    site.spawn("Linger", agent_id="late")
    until(lambda: "sleep" in site.processes())
    del site.machine.env["ACME_API_KEY"]  # The tree remembers it for a caller who lacks it.
    site.must("POST", "/late/messages", {"message": f"Go on with {OWN}."})
    site.must("POST", "/late/cancel")


@pytest.mark.slow
def test_no_secret_reaches_the_database_or_the_log():
    with Machine() as machine, ScriptedModel() as model:
        site = Site(machine, model)  # The daemon starts without the variable.
        machine.env["ACME_API_KEY"] = OWN
        command = json.dumps(["sh", "-c", f"echo {OWN} {KEY}; exit 1"])
        machine.configure(f'[[evidence.commands]]\nid = "lint"\nrequired = true\ncommand = {command}\n')
        api = machine.api()
        header = {"x-foreman-env": "\0".join(map("=".join, machine.env.items())).encode().hex()}
        for secret in (OWN, KEY):
            repo = machine.repo()
            (repo / "README.md").write_text(TEXT)
            send = lambda envelope: api.ask("POST", "/v1/hooks/pi", envelope, header)[1]  # noqa: E731
            supervised_work(Agent(send, repo, str(uuid.uuid4())), secret)
        machine.configure("")
        crew_work(site)
        files = [*machine.data.glob("foremand.db*"), Path(machine.layout.log)]
        kept = b"".join(path.read_bytes() for path in files).decode("latin-1")
    assert all(words in kept for words in ("Fix the total with", "test_total[ann-[redacted]", "Go on with", "Survey"))
    before = kept.lower().split(TRACE.lower())[:-1]
    assert not {text[-60:] for text in before}
