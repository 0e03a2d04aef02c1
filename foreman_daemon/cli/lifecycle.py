"""Commands that run and stop the daemon."""

import contextlib
import os
import signal
import sys
import time

import typer

from foreman_daemon.cli.common import ask, print_json
from foreman_daemon.cli.options import AsJson, DataDir
from foreman_daemon.client.launch import claim, holder, launch
from foreman_daemon.client.layout import Layout, NoAnswer

STOP_SECONDS = 12

app = typer.Typer()


@app.command()
def serve(data_dir: DataDir = None) -> None:
    """Run the daemon in the foreground."""
    from foreman_daemon.daemon.boot import boot

    layout = Layout(data_dir)
    claimed = claim(layout)
    if claimed is None:
        raise NoAnswer(f"a daemon already serves {layout.data_dir} (pid {holder(layout)}); run `foremand stop` first")
    os.chdir("/")
    raise typer.Exit(boot(layout, *claimed, foreground=True))


@app.command()
def start(data_dir: DataDir = None, as_json: AsJson = False) -> None:
    """Start the daemon in the background. A hook does this by itself."""
    layout = Layout(data_dir)
    launch(layout, {name: value for name, value in os.environ.items() if name != "PYTHONPATH"})
    facts = {"running": True, **ask(layout, "GET", "/v1/health"), "pid": holder(layout), "socket": layout.socket}
    paused = ", paused" if facts["paused"] else ""
    _report(as_json, facts, f"foremand {facts['version']} is running (pid {facts['pid']}{paused}).")
    for problem in facts["problems"]:
        print(f"foremand: {problem}", file=sys.stderr)


@app.command()
def stop(data_dir: DataDir = None, as_json: AsJson = False) -> None:
    """Stop the daemon and its subagents. The next hook starts it again; `pause` is the off switch."""
    stopped = stop_daemon(Layout(data_dir))
    _report(as_json, {"running": False}, "Stopped." if stopped else "foremand is not running.")


def stop_daemon(layout: Layout) -> bool:
    """Whether one ran."""
    deadline = time.monotonic() + STOP_SECONDS
    stopped = None
    while (pid := holder(layout)) is not None and (stopped is None or pid == stopped):
        late = time.monotonic() - deadline
        if late > STOP_SECONDS:
            raise NoAnswer(f"the daemon (pid {pid}) does not stop; see {layout.log}")
        if pid and (stopped is None or late > 0):
            stopped = pid
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL if late > 0 else signal.SIGTERM)
        time.sleep(0.02)
    return stopped is not None


def _report(as_json: bool, facts: object, sentence: str) -> None:
    if as_json:
        print_json(facts)
    else:
        print(sentence)
