"""Every error is `{"detail": "one line"}`. The gate writes it."""

from typing import NoReturn

from fastapi import Request
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel

from foreman_daemon.core.errors import Invalid


class Fault(BaseModel):
    detail: str


async def invalid_request(request: Request, error: RequestValidationError) -> NoReturn:
    raise Invalid("; ".join(f"{'.'.join(map(str, each['loc'][1:]))}: {each['msg']}" for each in error.errors()[:5]))


async def leave_to_the_gate(request: Request, error: Exception) -> NoReturn:
    """FastAPI would answer with a 500 of its own."""
    raise error
