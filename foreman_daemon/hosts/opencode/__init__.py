"""OpenCode."""

from foreman_daemon.core.host_files import HostFiles
from foreman_daemon.hosts.descriptor import Host
from foreman_daemon.hosts.lineage import Lineage

HOST = Host(
    client="opencode",
    title="OpenCode",
    program="opencode",
    files=HostFiles(
        ".config/opencode",
        "XDG_CONFIG_HOME",
        ("plugins/foreman.js",),
        below_variable="opencode",
        project_folder=".opencode",
        installed=("plugins/foreman",),
    ),
    lineage=Lineage("OPENCODE", nested="FOREMAN_OPENCODE_SESSION"),  # Our bridge sets the second.
)
