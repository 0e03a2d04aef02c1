"""What `status` says about the crew."""

from pydantic import BaseModel

from foreman_daemon.store.database import Database


class AgentLine(BaseModel):
    """One child. A parent comes before its children."""

    agent_id: str
    client: str  # With `session_id`, the session at the top of its tree.
    session_id: str
    depth: int = 1
    state: str = ""
    task: str = ""
    tokens: int = 0  # Its own and its descendants'.
    cost: float = 0


async def crew_status(database: Database) -> list[AgentLine]:
    return []
