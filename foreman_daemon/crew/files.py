"""The user's files that the crew reads: agents and schemas."""

import os
from collections.abc import Mapping
from pathlib import Path

from foreman_daemon.core.errors import Invalid
from foreman_daemon.core.text import excerpt

FILE_LIMIT = 2**20


def home_of(variables: Mapping[str, str]) -> str:
    return variables.get("HOME") or os.path.expanduser("~")


def pi_folder(variables: Mapping[str, str], cwd: str) -> Path:
    named = variables.get("PI_CODING_AGENT_DIR") or "~/.pi/agent"
    return Path(cwd, home_of(variables) + named[1:] if named.startswith("~") else named)


def read_text(path: Path) -> str:
    shown = excerpt(str(path), 500)
    if not os.path.isfile(path):
        raise Invalid(f"{shown}: there is no such file")
    try:
        if path.stat().st_size > FILE_LIMIT:
            raise Invalid(f"{shown}: it is over the limit of {FILE_LIMIT >> 20} MiB")
        return path.read_text("utf-8-sig")
    except UnicodeDecodeError as error:
        raise Invalid(f"{shown}: byte {error.start} is not UTF-8; save the file as UTF-8") from None
    except OSError as error:
        raise Invalid(f"{shown}: {error.strerror}") from None
