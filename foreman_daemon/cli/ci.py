"""What `doctor` and `init` have to say of watching CI."""

import os
import subprocess
from collections.abc import Iterator

from foreman_daemon.cli.settings import place_here
from foreman_daemon.client.layout import Layout
from foreman_daemon.config.source import ConfigSource
from foreman_daemon.core.errors import ForemanError
from foreman_daemon.hosts.wiring.base import Diagnosis
from foreman_daemon.workspace.ci.github import GITHUB, address_of, find_gh, gh_variables
from foreman_daemon.workspace.git import Git

PATIENCE_SECONDS = 20


def ci_diagnoses(layout: Layout) -> Iterator[Diagnosis]:
    """Nothing is sent, so a token that GitHub no longer takes is found only after a push."""
    source, place = ConfigSource(layout.data_dir), place_here(layout.data_dir)
    config = source.at(place, source.load(os.environ))
    if not config.settings.ci.asks_github:
        return
    variables = gh_variables(config.for_commands, place.root or "")
    if not (gh := find_gh(variables)):
        yield Diagnosis("ci", "warning", "`gh` is not on PATH, so CI is not watched", "See https://cli.github.com.")
    elif subprocess.run([gh, "auth", "token"], env=variables, capture_output=True, timeout=PATIENCE_SECONDS).returncode:
        yield Diagnosis("ci", "warning", "`gh` is not logged in, so CI is not watched", "Run `gh auth login`.")
    else:
        yield Diagnosis("ci", "ok", f"pushes to GitHub are watched through {gh}")


def is_on_github(root: str) -> bool:
    try:
        remotes = Git(root).text("config", "--get-regexp", r"^remote\..*\.url$", ok=(0, 1)).splitlines()
    except ForemanError:
        return False
    return any(address_of(line.partition(" ")[2]).startswith(f"{GITHUB}/") for line in remotes)
