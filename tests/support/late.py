"""What the tests of CI and of background checks look at."""

import json
import time

from tests.support.live import PRICE, RUN, SWAPPED, Live, looked_up
from tests.support.machine import put
from tests.support.waiting import until


def alerting(machine, settings=""):
    """Returns a reader of the alerts so far."""
    put(machine.home, {"alerts": ""})
    machine.configure(f'{settings}\n[alerts]\ncommand = ["sh", "-c", "cat >> ~/alerts"]\n')
    return lambda: [json.loads(line) for line in (machine.home / "alerts").read_text().splitlines()]


def pushed(machine, repo, push="git push -q"):
    agent = Live(machine, repo, "Swap the operands, commit and push.").put(PRICE, SWAPPED).run(RUN)
    return agent.run(f"git commit -qam Swap && {push}")


def attention(agent, since=0):
    return [(each["kind"], each["text"]) for each in agent.api.get(f"/v1/digest?since={since}")["attention"]]


def late(agent):
    return [(each["status"], each["text"]) for each in agent.api.get("/v1/status")["late"]]


def until_late(agent, status):
    return until(lambda: time.sleep(0.05) or next((text for found, text in late(agent) if found == status), ""), 30)


def checks(machine, repo, *words):
    return {each["kind"]: each["status"] for each in looked_up(machine, repo, *words)["checks"]}
