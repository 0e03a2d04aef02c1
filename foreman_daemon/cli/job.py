"""Starts the job of `foremand run`, follows it and prints its answer."""

import json
import os
import signal
import sys
from contextlib import suppress

from foreman_daemon.cli.common import Json, ask, print_json
from foreman_daemon.cli.terminal import one_line
from foreman_daemon.client.layout import Layout, NoAnswer
from foreman_daemon.client.pauses import pause_at
from foreman_daemon.core.receipt import summed_up

EXIT_STATUS = {"finished": 0, "broken": 1, "gave-up": 3, "halted": 4, "cancelled": 130}  # 2 is a wrong command line.
NOT_VERIFIED = 5
POLL_MS = 30_000


def run_job(task: str, require: str | None, data_dir: str | None, as_json: bool, **choices: str | None) -> int:
    """Returns the exit status. `choices` are fields of the request: the agent, schema, model and thinking."""
    text = (sys.stdin.buffer.read() if task == "-" else os.fsencode(task)).decode("utf-8-sig", "replace")
    result = _Job(Layout(data_dir)).see_through({"task": text, "parent": {"cwd": os.getcwd()}, **choices})
    _report(result)
    if as_json:
        print_json({name: value for name, value in result.items() if name not in ("activity", "queued", "text")})
    elif "data" in result:
        print(_answer(result["data"], plain=choices.get("schema") is None, named=choices.get("agent") is not None))
    reached = (result.get("receipt") or {}).get("outcome", "missing")
    if require and result["outcome"] == "finished" and reached != require:
        _say(f"The receipt is {reached}, not {require}.")
        return NOT_VERIFIED
    return EXIT_STATUS[result["outcome"]]


class _Job:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._session = f"?client=run&session_id={os.urandom(16).hex()}"
        self._agent_id = ""
        self._interrupted = False

    def see_through(self, asked: Json) -> Json:
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            signal.signal(number, self._interrupt)
        started = ask(self._layout, "POST", f"/v1/agents/jobs{self._session}", asked)
        self._agent_id = started["jobs"][0]["agent_id"]
        if self._interrupted:
            self._interrupt()
        if pause_at(self._layout, "."):
            _say("The supervisor is paused, so this job is not supervised.")
        for note in started["notes"]:
            _say(note)
        return self._follow()

    def _interrupt(self, *_: object) -> None:
        """The wait for progress goes on, and ends when the job's processes have."""
        self._interrupted = True
        if self._agent_id:
            with suppress(NoAnswer):
                ask(self._layout, "POST", f"/v1/agents/{self._agent_id}/cancel{self._session}", start=False)

    def _follow(self) -> Json:
        asked = {"agent_ids": [self._agent_id], "timeout_ms": POLL_MS, "cancel_on_hangup": True}
        shown = 0
        while True:
            progress = ask(self._layout, "POST", f"/v1/agents/jobs/progress{self._session}", asked, start=False)
            result: Json = progress["results"][0]
            if result["queued"] and "revision" not in asked:
                _say("Waiting for a free place.")
            for line in result["activity"][shown - result["steps"] :] if result["steps"] > shown else ():
                _say(line)
            if progress["done"]:
                return result
            shown, asked["revision"] = result["steps"], progress["revision"]


def _say(line: str) -> None:
    print(one_line(line), file=sys.stderr)


def _report(result: Json) -> None:
    if receipt := result.get("receipt"):
        for line in f"Receipt: {summed_up(receipt)}".splitlines():
            _say(line)
    spent = f"{result['elapsed_ms'] / 1000:.1f} s, {result['usage']['totalTokens']} tokens"
    _say(f"{result['outcome']} ({spent}). {result.get('error', '')}")


def _answer(data: Json, plain: bool, named: bool) -> str:
    """The text of an answer in the default shape; any other as JSON. A named agent may have a shape of its own."""
    fields = {"success", "result"}
    if plain and (data.keys() == fields if named else data.keys() >= fields) and isinstance(data["result"], str):
        return data["result"]
    return json.dumps(data, indent=2)
