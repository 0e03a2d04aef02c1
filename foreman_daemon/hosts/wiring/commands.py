"""The shell commands of our hooks: how they are written, and how they are known again."""

import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path
from typing import Any

from foreman_daemon.core.host_files import HostFiles
from foreman_daemon.core.text import excerpt
from foreman_daemon.hosts.descriptor import PROJECT_VARIABLE
from foreman_daemon.hosts.wiring.base import PATIENCE, shim_command, shim_path

_GONE = (
    "foreman-daemon is not installed at the path that this hook names, so nothing is supervised. "
    "Install it and run: foremand install {}. Or remove its hooks from {}."
)
_GUARDED = re.compile(r"test -x .+? && exec (.+); cat >/dev/null; echo '.*'")
_SHIM_ON_PATH = '"${foremand_at%d}"'
_COMMITTED = re.compile(rf'foremand_at=.* {PROJECT_VARIABLE}=1 exec \S+ (hook --client [\w-]+); : "\$\(cat\)"')
_LAUNCHER = re.compile(r"\w+=.*|exec|(.*/)?(env|python[\d.]*)")


def users_command(client: str, path: Path, data_dir: str | None) -> str:
    """It outlives the package, and may be copied to a machine without it. The host must then go on."""
    argv = [*shim_command(), "hook", "--client", client, *(["--data-dir", data_dir] if data_dir else [])]
    present = " && ".join(f"test -x {shlex.quote(program)}" for program in (str(shim_path()), sys.executable))
    gone = json.dumps({"systemMessage": _GONE.format(client, path)})
    return f"{present} && exec {shlex.join(argv)}; cat >/dev/null; echo {shlex.quote(gone)}"


def committed_command(client: str, files: HostFiles) -> str:
    """Other programs are named `foreman` too, and none of them is run: ours lies beside `foremand`."""
    hook = f"hook --client {client}"
    above = f"$HOME/{files.folder.removesuffix(files.below_variable)}".rstrip("/")
    users_file = "/".join(filter(None, [f"${{{files.variable}:-{above}}}", files.below_variable, files.names[0]]))
    steps = [
        "foremand_at=$(command -v foremand)",
        f"grep -qs foreman_daemon {_SHIM_ON_PATH}",
        f'! grep -qs "{hook} --data-dir" "{users_file}"',  # Or two daemons would each judge the event.
        f"{PROJECT_VARIABLE}=1 exec {_SHIM_ON_PATH} {hook}",
    ]
    return " && ".join(steps) + '; : "$(cat)"'


def is_committed(command: str) -> bool:
    """Whether `install --project` wrote it."""
    return bool(_COMMITTED.fullmatch(command))


def unguarded(command: str) -> str:
    if found := _COMMITTED.fullmatch(command):
        return f"foreman {found[1]}"
    return found[1] if (found := _GUARDED.fullmatch(command)) else command


def runs_shim(command: Any) -> bool:
    """Whether `command` is `foreman hook` and no more. A longer script of the user's own is theirs to change."""
    try:
        lexer = shlex.shlex(unguarded(command) if isinstance(command, str) else "", posix=True, punctuation_chars=True)
        lexer.whitespace_split = True
        words = [word for word in lexer if not _LAUNCHER.fullmatch(word)]
    except ValueError:
        return False
    alone = not any(word in ("&&", "||", ";", "|", "&") for word in words)
    return alone and words[1:2] == ["hook"] and os.path.basename(words[0]) == "foreman"


def failure_of(command: str) -> str:
    """Runs the command as its host would, on an event that the daemon answers and does not record."""
    event = json.dumps({"hook_event_name": "Doctor", "session_id": "doctor", "cwd": "/"}).encode()
    try:
        done = subprocess.run(command, shell=True, input=event, capture_output=True, timeout=PATIENCE)
    except subprocess.TimeoutExpired:
        return f"the hook `{unguarded(command)}` gave no answer in {PATIENCE} s"
    if (done.returncode, done.stdout.strip()) == (0, b"{}"):
        return ""
    said = excerpt((done.stderr or done.stdout).decode(errors="replace").strip(), 300)
    return f"the hook `{unguarded(command)}` fails: {said or f'exit status {done.returncode}, and no answer'}"
