"""Claude Code."""

from foreman_daemon.core.host_files import HostFiles
from foreman_daemon.hosts.descriptor import Host
from foreman_daemon.hosts.lineage import Lineage

HOST = Host(
    client="claude",
    title="Claude Code",
    program="claude",
    files=HostFiles(
        ".claude",
        "CLAUDE_CONFIG_DIR",
        ("settings.json", "settings.local.json"),
        events=("UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop"),
        switches=(r"disableAllHooks\W{1,8}(?i:true)",),
    ),
    # CLAUDECODE tells nothing: editors set it in their terminals.
    lineage=Lineage(
        "CLAUDE_CODE_CHILD_SESSION", nested="CLAUDE_CODE_EXECPATH", attended="CLAUDE_CODE_SESSION_ATTENDED"
    ),
)
