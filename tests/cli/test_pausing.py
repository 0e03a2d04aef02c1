import json
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from foreman_daemon.cli.filters import read_span
from foreman_daemon.client import pauses
from foreman_daemon.client.launch import holder
from foreman_daemon.client.layout import Layout
from foreman_daemon.core.errors import Invalid
from tests.support.agent import Agent, refused
from tests.support.machine import put


def is_supervised(machine, cwd):
    return refused(Agent(machine.hook, cwd).bash("foremand pause"))


def told_at_a_start(machine, cwd):
    return machine.hook({"hook_event_name": "SessionStart", "session_id": "s", "cwd": str(cwd)}, "claude")


def test_a_timed_pause_needs_no_daemon_and_ends_by_itself(machine):
    machine.out("foremand", "pause")
    [pause] = json.loads(machine.out("foremand", "pause", "--for", "30m", "--json"))["pauses"]
    assert pause["until"] == pytest.approx(time.time() + 1800, abs=120)
    assert not is_supervised(machine, machine.home) and "paused" in str(told_at_a_start(machine, machine.home))
    assert f"until {time.strftime('%H:%M', time.localtime(pause['until']))}" in machine.out("foremand", "status")
    assert holder(machine.layout) is None
    pauses.begin(machine.layout, pauses.Pause(None, time.time() - 1))
    assert is_supervised(machine, machine.home) and machine.status()["pauses"] == []


def test_a_repository_is_paused_alone(machine):
    shop, other = machine.repo(name="shop"), machine.repo(name="shop-2")
    api = machine.api()
    assert str(shop) in machine.out("foremand", "pause", "--here", cwd=shop / "tests")
    assert not is_supervised(machine, shop / "shop") and is_supervised(machine, other)
    assert "paused" in told_at_a_start(machine, shop)["systemMessage"] and told_at_a_start(machine, other) == {}
    assert [api.get(f"/v1/health?cwd={cwd}")["paused"] for cwd in (shop, other, "")] == [True, False, False]
    assert "supervised in ~/code/shop until" in machine.out("foremand", "status")
    machine.out("foremand", "pause", "--repo", other)
    assert f"Also paused in {other}" in machine.out("foremand", "resume", "--here", cwd=shop)
    assert is_supervised(machine, shop) and not is_supervised(machine, other)
    machine.out("foremand", "pause")
    assert "Still paused" in machine.out("foremand", "resume", "--repo", shop)
    assert machine.out("foremand", "resume") == "Supervising.\n" and is_supervised(machine, other)


def test_it_is_a_way_out_when_the_daemon_cannot_start(machine):
    shop = machine.repo()
    machine.out("foremand", "pause", "--repo", shop)
    (machine.data / "foremand.lock").mkdir()
    assert not is_supervised(machine, shop)
    assert machine.shim(Agent(None, machine.home).envelope({"type": "input", "text": "Hello."})).returncode == 2


def test_worktrees_and_links_go_with_their_repository_and_a_nested_one_does_not(machine):
    shop, nested, notes = machine.repo(name="shop"), machine.repo(name="shop/vendor"), machine.home / "notes"
    machine.git(shop, "worktree", "add", "-q", linked := machine.home / "linked")
    (machine.home / "link").symlink_to(shop)
    put(notes, {"old/a.txt": ""})
    for folder in (linked, notes):
        pauses.begin(machine.layout, pauses.Pause(pauses.repository_of(str(folder))[0], None))
    pauses.begin(machine.layout, pauses.Pause(str(nested), time.time() - 1))
    places = shop, linked, machine.home / "link/tests", notes / "old", nested, machine.home
    assert [bool(pauses.pause_at(machine.layout, str(each))) for each in places] == [True] * 4 + [False] * 2


@pytest.mark.parametrize("text", ["", "[]", '{"/": "soon"}', "inf", "nan", b"\xff"])
def test_a_damaged_file_pauses_nothing_but_the_plain_marker_always_does(tmp_path, text):
    put(tmp_path, {"paused-until": text, "paused-repositories": text})
    assert pauses.in_force(Layout(str(tmp_path))) == []
    put(tmp_path, {"paused": text})
    assert pauses.in_force(Layout(str(tmp_path))) == [(None, None)]


@pytest.mark.parametrize("words", ["--for 30", "--for 0m", "--for 9999d", "--repo missing", "--here --repo ."])
def test_a_wrong_option_pauses_nothing(machine, words):
    done = machine.run("foremand", "pause", *words.split())
    assert done.returncode == 1 and words.split()[0] in done.stderr and not machine.data.exists()


@settings(derandomize=True, deadline=None)
@given(st.integers(0, 99), st.integers(1, 99), st.sampled_from(["{}h{}m", "{} hours {} min", " {}H {}M "]), st.text())
def test_a_span_is_read_or_refused(hours, minutes, form, noise):
    assert read_span("--for", form.format(hours, minutes)) == hours * 3600 + minutes * 60
    with pytest.raises(Invalid):
        read_span("--for", f"-{noise}")
