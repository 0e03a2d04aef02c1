"""The routes for looking into the daemon."""

import os
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Header, Path, Query, Request
from fastapi.responses import StreamingResponse
from starlette.convertors import PathConvertor, register_url_convertor

from foreman_daemon.api.context import caller_variables, services
from foreman_daemon.api.digest import digest_of
from foreman_daemon.api.digest.views import Digest
from foreman_daemon.api.errors import Fault
from foreman_daemon.api.inspector import PAGE, DecisionPage, Explanation, Inspector, SessionPage, SessionView, Status
from foreman_daemon.api.stream import decision_events
from foreman_daemon.store.browsing import LAST_ID
from foreman_daemon.store.views import DecisionFilter


class _AnyText(PathConvertor):
    regex = "(?s:.+)"  # Starlette's `path` stops at a newline.


register_url_convertor("any", _AnyText())
router = APIRouter()

Limit = Annotated[int, Query(ge=1, le=1000)]
Selected = Annotated[DecisionFilter, Depends()]
_MISSING: dict[int | str, dict[str, Any]] = {404: {"model": Fault, "description": "Unknown, or expired."}}


def _inspector(request: Request) -> Inspector:
    supervisor = services(request).supervisor
    return Inspector(supervisor.layout, supervisor.database, supervisor.configs.load(caller_variables(request)))


@router.get("/v1/status")
async def status(request: Request) -> Status:
    """The daemon, the judge in force, faults in the settings, recent sessions and subagents."""
    return await _inspector(request).status(os.getpid(), services(request).started_at)


@router.get("/v1/digest")
async def digest(request: Request, since: Annotated[float, Query(ge=0, allow_inf_nan=False)]) -> Digest:
    """The jobs since then by repository, what still needs attention, and a count by rule."""
    return await digest_of(services(request).supervisor.database, since)


@router.get("/v1/sessions")
async def sessions(
    request: Request,
    session: str = "",
    client: str = "",
    limit: Limit = PAGE,
    offset: Annotated[int, Query(ge=0, le=LAST_ID)] = 0,
) -> SessionPage:
    """Sessions that have not expired. `session` is an id or the start of one."""
    return await _inspector(request).sessions(session, client, limit, offset)


@router.get("/v1/sessions/{session_id:any}", responses=_MISSING)
async def session(request: Request, session_id: str, client: str = "") -> SessionView:
    """One session, by the host's id, percent-encoded. When two clients share the id, it is 409 without `client`."""
    return await _inspector(request).session(session_id, client)


@router.get("/v1/decisions")
async def decisions(
    request: Request,
    selection: Selected,
    before: Annotated[int | None, Query(ge=0, le=LAST_ID)] = None,
    limit: Limit = PAGE,
) -> DecisionPage:
    """One decision for each event, silent or not.

    `session` is an id or the start of one. `action` also finds what observe mode withheld. `since` and `until` are
    seconds since the epoch. `brief` leaves out the results of calls that went well and ran no tests.
    """
    return await _inspector(request).decisions(selection, before, limit)


@router.get("/v1/decisions/{decision_id}", responses=_MISSING)
async def decision(request: Request, decision_id: Annotated[int, Path(ge=0, le=LAST_ID)]) -> Explanation:
    """One decision with its evidence and the text of its rules."""
    return await _inspector(request).decision(decision_id)


@router.get("/v1/events", response_class=StreamingResponse, responses={200: {"content": {"text/event-stream": {}}}})
async def events(
    request: Request, selection: Selected, last_event_id: Annotated[int | None, Header(ge=0)] = None
) -> StreamingResponse:
    """Decisions as they happen, as server-sent events named `decision`, with the filters of `/v1/decisions`.

    With `Last-Event-ID`, those since that decision come first. The stream ends when the daemon stops.
    """
    supervisor = services(request).supervisor
    latest = supervisor.feed.latest
    after = latest if last_event_id is None else min(last_event_id, latest)  # A higher id is of a database now gone.
    stream = decision_events(supervisor.database, supervisor.feed, selection, after)
    return StreamingResponse(stream, media_type="text/event-stream", headers={"cache-control": "no-cache"})
