"""Where `foremand` starts, and where a fault becomes one line."""

import gc
import sys

from foreman_daemon.cli.terminal import guard_streams, one_line
from foreman_daemon.client.layout import NoAnswer
from foreman_daemon.core.errors import ForemanError


def main() -> None:
    gc.set_threshold(50_000)  # Imports make many objects and little garbage.
    guard_streams()
    try:
        _dispatch()
    except (NoAnswer, ForemanError, OSError) as error:
        sys.exit(f"foremand: {one_line(str(error))}")
    finally:
        gc.freeze()  # What has been imported is no garbage, and need not be searched for any at the exit.


def _dispatch() -> None:
    if sys.argv[1:2] == ["run"]:  # Typer's import would be most of what the command adds to a job.
        from foreman_daemon.cli.job import plain_arguments, run_job

        if arguments := plain_arguments(sys.argv[2:]):
            sys.exit(run_job(**arguments))
    from foreman_daemon.cli.commands import app

    app(prog_name="foremand")
