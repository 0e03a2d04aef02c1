"""The routes of the crew. Bodies and answers are described in docs/crew.md."""

import asyncio
from collections.abc import AsyncIterator, Coroutine
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Request
from starlette.requests import ClientDisconnect

from foreman_daemon.api.context import caller_variables, services
from foreman_daemon.api.peer import peer_pid
from foreman_daemon.core.events import Json, SessionKey
from foreman_daemon.crew import children, jobs, post
from foreman_daemon.crew.answers import judge_answer
from foreman_daemon.crew.caller import Caller
from foreman_daemon.crew.catalog import read_catalog
from foreman_daemon.crew.files import home_of
from foreman_daemon.crew.requests import Answer, Batch, Message, Progress, SchemaSource, Spawn, Wait
from foreman_daemon.crew.schemas import load_schema
from foreman_daemon.hosts.bridge_protocol import pi_answer

router = APIRouter(prefix="/v1/agents")


async def _caller(
    request: Request, session_id: Annotated[str, Query(max_length=1000)] = "default", client: str = "pi"
) -> AsyncIterator[Caller]:
    key = SessionKey(client, session_id)
    async with services(request).crew.caller(key, caller_variables(request), peer_pid(request.scope)) as caller:
        yield caller


Calling = Annotated[Caller, Depends(_caller)]


async def _while_connected(request: Request, waiting: Coroutine[Any, Any, Json]) -> Json:
    """A wait whose caller has gone must not claim the next message."""
    work, hangup = asyncio.create_task(waiting), asyncio.ensure_future(request.receive())
    try:
        await asyncio.wait([work, hangup], return_when=asyncio.FIRST_COMPLETED)
        if not work.done():
            raise ClientDisconnect
        return work.result()
    finally:
        work.cancel()
        hangup.cancel()


@router.post("")
async def spawn(body: Spawn, caller: Calling, request: Request) -> Json:
    """Start a long-lived child of the session. It answers at once."""
    return await children.spawn(services(request).crew.dispatcher, caller, body)


@router.get("")
async def status(caller: Calling, agent_id: str | None = None) -> Json:
    """The session's children, or one of them."""
    return children.status(caller, agent_id)


@router.post("/{agent_id}/messages")
async def message(agent_id: str, body: Message, caller: Calling, request: Request) -> Json:
    """Send a message to a parent, sibling or child."""
    return await post.send(services(request).crew.dispatcher, caller, agent_id, body)


@router.post("/{agent_id}/wait")
async def wait(agent_id: str, body: Wait, caller: Calling, request: Request) -> Json:
    """Wait for a child's next message or the end of its turn. A timeout cancels nothing."""
    return await _while_connected(request, post.wait(caller, agent_id, body))


@router.post("/{agent_id}/cancel")
async def cancel(agent_id: str, caller: Calling, request: Request, recursive: bool = True) -> Json:
    """End a child's turn and all of its processes."""
    return await children.cancel(services(request).crew.dispatcher, caller, agent_id, recursive)


@router.delete("/{agent_id}")
async def delete(agent_id: str, caller: Calling, request: Request, recursive: bool = True) -> Json:
    """Cancel a child and forget it. Its id is never reused."""
    return await children.delete(services(request).crew.dispatcher, caller, agent_id, recursive)


@router.post("/inbox")
async def inbox(caller: Calling) -> Json:
    """Take the messages and results that nobody has waited for. Each is given out once."""
    return await post.collect(caller)


@router.get("/inbox")
async def look(caller: Calling, request: Request, timeout_ms: Annotated[int, Query(ge=0, le=2**53)] = 0) -> Json:
    """Count the unread mail, waiting for some while a child runs."""
    await request.body()
    return await _while_connected(request, post.look(services(request).crew.dispatcher, caller, timeout_ms))


@router.post("/jobs")
async def start_jobs(body: Batch, caller: Calling, request: Request) -> Json:
    """Start jobs that answer in a schema. It answers at once; all are checked before any starts."""
    return await jobs.start_jobs(services(request).crew.dispatcher, caller, body)


@router.post("/jobs/progress")
async def follow_jobs(body: Progress, caller: Calling, request: Request) -> Json:
    """How the jobs stand, and their answers once all have ended."""
    dispatcher = services(request).crew.dispatcher
    try:
        return await _while_connected(request, jobs.follow_jobs(dispatcher, caller, body))
    except ClientDisconnect:
        if body.cancel_on_hangup:
            agents = [caller.tree.descendant(caller.id, agent_id) for agent_id in body.agent_ids]
            await dispatcher.cancel(agents, caller.id)
        raise


@router.get("/jobs/catalog")
async def catalog(request: Request, cwd: str = "/") -> Json:
    """The named agents, and what is wrong with any of their files."""
    found = await asyncio.to_thread(read_catalog, caller_variables(request), cwd)
    roles = [{"name": role.name, "description": role.description} for role in found.roles.values()]
    return {"agents": roles, "problems": list(found.broken.values())}


@router.post("/jobs/schema")
async def schema(body: SchemaSource, request: Request) -> Json:
    """Read and check the schema of `pi --json-schema`."""
    return await asyncio.to_thread(load_schema, body.source, Path(body.cwd), home_of(caller_variables(request)))


@router.post("/jobs/answer")
async def answer(body: Answer, request: Request) -> Json:
    """Judge the structured answer of a Pi run as its finish. The reply is that of a hook."""
    found, variables = services(request), caller_variables(request)
    run = await found.crew.run_behind(variables, peer_pid(request.scope))
    if run and run.agent.session_id == body.session_id:
        verdict = await run.hear_answer(body.data, body.reason)
    else:
        key = SessionKey("pi", body.session_id)
        verdict = await judge_answer(found.supervisor, key, variables, body.data, body.reason)
    return {"judged": verdict is not None, **(pi_answer(verdict) if verdict else {})}
