"""What the crew says to a model."""

import json

from foreman_daemon.core.receipt import summed_up
from foreman_daemon.core.text import clip, sendable
from foreman_daemon.crew.records import Agent, AgentTurn, Mail
from foreman_daemon.crew.toolsets import MESSAGE
from foreman_daemon.crew.tree import AgentTree

TOLD_LIMIT = 50_000  # As much as Pi shows a model of one tool's output.


def child_instructions(agent: Agent) -> str:
    told = (
        f"You are the subagent `{agent.id}`. Your parent, `{agent.parent_id}`, is another agent and not the user: it "
        "gets your final message as your result, so make that complete, and say plainly what is unfinished or failing."
    )
    return f"{told} Use {MESSAGE} only for what cannot wait until then." if MESSAGE in agent.tools else told


def mail_text(tree: AgentTree, mail: Mail) -> str:
    if mail.content is not None:
        return f"Message from the agent {mail.source}:\n\n{mail.content}"
    return result_text(tree.turns[mail.turn_id or ""])


def result_text(turn: AgentTurn) -> str:
    answer = turn.output if turn.data is None else json.dumps(turn.data, ensure_ascii=False)
    lines, remarks = [f"Result of the agent {turn.agent_id} ({turn.status}):", clip(answer, TOLD_LIMIT)], [turn.error]
    if receipt := turn.receipt:
        remarks += [f"Supervisor's receipt: {summed_up(receipt)}"]
    return "\n".join(filter(None, [*lines, *(sendable(each) for each in remarks if each)]))
