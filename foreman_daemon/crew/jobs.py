"""Structured delegation: batches of one-turn children that answer in a schema."""

import asyncio
from dataclasses import dataclass, replace
from pathlib import Path

from foreman_daemon.core.errors import Invalid
from foreman_daemon.core.events import Json
from foreman_daemon.core.text import listing
from foreman_daemon.crew import schemas
from foreman_daemon.crew.caller import Caller
from foreman_daemon.crew.catalog import DEFAULT_ROLE, Catalog, Role, read_catalog
from foreman_daemon.crew.dispatch import Dispatcher
from foreman_daemon.crew.files import home_of
from foreman_daemon.crew.launch import Brief
from foreman_daemon.crew.records import Record
from foreman_daemon.crew.requests import Batch, Job, Progress, model_name, thinking_level, worded
from foreman_daemon.crew.run import ACTIVITY_KEPT, AgentRun
from foreman_daemon.crew.toolsets import JACK, MESSAGE, MODIFY, ordinary, tool_names
from foreman_daemon.crew.tree import claim
from foreman_daemon.crew.views import job_view, present

PROGRESS_PAUSE_MS = 200  # Changes come in bursts, and an answer to each would hold up the child's own hooks.


@dataclass(frozen=True)
class _Plan:
    task: str
    role: Role  # With the call's overrides.
    debug: bool
    notes: list[str]


async def start_jobs(dispatcher: Dispatcher, caller: Caller, batch: Batch) -> Json:
    """Every job is checked before any starts."""
    parent = caller.as_parent(batch.parent)
    caller.require_room(len(batch.tasks or [batch]))
    catalog = await asyncio.to_thread(read_catalog, caller.launcher.variables, parent.cwd)
    plans = await asyncio.to_thread(_plans, batch, catalog, home_of(caller.launcher.variables))
    caller.require(JACK)
    caller.require_room(len(plans))
    runs: list[AgentRun] = []
    for plan in plans:
        role = plan.role
        tools = ordinary(parent.tools or MODIFY) if role.tools is None else role.tools
        own_id = caller.unused_id("job", [run.agent for run in runs])
        tools = [name for name in tools if name != MESSAGE]
        agent = caller.new_child(parent, own_id, plan.task, tools, role.model, role.thinking)
        agent.role = role.name
        brief = Brief(plan.task, role.prompt, role.schema)
        runs.append(dispatcher.prepare(caller.tree, agent, caller.launching(parent.pi_command), brief))
    changed: list[Record] = []
    for previous, run in zip([None, *runs], runs, strict=False):
        changed += dispatcher.begin(run, previous if batch.run_mode == "sequential" else None)
    await caller.tree.save(*changed)
    notes = [f"Broken agent file: {problem}" for problem in catalog.broken.values()]
    notes += [note for plan in plans for note in plan.notes]
    return {
        "jobs": [_started(run, plan) for run, plan in zip(runs, plans, strict=True)],
        "notes": [*dict.fromkeys(notes)],
    }


def _plans(batch: Batch, catalog: Catalog, home: str) -> list[_Plan]:
    if batch.task and batch.tasks:
        raise Invalid("give either `task` or `tasks`, not both")
    if batch.task is None and not batch.tasks:
        raise Invalid("give `task`, or `tasks` with at least one item")
    plans = []
    for index, item in enumerate(batch.tasks or [Job()]):
        job = batch.model_copy(update={name: value for name, value in item if value is not None})
        try:
            plans.append(_plan(job, catalog, home))
        except Invalid as error:
            raise Invalid(f"tasks[{index}]: {error}" if batch.tasks else str(error)) from None
    return plans


def _plan(job: Batch, catalog: Catalog, home: str) -> _Plan:
    task, role = worded("task", job.task), catalog.role(job.agent or DEFAULT_ROLE)
    given = [name for name in ("system_prompt", "tools") if getattr(job, name) is not None]
    notes = [f"The agent {job.agent!r} has its own {listing(given)}, so the call's did not apply."] * bool(
        job.agent and given
    )
    if not job.agent:
        tools = role.tools if job.tools is None else tool_names(job.tools)
        role = replace(role, prompt=job.system_prompt or role.prompt, tools=tools)
    if job.answer_schema is not None:
        role = replace(role, schema=schemas.load_schema(job.answer_schema, Path(job.parent.cwd), home))
    role = replace(
        role,
        schema=role.schema or schemas.DEFAULT,
        model=model_name(job.model) or role.model,
        thinking=thinking_level(job.thinking) or role.thinking,
    )
    return _Plan(task, role, bool(job.debug_mode), notes)


def _started(run: AgentRun, plan: _Plan) -> Json:
    debug = {
        "agent": plan.role.name,
        "agent_file": plan.role.path,
        "prompt": plan.role.prompt,
        "model": run.agent.model,
        "thinking": run.agent.thinking_level,
        "tools": run.agent.tools,
        "schema": plan.role.schema,
        "command": run.command,
    }
    return present(agent_id=run.agent.id, withheld_tools=run.agent.withheld_tools, debug=debug if plan.debug else None)


async def follow_jobs(dispatcher: Dispatcher, caller: Caller, asked: Progress) -> Json:
    """The answers come, and are claimed, when all of the jobs have ended."""
    tree = caller.tree
    agents = [tree.descendant(caller.id, agent_id) for agent_id in asked.agent_ids]
    turns = [tree.turns_of(agent)[-1] for agent in agents]

    def done() -> bool:
        return all(turn.status != "running" for turn in turns)

    timeout_ms = asked.timeout_ms
    if asked.revision >= 0 and (timeout_ms is None or timeout_ms > PROGRESS_PAUSE_MS):
        # Only the latest lines are kept, so the caller must hear before any has dropped out.
        await tree.until(lambda: done() or tree.revision - asked.revision >= ACTIVITY_KEPT // 2, PROGRESS_PAUSE_MS)
        timeout_ms = timeout_ms and timeout_ms - PROGRESS_PAUSE_MS
    # A daemon that is stopping would not take the next call, so this one waits for the end.
    await tree.until(lambda: done() or (tree.revision != asked.revision and not dispatcher.closed), timeout_ms)
    results = [job_view(agent, turn, with_answer=done()) for agent, turn in zip(agents, turns, strict=True)]
    progress = {"done": done(), "revision": tree.revision, "results": results}
    if done():
        ids = {turn.id for turn in turns}
        await tree.save(*claim(mail for mail in tree.unread(caller.id) if mail.turn_id in ids and mail.content is None))
    return progress
