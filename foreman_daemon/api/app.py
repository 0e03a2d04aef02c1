"""Assembles the routes. They are served behind `Gate`."""

from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from fastapi.telemetry import TelemetryConfig

from foreman_daemon.api import agents, hooks, inspection
from foreman_daemon.api.context import Services
from foreman_daemon.api.errors import invalid_request, leave_to_the_gate
from foreman_daemon.version import VERSION

# Otherwise a variable in the environment could make FastAPI send errors, with their text, to a collector.
_NO_TELEMETRY: TelemetryConfig = {"auto_configure": False, "tracing": False, "metrics": False, "logs": False}


def create_app(services: Services) -> FastAPI:
    app = FastAPI(title="foreman-daemon", version=VERSION, docs_url=None, redoc_url=None, telemetry=_NO_TELEMETRY)
    app.state.services = services
    app.exception_handler(Exception)(leave_to_the_gate)
    app.exception_handler(RequestValidationError)(invalid_request)
    for routes in (hooks, inspection, agents):
        app.include_router(routes.router)
    return app
