"""Which of a session's own events are worth an alert."""

import asyncio
from typing import NamedTuple

from foreman_daemon.config.source import Config
from foreman_daemon.core.alerts import Alert, AlertKind
from foreman_daemon.core.case import Case
from foreman_daemon.core.events import Envelope, Finish
from foreman_daemon.core.receipt import SPEAKER
from foreman_daemon.core.session import Stall
from foreman_daemon.core.verdict import Action, Verdict
from foreman_daemon.hosts.registry import host_for, is_nested
from foreman_daemon.judge.finish.receipt_text import news_in
from foreman_daemon.supervisor.alerts.channels import channels_of
from foreman_daemon.supervisor.alerts.sender import AlertSender

GRACE_SECONDS = 5  # A user who answers within this is not away.


class Occasion(NamedTuple):
    kind: AlertKind
    text: str
    cause: str


def alert_for(sender: AlertSender, config: Config, envelope: Envelope, case: Case, verdict: Verdict) -> None:
    """Once the event is recorded. An agent that another agent has started answers to that one, and alerts nobody."""
    settings, session = config.settings.alerts, case.session
    if not channels_of(settings) or (occasion := _occasion(case, verdict)) is None:
        return
    if session.parent or is_nested(host_for(session.key.client), envelope, config.callers):
        return
    alert, stall = Alert(occasion.kind, occasion.text, session.root or session.cwd, *session.key), session.work.stall

    def send() -> None:
        if occasion.kind != "waiting" or session.work.stall is stall:
            sender.send(config, alert, occasion.cause)

    if occasion.kind == "waiting" and settings.after_seconds:
        asyncio.get_running_loop().call_later(min(GRACE_SECONDS, settings.after_seconds), send)
    else:
        send()


def _occasion(case: Case, verdict: Verdict) -> Occasion | None:
    work = case.session.work
    if work.stall and work.stall.since == case.now:
        return _stalled(work.stall)
    if isinstance(case.event, Finish) and case.now - work.started_at < case.settings.alerts.after_seconds:
        return None
    if verdict.action is Action.HALT:
        return Occasion("halted", verdict.for_user, f"halted {work.halted_at}")
    return _finished(case, verdict)


def _stalled(stall: Stall) -> Occasion:
    lead = "Waiting for you" if stall.kind == "waiting" else "The turn ended with an error"
    return Occasion(stall.kind, f"{lead}: {stall.text}" if stall.text else f"{lead}.", f"{stall.kind} {stall.since}")


def _finished(case: Case, verdict: Verdict) -> Occasion | None:
    """Not while the agent goes on, because it was sent back or will be woken."""
    receipt, event = case.detail.receipt, case.event
    has_ended = isinstance(event, Finish) and not event.waiting and verdict.action is not Action.BLOCK
    if not (has_ended and receipt and receipt.needs_attention):
        return None
    text = "\n".join(filter(None, [receipt.text.removeprefix(SPEAKER), verdict.for_user]))
    fails = receipt.outcome == "failing" or receipt.failing
    return Occasion("failing" if fails else "unverified", text, news_in(case, receipt))
