"""Reads a shell command."""

from collections.abc import Mapping

from foreman_daemon.core.case import Place
from foreman_daemon.core.script import Script


def read_script(command: str, place: Place, variables: Mapping[str, str]) -> Script:
    return Script()
