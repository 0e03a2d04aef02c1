"""What `status` says about the crew."""

import json

from pydantic import BaseModel

from foreman_daemon.client.launch import holder
from foreman_daemon.client.layout import Layout
from foreman_daemon.core.events import SessionKey
from foreman_daemon.crew.records import Agent
from foreman_daemon.store.crew import latest_agents
from foreman_daemon.store.database import Database

MOST_TREES = 10
MOST_AGENTS = 200


class AgentLine(BaseModel):
    """One child. A parent comes before its children."""

    agent_id: str
    client: str  # With `session_id`, the session at the top of its tree.
    session_id: str
    own_session_id: str = ""  # That of the child's own Pi.
    depth: int = 1
    state: str = ""  # The status of its latest turn.
    task: str = ""
    tokens: int = 0  # Its own and its descendants'.
    cost: float = 0


async def crew_status(database: Database) -> list[AgentLine]:
    """The children of the sessions whose crews worked last."""
    trees: dict[SessionKey, dict[str, Agent]] = {}
    for row in await latest_agents(database, MOST_AGENTS, MOST_TREES):
        agents = trees.setdefault(SessionKey(row["client"], row["session_id"]), {})
        agents[row["id"]] = Agent(**json.loads(row["record"]))
    served = bool(trees) and holder(Layout(str(database.path.parent))) is not None
    return [line for key, agents in trees.items() for line in _lines(key, agents, served)]


def _lines(key: SessionKey, agents: dict[str, Agent], served: bool) -> list[AgentLine]:
    born = {agent_id: number for number, agent_id in enumerate(agents)}

    def lineage(agent: Agent) -> list[int]:
        return [*(lineage(agents[agent.parent_id]) if agent.depth > 1 else []), born[agent.id]]

    lines = []
    for agent in sorted((agent for agent in agents.values() if not agent.deleted), key=lineage):
        used = agent.usage_with_descendants(agents.values())
        lines.append(
            AgentLine(
                agent_id=agent.id,
                client=key.client,
                session_id=key.session_id,
                own_session_id=agent.session_id,
                depth=agent.depth,
                state="interrupted" if agent.status == "running" and not served else agent.status,
                task=agent.task,
                tokens=used["totalTokens"],
                cost=used["cost"]["total"],
            )
        )
    return lines
