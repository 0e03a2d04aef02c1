"""GitHub Copilot CLI."""

from foreman_daemon.core.host_files import HostFiles
from foreman_daemon.hosts.descriptor import Host
from foreman_daemon.hosts.lineage import Lineage

HOST = Host(
    client="copilot",
    title="Copilot CLI",
    program="copilot",
    files=HostFiles(
        ".copilot",
        "COPILOT_HOME",
        ("hooks/foreman.json", "settings.json", "config.json", "copilot/settings.json", "copilot/settings.local.json"),
        project_folder=".github",
        installed=("hooks/foreman",),
        events=("UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop"),
        switches=(r"disableAllHooks\W{1,8}(?i:true)",),
    ),
    lineage=Lineage("COPILOT_CLI", nested="COPILOT_AGENT_SESSION_ID", names_session=True),
    borrows=("claude", "timestamp"),
    reads_at=("Stop",),
)
