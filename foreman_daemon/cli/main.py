"""Where `foremand` starts, and where a fault becomes one line."""

import gc
import sys

from foreman_daemon.cli.commands import app
from foreman_daemon.cli.terminal import guard_streams, one_line
from foreman_daemon.client.layout import NoAnswer
from foreman_daemon.core.errors import ForemanError


def main() -> None:
    gc.set_threshold(50_000)  # Imports make many objects and little garbage.
    guard_streams()
    try:
        app(prog_name="foremand")
    except (NoAnswer, ForemanError, OSError) as error:
        sys.exit(f"foremand: {one_line(str(error))}")
    finally:
        gc.freeze()  # What has been imported is no garbage, and need not be searched for any at the exit.
