"""The hosts. Each folder here that has a `HOST` is one."""

import importlib
import os
import pkgutil
from collections.abc import Mapping
from dataclasses import replace

from foreman_daemon.core.errors import NotFound
from foreman_daemon.core.events import Author, Envelope, Json, Prompt, ToolResult
from foreman_daemon.hosts.descriptor import Host
from foreman_daemon.hosts.lineage import author_of
from foreman_daemon.hosts.spellings import as_done

_FOLDERS = [
    importlib.import_module(f"{__package__}.{module.name}")
    for module in pkgutil.iter_modules([os.path.dirname(__file__)])
    if module.ispkg
]
HOSTS: dict[str, Host] = {folder.HOST.client: folder.HOST for folder in _FOLDERS if hasattr(folder, "HOST")}
HOST_FILES = tuple(host.files for host in HOSTS.values() if host.files)


def host_for(client: str) -> Host:
    try:
        return HOSTS[client.lower()]
    except KeyError:
        raise NotFound(f"unknown client {client[:40]!r}; expected one of {', '.join(HOSTS)}") from None


def sender_of(named: Host, document: Json) -> Host:
    """A host that runs another's hooks is still itself, in one session, whichever hook brings its event."""
    borrowers = (host for host in HOSTS.values() if host.borrows and host.borrows[0] == named.client)
    return next((host for host in borrowers if host.borrows and host.borrows[1] in document), named)


def read_event(host: Host, document: Json, variables: Mapping[str, str]) -> Envelope | None:
    """What the host's adapter reads. In a run that an agent has started, that agent speaks for the user."""
    envelope = host.adapter.parse(document, variables)
    if envelope is None:
        return None
    match event := envelope.event:
        case Prompt() if is_nested(host, envelope, variables):
            event = replace(event, author=Author.AGENT)
        case ToolResult() if (event.exchanges or event.approves_plan) and is_nested(host, envelope, variables):
            event = replace(event, exchanges=(), approves_plan=False)
        case ToolResult() if (call := as_done(event.call, envelope.cwd)) is not event.call:
            event = replace(event, call=call)
    return envelope if event is envelope.event else replace(envelope, event=event)


def is_nested(host: Host, envelope: Envelope, variables: Mapping[str, str]) -> bool:
    others = (other.lineage for other in HOSTS.values() if other is not host)
    return author_of(host.lineage, others, variables, envelope.key.session_id) is Author.AGENT
