"""Who is calling, and what a new child of theirs may be."""

import os
import re
import uuid
from collections.abc import Sequence
from dataclasses import dataclass, replace

from foreman_daemon.core.errors import Conflict, Invalid
from foreman_daemon.core.redaction import redact
from foreman_daemon.core.text import excerpt
from foreman_daemon.crew.launch import Launcher
from foreman_daemon.crew.records import ROOT, Agent
from foreman_daemon.crew.requests import Parent, model_name, thinking_level
from foreman_daemon.crew.run import AgentRun
from foreman_daemon.crew.toolsets import grant, ordinary
from foreman_daemon.crew.tree import AgentTree, child_id
from foreman_daemon.hosts.wire import working_directory

PARENT = "parent"  # In a message, it stands for the sender's parent.
TASK_LIMIT = 1000


@dataclass(frozen=True)
class Caller:
    tree: AgentTree
    launcher: Launcher
    run: AgentRun | None = None  # When it is a child itself. Then nothing that it says about itself is believed.

    @property
    def id(self) -> str:
        return self.run.agent.id if self.run else ROOT

    def launching(self, pi_command: Sequence[str]) -> Launcher:
        return self.launcher if self.run else replace(self.launcher, pi_command=pi_command)

    def require(self, tool: str) -> None:
        if self.run and self.run.stopping.done():
            raise Conflict(f"the turn of {self.id!r} is being stopped")
        if self.run and tool not in self.run.agent.tools:
            at_limit = self.run.agent.depth >= self.launcher.settings.max_depth
            cause = "it is at the deepest level (max_depth under [crew])" if at_limit else "its parent did not give it"
            raise Conflict(f"the agent {self.id!r} does not have `{tool}`: {cause}")

    def require_room(self, children: int) -> None:
        limit = self.launcher.settings.max_children
        if len(self.tree.agents) + children > limit:
            raise Conflict(
                f"this session has started {len(self.tree.agents)} children, and {children} more would pass the limit "
                f"of {limit} (max_children under [crew])"
            )

    def as_parent(self, claimed: Parent) -> Parent:
        if not os.path.isdir(working_directory(claimed.cwd)):
            raise Invalid(f"cwd: {excerpt(claimed.cwd, 200)!r} is not a directory")
        return claimed.model_copy(update={"tools": self.run.agent.tools}) if self.run else claimed

    def unused_id(self, stem: str, taken: Sequence[Agent] = ()) -> str:
        number = len(self.tree.agents) + len(taken) + 1
        ids = {*self.tree.agents, *(agent.id for agent in taken)}
        while child_id(self.id, f"{stem}-{number}") in ids:
            number += 1
        return f"{stem}-{number}"

    def new_child(
        self, parent: Parent, own_id: str, task: str, tools: Sequence[str], model: str | None, thinking: str | None
    ) -> Agent:
        if not re.fullmatch(r"[A-Za-z0-9_-]{1,64}", own_id):
            raise Invalid(f"agent_id: {excerpt(own_id, 100)!r} must be 1 to 64 letters, digits, _ and -")
        if redact(own_id) != own_id:
            raise Invalid("agent_id: it holds a secret, and ids are stored; choose another")
        if own_id in (ROOT, PARENT):
            raise Invalid(f"agent_id: {own_id!r} is reserved; choose another")
        agent_id = child_id(self.id, own_id)
        if other := self.tree.agents.get(agent_id):
            cause = "was deleted, and a deleted id is never reused" if other.deleted else "already exists"
            raise Conflict(f"the agent {agent_id!r} {cause}; choose another id")
        granted = grant(tools, parent.tools, may_delegate=agent_id.count(".") + 1 < self.launcher.settings.max_depth)
        return Agent(
            id=agent_id,
            session_id=str(uuid.uuid4()),
            cwd=parent.cwd,
            task=excerpt(task, TASK_LIMIT),
            tools=granted,
            withheld_tools=[name for name in ordinary(tools) if name not in granted],
            model=model_name(model or parent.model),
            # The parent's level goes with the parent's model: another model's name may carry a level of its own.
            thinking_level=thinking_level(thinking if thinking is not None or model else parent.thinking),
        )
