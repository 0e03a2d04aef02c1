"""Loads the samples of tools' output. `source` is "run" where the tool printed it, and "written" where it did not."""

import tomllib
from pathlib import Path

from foreman_daemon.core.case import Place
from foreman_daemon.judge.readers.shell.reader import read_script


def samples(folder):
    files = sorted((Path(__file__).parent / "samples" / folder).glob("*.toml"))
    return {file.stem: tomllib.loads(file.read_text(encoding="utf-8")) for file in files}


def command(line):
    return read_script(line, Place("/repo", "/repo", "/home/user", "/data"), {}).commands[-1]
