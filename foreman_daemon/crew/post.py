"""Mail between agents: sending it, waiting for it, and collecting what nobody waited for."""

from foreman_daemon.core.errors import Conflict, ForemanError, NotFound
from foreman_daemon.core.events import Json
from foreman_daemon.core.text import excerpt
from foreman_daemon.crew.caller import PARENT, Caller
from foreman_daemon.crew.dispatch import Dispatcher
from foreman_daemon.crew.records import ROOT, Agent, Mail, Record
from foreman_daemon.crew.requests import Message, Wait, worded
from foreman_daemon.crew.toolsets import MESSAGE
from foreman_daemon.crew.tree import child_id, claim
from foreman_daemon.crew.views import message_event, present, result_view, steering_view, unavailable_reason
from foreman_daemon.crew.wording import result_text

MOST_UNREAD = 100  # Messages from one agent to another.
MOST_COLLECTED = 10  # At once, so that an answer stays within what a client takes.


async def send(dispatcher: Dispatcher, caller: Caller, agent_id: str, asked: Message) -> Json:
    """A message that cannot be delivered is no error of the call: its disposition is `failed`."""
    caller.require(MESSAGE)
    tree, content = caller.tree, worded("message", asked.message)
    try:
        reader = _addressee(caller, agent_id)
        mail = Mail(source=caller.id, destination=reader.id if reader else ROOT, content=content)
        mail.turn_id = caller.run.turn.id if caller.run else None
        if sum(each.source == caller.id for each in tree.unread(mail.destination)) >= MOST_UNREAD:
            raise Conflict(f"{mail.destination!r} has {MOST_UNREAD} of your messages still to read")
        changed: list[Record] = [mail]
        disposition = "delivered-via-wait" if (mail.destination, caller.id) in tree.waits else "queued"
        if reader and reader.status != "running":
            changed = dispatcher.wake(tree, reader, caller.launching(asked.pi_command), [mail])
            disposition = "started-turn"
    except ForemanError as error:
        return present(agent_id=agent_id, disposition="failed", behavior=asked.behavior, error=str(error))
    tree.mail.append(mail)
    await tree.save(*changed)
    return present(agent_id=mail.destination, message_id=mail.id, disposition=disposition, behavior=asked.behavior)


def _addressee(caller: Caller, agent_id: str) -> Agent | None:
    """The caller's parent, sibling or child. None is the session at the top."""
    parent_id = caller.run.agent.parent_id if caller.run else None
    if agent_id in (PARENT, parent_id):
        if parent_id is None:
            raise NotFound("this session has no parent")
        if parent_id == ROOT:
            return None
        agent_id = parent_id

    def in_reach(agent: Agent) -> bool:
        return agent.id != caller.id and (agent.id == parent_id or agent.parent_id in (caller.id, parent_id))

    reader = caller.tree.pick(
        [agent_id, child_id(caller.id, agent_id), child_id(parent_id or ROOT, agent_id)], in_reach
    )
    if reason := unavailable_reason(reader):
        raise Conflict(f"{reader.id!r} is unavailable: {reason}")
    return reader


async def wait(caller: Caller, agent_id: str, asked: Wait) -> Json:
    """The agent's next message to the caller, else the end of its turn. A result can be read again."""
    tree = caller.tree
    agent = tree.descendant(caller.id, agent_id)

    def unread() -> list[Mail]:
        mail = tree.unread(caller.id)
        return [each for each in mail if each.source == agent.id and asked.turn_id in (None, each.turn_id)]

    turn = tree.turns_of(agent)[-1] if asked.turn_id is None else tree.turns.get(asked.turn_id)
    if turn is None or turn.agent_id != agent.id:
        raise NotFound(f"{agent.id!r} has no turn {excerpt(str(asked.turn_id), 100)!r}")
    tree.waits.append((caller.id, agent.id))
    try:
        await tree.until(lambda: turn.status != "running" or _messages(unread()), asked.timeout_ms)
    finally:
        tree.waits.remove((caller.id, agent.id))
    if messages := _messages(unread()):
        event, read = message_event(tree, messages[0]), messages[:1]
    elif turn.status != "running":
        event = {"event": "turn", **result_view(turn), "text": result_text(turn)}
        read = [mail for mail in unread() if mail.turn_id == turn.id]
    else:
        return {"event": "timeout", "agent_id": agent.id, "turn_id": turn.id, "timeout_ms": asked.timeout_ms}
    await tree.save(*claim(read))
    return event


def _messages(mail: list[Mail]) -> list[Mail]:
    return [each for each in mail if each.content is not None]


async def look(dispatcher: Dispatcher, caller: Caller, timeout_ms: float) -> Json:
    """Waits for mail, and takes none. Without a running child, none is to come."""
    tree = caller.tree
    await tree.until(lambda: tree.unread(caller.id) or not _is_expecting(caller), timeout_ms)
    return {"unread": len(tree.unread(caller.id)), "running": _is_expecting(caller), "stopping": dispatcher.closed}


async def collect(caller: Caller) -> Json:
    tree = caller.tree
    mail = claim(tree.unread(caller.id)[:MOST_COLLECTED])
    collected = {
        "messages": [steering_view(tree, each) for each in mail],
        "more": bool(tree.unread(caller.id)) or _is_expecting(caller),
    }
    if mail:
        await tree.save(*mail)
    return collected


def _is_expecting(caller: Caller) -> bool:
    return any(agent.status == "running" for agent in caller.tree.below(caller.id))
