"""Where a caller's requests go, and how. All of it comes from the caller's variables, none from the daemon's."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple
from urllib.parse import SplitResult, urlsplit
from urllib.request import proxy_bypass_environment  # type: ignore[attr-defined]

from foreman_daemon.advisors.providers import DECISIONS, Provider
from foreman_daemon.core.text import digest

# A library's complaint about a bad header would quote the key, so headers are checked here.
_HEADER = re.compile(r"[\w-]+: [ -~]*", re.ASCII)
_THIS_MACHINE = re.compile(r"localhost|127(\.\d+){3}|0\.0\.0\.0|::1")


class Route(NamedTuple):
    """Callers with the same route share a pool of connections."""

    proxy: str = ""
    ca_file: str = ""
    ca_folder: str = ""


@dataclass(frozen=True, slots=True)
class Endpoint:
    host: str = ""
    url: str = field(default="", repr=False)
    headers: tuple[tuple[str, str], ...] = field(default=(), repr=False)
    route: Route = field(default=Route(), repr=False)
    fault: str = ""  # The mistake in the variables that keeps any request from being made.

    @property
    def id(self) -> str:
        """Tells one address and key from another. It is too short to be of use in guessing a key."""
        return digest(self.url, repr(self.headers), *self.route)[:8]


def first_set(variables: Mapping[str, str], *names: str) -> tuple[str, str]:
    """The name and value of the first variable that is not blank."""
    for name in names:
        if value := variables.get(name, "").strip():
            return name, value
    return names[0], ""


def read_endpoint(provider: Provider, variables: Mapping[str, str]) -> Endpoint:
    try:
        name, base = first_set(variables, *provider.base_variables)
        base, mark, query = (base or provider.default_base).partition("?")
        url = base.rstrip("/").removesuffix(provider.path) + provider.path + mark + query
        address = _address(name, url)
        # Whoever runs a model here means the evidence to stay here.
        proxy = "" if provider.local and _THIS_MACHINE.fullmatch(address.hostname or "") else _proxy(address, variables)
        route = Route(proxy, *(first_set(variables, f"SSL_CERT_{n}")[1] for n in ("FILE", "DIR")))
        return Endpoint(address.netloc.rpartition("@")[2], url, _headers(provider, variables), route)
    except ValueError as mistake:
        return Endpoint(fault=str(mistake))


def _address(variable: str, url: str) -> SplitResult:
    try:
        address = urlsplit(url)
        if address.scheme in ("http", "https") and address.hostname and address.port != 0 and url.isprintable():
            return address
    except ValueError:
        pass
    raise ValueError(f"{variable}: expected an address that starts with https:// or http://")


def _proxy(address: SplitResult, variables: Mapping[str, str]) -> str:
    def either_case(*names: str) -> tuple[str, str]:
        return first_set(variables, *(spelling for name in names for spelling in (name, name.upper())))

    name, proxy = either_case(f"{address.scheme}_proxy", "all_proxy")
    if not proxy:
        return ""
    exempt = {"no": either_case("no_proxy")[1]}
    if any(proxy_bypass_environment(host, exempt) for host in (address.hostname, address.netloc)):
        return ""
    return _address(name, proxy if "://" in proxy else f"http://{proxy}").geturl()


def _headers(provider: Provider, variables: Mapping[str, str]) -> tuple[tuple[str, str], ...]:
    name, key = first_set(variables, *provider.key_variables)
    if not re.fullmatch(r"[!-~]*", key):
        raise ValueError(f"{name}: a key has no spaces and only ASCII characters; copy it again")
    headers = {"authorization": f"Bearer {key}"} if key else {}
    headers |= {"content-type": "application/json", "accept": "application/json"}
    more = [(header, *first_set(variables, *names)) for header, names in provider.header_variables]
    for line in variables.get("OPENAI_CUSTOM_HEADERS", "").splitlines() if provider is DECISIONS else ():
        header, _, value = line.partition(":")
        more.append((header.strip(), "OPENAI_CUSTOM_HEADERS", value.strip()))
    for header, name, value in more:
        if value and not _HEADER.fullmatch(f"{header}: {value}"):
            raise ValueError(f"{name}: it cannot be sent as an HTTP header; use only ASCII characters")
        if value:
            headers[header.lower()] = value
    return tuple(headers.items())
