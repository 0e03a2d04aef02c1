"""The command line and the environment of a child."""

import json
import os
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from foreman_daemon.core.crew_settings import CrewSettings
from foreman_daemon.core.errors import Invalid
from foreman_daemon.core.events import Json, SessionKey
from foreman_daemon.core.text import digest
from foreman_daemon.crew.records import Agent
from foreman_daemon.crew.toolsets import ANSWERING
from foreman_daemon.hosts.bridges import Bridge, bridge_path
from foreman_daemon.hosts.lineage import MARK_VARIABLE, PARENT_VARIABLE
from foreman_daemon.workspace.git import without_repository


def mark_prefix(data_dir: str) -> str:
    """What the marks of one daemon, and of its successors, begin with."""
    return f"{digest(data_dir)}:"


@dataclass(frozen=True)
class Launcher:
    """What the caller at the top of a tree lends to all below it. It is never stored."""

    variables: Mapping[str, str]
    settings: CrewSettings
    pi_command: Sequence[str] = ()

    def program(self) -> list[str]:
        name, *arguments = self.settings.pi_command or self.pi_command or ["pi"]
        found = shutil.which(os.path.expanduser(name), path=self.variables.get("PATH", os.defpath))
        if found is None or "\0" in "".join(arguments):
            raise Invalid(
                f"cannot find {name!r} on your PATH: install Pi (npm install -g @earendil-works/pi-coding-agent), "
                "or set pi_command under [crew] in config.toml"
            )
        return [found, *arguments]

    def environment(self, data_dir: str, mark: str, parent: SessionKey | None) -> dict[str, str]:
        lineage = {PARENT_VARIABLE: json.dumps(parent)} if parent else {}
        return {**without_repository(self.variables), **lineage, "FOREMAN_DATA_DIR": data_dir, MARK_VARIABLE: mark}


@dataclass(frozen=True)
class Brief:
    """What one turn is asked."""

    prompt: str
    instructions: str  # Added to Pi's system prompt.
    schema: Json | None = None  # For a job.
    compact: bool = False  # Compact the inherited conversation first.


def write_brief(brief: Brief, folder: Path) -> None:
    """Pi reads these from files: a command line is short, and other users can see it."""
    folder.mkdir(0o700, parents=True)
    (folder / "instructions.md").write_text(brief.instructions, "utf-8")
    (folder / "schema.json").write_text(json.dumps(brief.schema))


def command_line(launcher: Launcher, agent: Agent, brief: Brief, folder: Path, socket: str) -> list[str]:
    """RPC mode takes the task on stdin, and ends when the daemon's end of that pipe closes."""
    command = [*launcher.program(), "--mode", "rpc", "--no-prompt-templates", "--no-themes"]
    # The crew's extension goes first, so that a finish without the answer is asked for again before it is judged.
    command += ["-e", str(bridge_path(Bridge.CREW).with_name("child.js")), "-e", str(bridge_path(Bridge.PI))]
    if agent.session_file:
        command += ["--session", agent.session_file]
    else:
        command += ["--no-session", "--session-id", agent.session_id]
    tools = [*agent.tools, *(ANSWERING if brief.schema else ())]
    command += ["--tools", ",".join(tools)] if tools else ["--no-tools"]
    if not any(name.startswith("mcp__") for name in tools):
        command += ["--no-mcp"]  # --tools alone leaves them callable from a script.
    if agent.project_context == "omit":
        command += ["--no-context-files", "--no-skills"]
    options = {
        "--crew-socket": socket,
        "--model": agent.model,
        "--thinking": agent.thinking_level,
        "--append-system-prompt": brief.instructions and folder / "instructions.md",
        "--json-schema": brief.schema and folder / "schema.json",
    }
    return command + [word for flag, value in options.items() if value for word in (flag, str(value))]
