"""Replay: an identity that comes again gets the answer that it got before, and nothing else happens."""

import asyncio
import hashlib
import json
import math
import time
from collections.abc import Awaitable, Callable, Coroutine, Mapping, Sequence
from dataclasses import dataclass, field

from foreman_daemon.core.errors import Conflict, Unavailable
from foreman_daemon.core.events import Envelope, Json, Prompt, ToolCall
from foreman_daemon.core.session import Session
from foreman_daemon.core.text import digest
from foreman_daemon.hosts.descriptor import PROJECT_VARIABLE
from foreman_daemon.store.database import Database
from foreman_daemon.store.decisions import ADD_REPLAY, find_replay
from foreman_daemon.store.statements import Query

SILENCE = b"{}"
TWIN_SECONDS = 5
MOST_TWINS = 32


@dataclass(frozen=True, slots=True)
class Identity:
    name: str  # "event:", "request:" or "work:", and a hash of the id.
    digest: str  # Of the input that it stands for.
    field: str


@dataclass(frozen=True, slots=True)
class Delivery:
    """The shim's own id for a request, which makes it safe to resend to a new daemon."""

    id: str = ""
    resent: bool = False
    hung_up: Callable[[], Awaitable[object]] | None = None  # Returns once the caller has gone.
    deadline: float = math.inf  # When the caller gives up, on the monotonic clock.

    async def while_awaited(self, answering: Coroutine[None, None, bytes]) -> bytes:
        """The answer, or `Unavailable` if the caller hangs up first. The work is then cancelled."""
        if self.hung_up is None:
            return await answering
        tasks = asyncio.ensure_future(answering), asyncio.ensure_future(self.hung_up())
        try:
            await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)
        if tasks[0].cancelled():
            raise Unavailable("the caller hung up before its finish was judged")
        return tasks[0].result()


@dataclass(slots=True)
class DuplicateEvents:
    """A session's latest answers. A hook that is wired twice sends each event twice, and the copy gets the same one.

    Calls made side by side may come between the two. An event of another kind shows that the host has moved on.
    """

    kind: str = ""
    answers: dict[str, tuple[float, bytes]] = field(default_factory=dict)  # By `duplicate_key`, each with its time.
    doubled: bool = False  # A copy has come. From then on, one of an event that is not `distinct` is a copy too.
    deliveries: dict[str, tuple[set[str], bytes]] = field(default_factory=dict)  # The hooks that have brought each.

    def answer_to(self, key: str, envelope: Envelope) -> bytes | None:
        at, answer = self.answers.get(key, (0, b""))
        if not (answer and time.monotonic() - at < TWIN_SECONDS and (envelope.distinct or self.doubled)):
            return None
        self.doubled = True
        return answer

    def answer_by_other_hook(self, key: str, source: str) -> bytes | None:
        """The answer that this event has had through another hook, such as the user's beside the project's."""
        sources, answer = self.deliveries.get(key, ({source}, b""))
        if source in sources:
            return None
        sources.add(source)
        return answer

    def keep(self, key: str, source: str, envelope: Envelope, answer: bytes) -> None:
        # The host takes the stricter of the two answers. It would show a receipt or a send-back twice.
        again = answer if isinstance(envelope.event, ToolCall) else SILENCE
        others = [item for item in self.deliveries.items() if item[0] != key]
        self.deliveries = dict([*others[1 - MOST_TWINS :], (key, ({source}, again))])
        kept = list(self.answers.items())[1 - MOST_TWINS :] if envelope.event.kind == self.kind else []
        self.kind, self.answers = envelope.event.kind, dict([*kept, (key, (time.monotonic(), answer))])


def source_of(client: str, variables: Mapping[str, str]) -> str:
    """Tells apart the hooks that a host may run for one event."""
    return f"{client.lower()} {variables.get(PROJECT_VARIABLE, '')}"


def duplicate_key(body: bytes) -> str:
    return hashlib.blake2b(body, digest_size=12).hexdigest()


def identities(envelope: Envelope, document: Json, delivery: Delivery) -> list[Identity]:
    found = []
    if envelope.event_id:
        given = digest(json.dumps(document, sort_keys=True))
        found.append(Identity(f"event:{digest(envelope.event_id)}", given, "event_id"))
    if envelope.work_id and isinstance(envelope.event, Prompt):
        found.append(Identity(f"work:{digest(envelope.work_id)}", digest(envelope.event.text.strip()), "work_id"))
    if delivery.id and not found:
        found.append(Identity(f"request:{digest(delivery.id)}", "", ""))
    return found


async def earlier_answer(database: Database, row: int, known: Sequence[Identity], delivery: Delivery) -> bytes | None:
    answers = []
    for identity in known:
        if (identity.field or delivery.resent) and (replay := await find_replay(database, row, identity.name)):
            if replay.digest != identity.digest:
                raise Conflict(f"this {identity.field} was already used with different input; send a new one")
            answers.append(replay.answer)
    return answers[0] if answers else None


async def was_heard(database: Database, session: Session, prompt_id: str) -> bool:
    """Whether a prompt with this id only adds to the turn under way, or repeats one that has been answered."""
    if not prompt_id:
        return False
    return prompt_id == session.work.turn or bool(await find_replay(database, session.row, f"work:{digest(prompt_id)}"))


def replay_rows(known: Sequence[Identity], row: int, answer: bytes, decision_id: int) -> list[Query]:
    return [
        ADD_REPLAY(session=row, identity=each.name, digest=each.digest, answer=answer, decision=decision_id)
        for each in known
    ]
