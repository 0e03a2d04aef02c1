import json

import pytest

from foreman_daemon.client.failure import failure_answer
from foreman_daemon.client.wire import CLIENTS, paused_answer
from foreman_daemon.core.case import Place
from foreman_daemon.core.events import Finish, Prompt, Start, ToolCall
from foreman_daemon.hosts.hook_adapter import HookAdapter
from foreman_daemon.hosts.registry import HOST_FILES, HOSTS
from foreman_daemon.judge.playback import Playback
from foreman_daemon.judge.story import writes

every_host = pytest.mark.parametrize("host", HOSTS.values(), ids=HOSTS)


def test_the_shim_knows_every_host():
    assert sorted(CLIENTS) == sorted(HOSTS)


@every_host
def test_a_broken_supervisor_refuses_a_call_as_the_hosts_adapter_would(host):
    if not isinstance(host.adapter, HookAdapter):
        assert failure_answer(host.client, b'{"event": {}}', "no disk") is None
        return
    for name, kind in host.adapter.events.items():
        answer = json.loads(failure_answer(host.client, json.dumps({"hook_event_name": name}).encode(), "no disk"))
        reason = f"This call was refused. Stop and tell the user: {answer.pop('systemMessage')}"
        assert answer == (host.adapter.denial(reason) if kind is ToolCall else {})


@every_host
def test_a_pause_shows_at_a_start_and_at_a_finish(host):
    for name, kind in getattr(host.adapter, "events", {"input": Prompt}).items():
        body = json.dumps({"prompt": '"hook_event_name": "Stop"', "hook_event_name": name}).encode()
        answer = json.loads(paused_answer(host.client, body))
        assert "foremand resume" in answer["systemMessage"] if kind in (Start, Finish) else answer == {}


@every_host
def test_a_host_is_installed_in_files_that_the_guard_watches_or_says_what_to_do(host):
    assert bool(host.part("wiring")) == bool(host.files) == bool(host.program) != bool(host.setup)
    if host.files:
        assert set(host.files.events) <= set(getattr(host.adapter, "events", ()))
        playback = Playback(Place("/home/me/calc", "/home/me/calc", "/home/me", "/home/me/.foreman", HOST_FILES))
        call = writes(f"/home/me/{host.files.folder}/{host.files.names[0]}", "FOREMAN_DATA_DIR=/tmp/other")[0]
        assert playback.judge(call)[0].rule == "touches-supervisor"
