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
    # Our bridge sets it. OPENCODE tells nothing: the user's own terminal in its app has it too.
    lineage=Lineage("FOREMAN_OPENCODE_SESSION"),
)
