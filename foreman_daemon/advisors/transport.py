"""One HTTP exchange with a provider, over pooled connections. Imported on first use: httpx is slow to load."""

import contextlib
import json
import ssl
import time
from dataclasses import dataclass
from email.utils import parsedate_to_datetime

import httpx
import truststore

from foreman_daemon.advisors.endpoint import Endpoint, Route

REPLY_LIMIT = 2**20
IDLE_SECONDS = 30
_WORTH_RETRYING = (408, 409, 429)
BAD_REQUEST = (400, 413, 422)


@dataclass
class RequestFailed(Exception):
    message: str  # To follow the endpoint's name. It may quote the server, so it is cleaned before it is shown.
    retry: bool = False
    retry_after: float = 0
    status: int = 0
    lasting: bool = True  # The next request is likely to fail too, whatever it asks.


def open_pool(route: Route) -> httpx.AsyncClient:
    """It trusts the system's certificates, unless the caller names others. Blocks while it reads them."""
    try:
        if route.ca_file or route.ca_folder:
            trusted = ssl.create_default_context(cafile=route.ca_file or None, capath=route.ca_folder or None)
        else:
            trusted = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    except OSError as error:
        raise RequestFailed(f"cannot be reached: SSL_CERT_FILE or SSL_CERT_DIR cannot be read ({error})") from None
    limits = httpx.Limits(max_connections=None, max_keepalive_connections=8, keepalive_expiry=IDLE_SECONDS)
    return httpx.AsyncClient(verify=trusted, proxy=route.proxy or None, limits=limits, timeout=None, trust_env=False)


async def post(pool: httpx.AsyncClient, endpoint: Endpoint, body: bytes) -> bytes:
    content = bytearray()
    try:
        # Built apart from the pool, the request takes none of the cookies that other callers were given.
        request = httpx.Request("POST", endpoint.url, content=body, headers=endpoint.headers)
        async with contextlib.aclosing(await pool.send(request, stream=True)) as response:
            async for chunk in response.aiter_bytes():
                content += chunk
                if len(content) > REPLY_LIMIT:
                    raise RequestFailed(f"sent a reply of over {REPLY_LIMIT >> 20} MiB")
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise RequestFailed(f"gave no answer ({str(error) or type(error).__name__})", retry=True) from None
    reply = _parsed(bytes(content))
    if not response.is_success:
        raise _refusal(response.status_code, response.headers, reply)
    # OpenRouter sends 200 before its model has begun, so a later error has its status in the body.
    if isinstance(reply, dict) and (fault := reply.get("error")):
        code = fault.get("code") if isinstance(fault, dict) else None
        raise _refusal(code if type(code) is int else response.status_code, response.headers, reply)
    return bytes(content)


def _parsed(content: bytes) -> object:
    try:
        return json.loads(content)
    except (ValueError, RecursionError):
        return content.decode(errors="replace")


def _refusal(status: int, headers: httpx.Headers, reply: object) -> RequestFailed:
    advice = headers.get("x-should-retry")
    retry = advice == "true" if advice in ("true", "false") else status in _WORTH_RETRYING or status >= 500
    message = f"answered HTTP {status}: {_complaint(reply)}".removesuffix(": ")
    return RequestFailed(message, retry, _retry_after(headers), status, lasting=status not in BAD_REQUEST)


def _complaint(found: object) -> str:
    """The message in an error's body, wherever a provider puts it."""
    while found and isinstance(found, dict | list):
        if isinstance(found, list):
            found = found[0]
        else:
            found = next(
                (found[key] for key in ("error", "message", "detail", "msg", "error_type") if key in found), ""
            )
    return " ".join(str(found or "").split())


def _retry_after(headers: httpx.Headers) -> float:
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
        with contextlib.suppress(KeyError, ValueError):
            return max(0, float(headers[name]) * unit)
    with contextlib.suppress(KeyError, ValueError, OverflowError):
        return max(0, parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time())
    return 0
