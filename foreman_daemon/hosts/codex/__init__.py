"""Codex."""

import tomllib

from foreman_daemon.core.host_files import HostFiles, NamesSetting
from foreman_daemon.hosts.descriptor import Host
from foreman_daemon.hosts.lineage import Lineage

HOST = Host(
    client="codex",
    title="Codex",
    program="codex",
    files=HostFiles(
        ".codex",
        "CODEX_HOME",
        ("hooks.json", "config.toml"),
        events=("UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop"),
        wires=("trusted_hash",),
        switches=(
            r"\b(?:codex_)?hooks *= *false",
            r"(?m:^)\[hooks\.state[^\n]*+\n(?:[^\[\n][^\n]*+\n){0,4}enabled *= *false",
        ),
        instruction_names=NamesSetting(
            "config.toml", lambda text: tomllib.loads(text).get("project_doc_fallback_filenames"), is_fallback=True
        ),
    ),
    lineage=Lineage("CODEX_THREAD_ID", names_session=True),
    reads_at=("PermissionRequest",),
)
