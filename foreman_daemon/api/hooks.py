"""The routes that hosts call, and the user's overruling of their answers."""

import asyncio
import math
import time
from typing import Annotated

from fastapi import APIRouter, Path, Query, Request, Response
from pydantic import BaseModel

from foreman_daemon.api.context import caller_variables, services
from foreman_daemon.api.errors import Fault
from foreman_daemon.client.pauses import pause_at
from foreman_daemon.core.errors import Invalid
from foreman_daemon.hosts.bridge_protocol import PiAnswer
from foreman_daemon.hosts.registry import HOSTS
from foreman_daemon.supervisor.identity import Delivery
from foreman_daemon.supervisor.problems import problems_of
from foreman_daemon.version import VERSION

router = APIRouter()

_BODY = {
    "required": True,
    "description": "One event, in the client's own format.",
    "content": {"application/json": {"schema": {"type": "object"}}},
}


@router.post(
    "/v1/hooks/{client}",
    response_model=PiAnswer,
    responses={
        200: {"description": "The answer, in the client's own format. This is that of `pi` and `pi-durable`."},
        404: {"model": Fault, "description": "An unknown client."},
        409: {"model": Fault, "description": "A `work_id` or `event_id` was reused with changed input."},
        413: {"model": Fault, "description": "The body is over 16 MiB."},
        422: {"model": Fault, "description": "The event is invalid."},
    },
    openapi_extra={"requestBody": _BODY},
)
async def hook(request: Request, client: Annotated[str, Path(json_schema_extra={"enum": [*HOSTS]})]) -> Response:
    """Judge one event. The body and the answer are exactly those of `foreman hook --details`."""
    headers = request.headers  # As parameters, they would add a tenth to every event.
    deadline = _deadline(headers.get("x-foreman-deadline"))
    delivery = Delivery(headers.get("x-foreman-request", ""), "x-foreman-resent" in headers, request.receive, deadline)
    answer = await services(request).supervisor.hook(client, await request.body(), caller_variables(request), delivery)
    return Response(answer, media_type="application/json")


def _deadline(header: str | None) -> float:
    """On the monotonic clock. The header has a time of day, so that the daemon's start and a resend count too."""
    if header is None:
        return math.inf
    if not header.replace(".", "", 1).isdecimal():
        raise Invalid("x-foreman-deadline: expected seconds since 1970")
    return time.monotonic() + float(header) - time.time()


class Allowed(BaseModel):
    client: str
    session_id: str
    call: str


@router.post("/v1/decisions/{decision_id}/allow", responses={404: {"model": Fault}, 422: {"model": Fault}})
async def allow(decision_id: Annotated[int, Path(ge=0, lt=2**63)], request: Request) -> Allowed:
    """Overrule a refused call, for that call in that session, until it has run."""
    decided = await services(request).supervisor.allow(decision_id)
    return Allowed(client=decided.key.client, session_id=decided.key.session_id, call=decided.summary)


class Health(BaseModel):
    version: str
    paused: bool
    problems: list[str]


@router.get("/v1/health")
async def health(request: Request, cwd: Annotated[str, Query(pattern=r"^[^\x00]*$")] = "") -> Health:
    """Answers as soon as the daemon is ready for hooks. With `cwd`, `paused` also counts a pause of that repository."""
    supervisor = services(request).supervisor
    config = await supervisor.extensions.extended(supervisor.configs.load(caller_variables(request)))
    problems = await asyncio.to_thread(problems_of, supervisor.layout, config)
    paused = pause_at(supervisor.layout, cwd) is not None if cwd else supervisor.layout.paused
    return Health(version=VERSION, paused=paused, problems=problems)
