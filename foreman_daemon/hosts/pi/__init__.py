"""The Pi coding agent."""

from foreman_daemon.core.host_files import HostFiles
from foreman_daemon.hosts.descriptor import Host
from foreman_daemon.hosts.lineage import Lineage

HOST = Host(
    client="pi",
    title="Pi",
    program="pi",
    files=HostFiles(
        ".pi/agent",
        "PI_CODING_AGENT_DIR",
        ("settings.json",),
        project_folder=".pi",
        installed=("foreman", "extensions/foreman"),
        wires=(r"bridges/(?:pi|crew)\b",),
    ),
    lineage=Lineage("PI_SESSION_ID"),
)
