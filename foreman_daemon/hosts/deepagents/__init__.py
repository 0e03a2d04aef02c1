"""Deep Agents."""

from foreman_daemon.core.host_files import HostFiles
from foreman_daemon.hosts.descriptor import Host
from foreman_daemon.hosts.lineage import Lineage

HOST = Host(
    client="deepagents",
    title="Deep Agents",
    program="dcode",
    files=HostFiles(
        ".deepagents",
        "DEEPAGENTS_HOME",
        ("hooks.json",),
        events=("UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop"),
    ),
    lineage=Lineage("LANGSMITH_LANGGRAPH_API_VARIANT"),
)
