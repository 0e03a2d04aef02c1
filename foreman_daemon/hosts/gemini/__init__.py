"""Gemini CLI."""

from foreman_daemon.core.host_files import HostFiles, NamesSetting
from foreman_daemon.hosts.descriptor import Host
from foreman_daemon.hosts.lineage import Lineage


def _context_names(text: str) -> object:
    from foreman_daemon.hosts.wiring.jsonc import JsonText  # It loads a grammar, which no other host's hook needs.

    settings = JsonText(text.encode())
    return settings.get(("context", "fileName")) or settings.get(("contextFileName",))


HOST = Host(
    client="gemini",
    title="Gemini CLI",
    program="gemini",
    files=HostFiles(
        ".gemini",
        "GEMINI_CLI_HOME",
        ("settings.json", "trustedFolders.json"),
        below_variable=".gemini",
        events=("BeforeAgent", "BeforeTool", "AfterTool", "AfterAgent"),
        switches=(
            r"hooksConfig[^}]{0,2000}?\benabled\W{1,20}false",
            r"\bdisabled\W{1,20}?\[[^\]]{0,2000}?foreman",
            "DO_NOT_TRUST",  # It runs no hook in such a folder.
        ),
        instruction_names=NamesSetting("settings.json", _context_names),
    ),
    lineage=Lineage("GEMINI_CLI"),
    reads_at=("AfterAgent",),
)
