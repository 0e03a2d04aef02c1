"""Every error is `{"detail": "one line"}`."""

from fastapi import Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel

from foreman_daemon.core.text import excerpt


class Fault(BaseModel):
    detail: str


def fault(status: int, detail: str) -> JSONResponse:
    line = " ".join(excerpt(detail, 4000).split())
    return JSONResponse({"detail": line.encode("utf-8", "replace").decode()}, status)


async def invalid_request(request: Request, error: RequestValidationError) -> JSONResponse:
    return fault(422, "; ".join(f"{'.'.join(map(str, each['loc'][1:]))}: {each['msg']}" for each in error.errors()[:5]))
