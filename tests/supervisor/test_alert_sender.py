"""The sender, with real programs and a real database."""

import asyncio
import json
from dataclasses import asdict, replace
from pathlib import Path

import psutil
import pytest

from foreman_daemon.cli.alerts import alert_diagnoses
from foreman_daemon.config.source import ConfigSource
from foreman_daemon.core.alerts import Alert
from foreman_daemon.core.events import SessionKey
from foreman_daemon.core.session import Session
from foreman_daemon.core.settings import AlertSettings
from foreman_daemon.store import sessions
from foreman_daemon.store.database import Database
from foreman_daemon.store.schema import prepare
from foreman_daemon.supervisor.alerts import sender
from foreman_daemon.supervisor.alerts.channels import channels_of
from tests.support.machine import put

ALERT = Alert("failing", "test_total fails.", "/code/shop", "claude", "s")
ODD = '-u $(touch x) "<b>&\\074" \x1b[31m\0'


def send(machine, *alerts):
    """As one life of the daemon. Each is an alert and its cause."""

    async def life():
        prepare(path := Path(machine.layout.database))
        config = ConfigSource(machine.layout.data_dir).load(machine.env)
        async with Database(path) as database:
            await sessions.find_or_create(database, Session(key=SessionKey("claude", "s"), cwd="/"), 0, 1)
            alerter = sender.AlertSender(machine.layout, database)
            for alert, cause in alerts:
                alerter.send(config, alert, cause)
            await alerter.close()

    asyncio.run(life())


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    monkeypatch.setattr(sender, "CLOSING_SECONDS", 60)


def runs(machine, script):
    machine.configure(f"[alerts]\ncommand = {json.dumps(['sh', '-c', script])}\n")


def test_one_cause_alerts_once_also_across_a_restart(machine):
    runs(machine, "cat >> ~/alerts")
    send(machine, (ALERT, "a"), (ALERT, "a"))
    send(machine, (ALERT, "a"), (replace(ALERT, kind="ci"), "b"))
    lines = (machine.home / "alerts").read_text().splitlines()
    assert list(map(json.loads, lines)) == [asdict(ALERT), asdict(ALERT) | {"kind": "ci"}]


def test_the_text_is_redacted_and_short(machine):
    runs(machine, "cat >> ~/alerts")
    token = "ghp_" + "a1B2" * 9
    send(machine, (replace(ALERT, text=f"{token} {ODD}" + " and so on" * 9999), "a"))
    text = json.loads((machine.home / "alerts").read_text())["text"]
    assert token not in text and "$(touch x)" in text and text.isprintable() and len(text) < 1100


def test_the_desktop_gets_text_and_no_option_or_markup():
    alert = replace(ALERT, text='-u "<b>&\\074"')
    (linux,), (mac,) = (channels_of(AlertSettings(desktop=True), platform) for platform in ("linux", "darwin"))
    assert linux.call(alert)[0][-3:] == ("--", "foreman: shop (claude)", '-u "&lt;b&gt;&amp;\\\\074"')
    assert mac.call(alert)[0] == (*mac.command, "--", "foreman: shop (claude)", alert.text)


def test_a_failure_is_named_until_an_alert_goes_out(machine):
    runs(machine, "test -e ~/up || { echo no route >&2; exit 7; }")
    send(machine, (ALERT, "a"))
    (found,) = alert_diagnoses(machine.layout)
    assert found.status == "fault" and "status 7: no route" in found.detail
    put(machine.home, {"up": ""})
    send(machine, (ALERT, "b"))
    assert [each.status for each in alert_diagnoses(machine.layout)] == ["ok"]


def test_one_that_hangs_is_ended_with_all_that_it_started(machine, monkeypatch):
    monkeypatch.setattr(sender, "TIMEOUT_SECONDS", 2)
    runs(machine, "trap '' TERM; sleep 600 & echo $! > ~/pid; wait")
    send(machine, (ALERT, "a"))
    pid = int((machine.home / "pid").read_text())
    assert not psutil.pid_exists(pid) or psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    assert "timed out" in next(alert_diagnoses(machine.layout)).detail


def test_a_missing_program_is_named_before_any_alert(machine):
    machine.configure('[alerts]\ncommand = ["no-such-pager"]\n')
    assert "no-such-pager is not found" in next(alert_diagnoses(machine.layout)).detail


def test_install_says_how_to_switch_them_on(machine):
    assert "[alerts]\n  desktop = true" in machine.out("foremand", "install", "claude")
    runs(machine, "true")
    assert "[alerts]" not in machine.out("foremand", "install", "claude")
