"""Long-lived children: spawn, status, cancel and delete."""

import asyncio

from foreman_daemon.core.errors import Conflict, Invalid, Unavailable
from foreman_daemon.core.events import Json
from foreman_daemon.core.text import excerpt
from foreman_daemon.crew import transcripts
from foreman_daemon.crew.caller import Caller
from foreman_daemon.crew.dispatch import Dispatcher
from foreman_daemon.crew.launch import Brief
from foreman_daemon.crew.records import Agent, AgentTurn, Mail
from foreman_daemon.crew.requests import Parent, Spawn, worded
from foreman_daemon.crew.toolsets import DELEGATING, MESSAGE, MODIFY, PRESETS, SPAWN, ordinary, tool_names
from foreman_daemon.crew.views import agent_view
from foreman_daemon.crew.wording import child_instructions


async def spawn(dispatcher: Dispatcher, caller: Caller, asked: Spawn) -> Json:
    caller.require(SPAWN)
    caller.require_room(1)
    parent, task = caller.as_parent(asked.parent), worded("task", asked.task)
    own_id = caller.unused_id("agent") if asked.agent_id is None else asked.agent_id
    agent = caller.new_child(parent, own_id, task, _wanted_tools(asked, parent), asked.model, asked.thinking_level)
    agent.session_context, agent.project_context = asked.session_context, asked.project_context
    agent.delegation = "fanout" if SPAWN in agent.tools else "none"
    agent.spawn_entry_id = asked.spawn_entry_id
    agent.session_file = transcripts.transcript_path(caller.launcher.variables, parent.cwd, agent.session_id)
    brief = Brief(task, child_instructions(agent), compact=asked.session_context == "compact")
    run = dispatcher.prepare(caller.tree, agent, caller.launching(parent.pi_command), brief)
    try:
        # Not in a thread: while it waited, another call could take the id.
        transcripts.create(agent.session_file, agent, [] if asked.session_context == "omit" else asked.conversation)
    except OSError as error:
        raise Unavailable(f"cannot write {agent.session_file}: {error.strerror}") from None
    changed = dispatcher.begin(run)
    started = {
        "agent_id": agent.id,
        "turn_id": run.turn.id,
        "status": "running",
        "agent": agent_view(caller.tree, agent),
    }
    await caller.tree.save(*changed)
    return started


def _wanted_tools(asked: Spawn, parent: Parent) -> list[str]:
    given = asked.tools
    if given is None:
        given = list(MODIFY) if parent.tools is None else parent.tools
    elif isinstance(given, str) and given in PRESETS:
        given = list(PRESETS[given])
    elif isinstance(given, str) and not set(tool_names(given)) <= {*MODIFY, *(parent.tools or ())}:
        raise Invalid(f"tools: {excerpt(given, 200)!r} is not {', '.join(PRESETS)} or a list of names")
    return [*ordinary(tool_names(given)), MESSAGE, *(DELEGATING if asked.delegation == "fanout" else ())]


def status(caller: Caller, agent_id: str | None) -> Json:
    tree = caller.tree
    if agent_id is not None:
        return {"agent": agent_view(tree, tree.descendant(caller.id, agent_id))}
    return {"parent_id": caller.id, "agents": [agent_view(tree, agent, whole=False) for agent in tree.below(caller.id)]}


async def cancel(dispatcher: Dispatcher, caller: Caller, agent_id: str, recursive: bool) -> Json:
    """The agents stay, and a message starts another turn."""
    agent = caller.tree.descendant(caller.id, agent_id)
    affected = [agent, *caller.tree.below(agent.id)] if recursive else [agent]
    turns = await dispatcher.cancel(affected, caller.id)
    ids = [each.id for each in affected]
    return {"agent_id": agent.id, "recursive": recursive, "affected_agent_ids": ids, "cancelled_turn_ids": turns}


async def delete(dispatcher: Dispatcher, caller: Caller, agent_id: str, recursive: bool) -> Json:
    tree = caller.tree
    agent = tree.descendant(caller.id, agent_id)
    if not recursive and tree.below(agent.id):
        raise Conflict(f"{agent.id!r} has children; delete them first, or pass recursive: true")
    doomed = [*reversed(tree.below(agent.id)), agent]
    for each in doomed:
        each.deleted = True  # First, so that no message wakes it again.
    await dispatcher.cancel(doomed, caller.id)
    ids = [each.id for each in doomed]
    dropped: list[AgentTurn | Mail] = [tree.turns.pop(turn.id) for each in doomed for turn in tree.turns_of(each)]
    dropped += [mail for mail in tree.mail if mail.source in ids or mail.destination in ids]
    tree.mail = [mail for mail in tree.mail if mail.source not in ids and mail.destination not in ids]
    for each in doomed:
        each.task = ""
    await tree.save(*doomed, dropped=dropped)
    trashed, failures = await asyncio.to_thread(_trash, doomed)
    return {
        "agent_id": agent.id,
        "recursive": recursive,
        "deleted_agent_ids": ids,
        "tombstoned_agent_ids": ids,
        "trashed_session_files": trashed,
        "failures": failures,
    }


def _trash(agents: list[Agent]) -> tuple[list[str], list[Json]]:
    trashed, failures = [], []
    for agent in agents:
        try:
            if agent.session_file and transcripts.trash(agent.session_file):
                trashed.append(agent.session_file)
        except OSError as error:
            failures.append({"agent_id": agent.id, "error": f"cannot move {agent.session_file}: {error.strerror}"})
    return trashed, failures
