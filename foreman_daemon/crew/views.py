"""The shapes that the routes answer in. A field that has no value is left out."""

import os
import time
from typing import Any

from foreman_daemon.core.events import Json
from foreman_daemon.core.text import clip
from foreman_daemon.crew.records import Agent, AgentTurn, Mail
from foreman_daemon.crew.toolsets import ordinary
from foreman_daemon.crew.tree import AgentTree
from foreman_daemon.crew.wording import mail_text, result_text

RECENT_MESSAGES = 5
PREVIEW_LIMIT = 500  # Of a text in a list of agents.


def present(**fields: Any) -> Json:
    return {name: value for name, value in fields.items() if value is not None}


def _missing(agent: Agent) -> list[str]:
    return [path for path in (agent.cwd, agent.session_file) if path and not os.path.exists(path)]


def unavailable_reason(agent: Agent) -> str | None:
    """Why it can take no message."""
    if agent.role:
        return "it is a job, which has one turn and takes no messages"
    return next((f"{path} no longer exists" for path in _missing(agent)), None)


def _elapsed_ms(turn: AgentTurn) -> int:
    running = turn.status == "running" and turn.started_at
    return max(0, round((time.time() - running) * 1000)) if running else turn.elapsed_ms


def result_view(turn: AgentTurn) -> Json:
    return present(
        agent_id=turn.agent_id,
        turn_id=turn.id,
        status=turn.status,
        outcome=turn.outcome,
        output=turn.output,
        data=turn.data,
        error=turn.error,
        elapsed_ms=_elapsed_ms(turn),
        usage=turn.usage,
        receipt=turn.receipt,
    )


def agent_view(tree: AgentTree, agent: Agent, whole: bool = True) -> Json:
    turns, reason = tree.turns_of(agent), unavailable_reason(agent)
    latest, ended = turns[-1], [turn for turn in turns if turn.status != "running"]
    running = latest.status == "running"
    result = result_view(ended[-1]) if ended else None
    if result and not whole:
        result = present(**result | {"output": clip(result["output"], PREVIEW_LIMIT), "data": None})
    said = [(m.source, m.content) for m in tree.mail if agent.id in (m.source, m.destination) and m.content is not None]
    ran_with = latest.ran_with or {"model": agent.model, "thinking": agent.thinking_level}
    return present(
        agent_id=agent.id,
        parent_id=agent.parent_id,
        state="running" if running else "idle",
        queued=running and latest.started_at is None,
        availability="unavailable" if reason else "available",
        unavailable_reason=reason,
        missing_dependencies=_missing(agent),
        active_turn_id=latest.id if running else None,
        latest_turn={"turn_id": latest.id, "status": latest.status},
        latest_result=result,
        task=agent.task,
        tools=ordinary(agent.tools),
        withheld_tools=agent.withheld_tools,
        capability_ceiling=ordinary(agent.tools),
        model=ran_with["model"],
        thinking_level=ran_with["thinking"],
        launch_contract=present(
            session_context=agent.session_context,
            project_context=agent.project_context,
            model=agent.model,
            thinking_level=agent.thinking_level,
            delegation=agent.delegation,
            ordinary_tools=ordinary(agent.tools),
        ),
        child_count=len(tree.children(agent.id)),
        session_file=agent.session_file,
        spawn_entry_id=agent.spawn_entry_id,
        recent_messages=[
            {"source_agent_id": source, "content": clip(content, PREVIEW_LIMIT)}
            for source, content in said[-RECENT_MESSAGES:]
        ],
        elapsed_ms=_elapsed_ms(latest),
        usage=agent.usage_with_descendants(tree.agents.values()),
    )


def job_view(agent: Agent, turn: AgentTurn, with_answer: bool) -> Json:
    ended = turn.status != "running"
    return present(
        agent_id=agent.id,
        agent=agent.role,
        task=agent.task,
        status=turn.status,
        queued=not ended and turn.started_at is None,
        steps=turn.steps,
        activity=turn.activity,
        outcome=turn.outcome,
        success=turn.outcome == "finished" if ended else None,
        data=turn.data if with_answer else None,
        error=turn.error,
        attempts=turn.attempts,
        usage=turn.usage,
        ranWith=turn.ran_with,
        elapsed_ms=_elapsed_ms(turn),
        receipt=turn.receipt,
        text=result_text(turn) if with_answer else None,
    )


def _progress_of(turn: AgentTurn | None) -> Json:
    return {"elapsed_ms": _elapsed_ms(turn), "usage": turn.usage} if turn else {}


def message_event(tree: AgentTree, mail: Mail) -> Json:
    fields = present(agent_id=mail.source, turn_id=mail.turn_id, message_id=mail.id, message=mail.content)
    return {"event": "message", **fields, **_progress_of(tree.turns.get(mail.turn_id or ""))}


def steering_view(tree: AgentTree, mail: Mail) -> Json:
    turn = tree.turns.get(mail.turn_id or "")
    details = present(
        message_id=mail.id,
        source_agent_id=mail.source,
        destination_agent_id=mail.destination,
        source_turn_id=mail.turn_id,
        status=turn and turn.status,
        receipt=turn and turn.receipt,
    )
    kind = "result" if mail.content is None else "message"
    return {"kind": kind, "content": mail_text(tree, mail), "details": details | _progress_of(turn)}
