"""The real Pi and the real daemon, while a dialog is open and when the model fails."""

from tests.support.alerts import alerted
from tests.support.machine import put
from tests.support.model import Hold, Outage, bash
from tests.support.waiting import until


def test_a_dialog_is_waited_for(machine, pi, model, repo):
    alerts, api = alerted(machine), machine.api()
    put(repo, {"README.md": "Mine.\n"})
    model.play(bash("git reset --hard"), hold := Hold("I could not."))
    with pi.rpc(repo) as rpc:
        rpc.send("prompt", message="Tidy the code.")
        dialog = rpc.wait("extension_ui_request", method="confirm")
        assert "Run it anyway?" in until(alerts)[0]["text"]
        assert api.get("/v1/sessions")["sessions"][0]["phase"] == "waiting"
        rpc.send("extension_ui_response", id=dialog["id"], confirmed=False)
        until(lambda: api.get("/v1/sessions")["sessions"][0]["phase"] == "working")
        hold.release()
    assert [each["kind"] for each in alerts()] == ["waiting"]


def test_a_run_that_dies_is_shown_and_alerts(machine, pi, model, repo):
    alerts = alerted(machine)
    model.play(Outage())
    pi.print(repo, "Tidy the code.")
    assert machine.status()["sessions"][0]["phase"] == "error" and "A scripted outage." in until(alerts)[0]["text"]
