"""Judging an event: open the case, examine it, decide.

The daemon gathers facts between the first two, and asks decision models between the last two.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

from foreman_daemon.core.case import Case, Fact, Place, View
from foreman_daemon.core.events import Finish, Prompt, Shell, ToolCall, ToolResult
from foreman_daemon.core.redaction import redact_json
from foreman_daemon.core.settings import Level
from foreman_daemon.core.state import sealed
from foreman_daemon.core.text import excerpt
from foreman_daemon.core.verdict import Action, Finding, Verdict
from foreman_daemon.judge import reducer
from foreman_daemon.judge.catalog import RULES
from foreman_daemon.judge.containment import contained
from foreman_daemon.judge.facts import FINDINGS, MESSAGE, PROMPT
from foreman_daemon.judge.finish import receipt, send_back
from foreman_daemon.judge.finish.receipt_text import news_in, receipt_text
from foreman_daemon.judge.guard.effects.reader import effects_of, unread_effects
from foreman_daemon.judge.readers.calls import call_key, fingerprint
from foreman_daemon.judge.readers.shell.reader import read_shell
from foreman_daemon.judge.rule import Note, Rule

TEXT_LIMIT = 2000
MOST_TOLD = 4
MOST_TOLD_AT_FINISH = 12  # There is only one send-back.


def open_case(case: Case, work_id: str | None = None) -> Case:
    """Bring the session up to the event, and read its call."""
    case = reducer.begin(case, work_id)
    if case.call and isinstance(case.call.operation, Shell):
        with contained(case, "the shell reader"):
            script = read_shell(case.call.operation, _start_of_call(case), case.variables)
            case.detail.notes += filter(None, [script.problem])
            case = replace(case, script=script)
    return with_effects(case)


def _start_of_call(view: View) -> Place:
    """Some hosts report a result from the folder in which the command has left the shell."""
    folders = view.session.ledger.begun_in if isinstance(view.event, ToolResult) else None
    return replace(view.place, cwd=folders.get(call_key(view), view.place.cwd)) if folders else view.place


def with_effects(case: Case, scripts: Mapping[str, str] | None = None) -> Case:
    """`scripts` has the text of files that the call runs, by path."""
    with contained(case, "the reader of effects"):
        if isinstance(case.event, ToolCall) and (effects := effects_of(case, scripts)):
            return replace(case, effects=effects)
        return case
    return replace(case, effects=unread_effects(case))


def enabled(view: View, rules: Iterable[Rule] = RULES.values()) -> list[Rule]:
    """The rules that will be asked about this event."""
    return [rule for rule in rules if isinstance(view.event, rule.on) and rule.level_in(view.settings) is not Level.OFF]


def needed(rules: Iterable[Rule]) -> frozenset[Fact[Any]]:
    """What these rules and the reducer need, with all that it is derived from."""
    return _with_their_sources(tuple(rule.needs for rule in rules))


@lru_cache(maxsize=64)
def _with_their_sources(needs: tuple[tuple[Fact[Any], ...], ...]) -> frozenset[Fact[Any]]:
    facts: set[Fact[Any]] = set()
    pending: list[Fact[Any]] = [*reducer.NEEDS, *receipt.NEEDS, *(fact for each in needs for fact in each)]
    while pending:
        if (fact := pending.pop()) not in facts:
            facts.add(fact)
            pending += fact.needs
    return frozenset(facts)


def examine(case: Case, rules: Sequence[Rule]) -> list[Finding]:
    """In order of rank, whatever the order of `rules`."""
    reducer.remember(case)
    found: dict[tuple[int, str], list[Finding]] = {}
    with sealed():
        for last in (False, True):
            for rule in (rule for rule in rules if (FINDINGS in rule.needs) is last):
                with contained(case, f"the rule {rule.id}"):
                    found[rule.rank, rule.id] = list(_apply(rule, case))
            findings = [finding for key in sorted(found) for finding in found[key]]
            case.provide(FINDINGS, tuple(findings))
        with contained(case, "the receipt"):
            case.detail.receipt = receipt.receipt_of(case) if isinstance(case.event, Finish) else None
    _record_readings(case)
    return findings


def _apply(rule: Rule, case: Case) -> Iterator[Finding]:
    for said in rule.check(case.limited_to(rule.needs)):
        if isinstance(said, Note):
            case.detail.notes.append(excerpt(said.text, 400))
        else:
            yield Finding(
                rule=said.rule or rule.id,
                action=Action.STEER if rule.level_in(case.settings) is Level.WARN else said.action,
                seen=said.seen,
                instead=said.instead or rule.instead,
                evidence=said.evidence,
                unresolved=tuple(said.unresolved),
                excusable=said.excusable,
                for_user=said.for_user,
            )


def _record_readings(case: Case) -> None:
    if isinstance(case.event, Prompt | Finish):
        for name, reading in (("prompt", case.known(PROMPT)), ("message", case.known(MESSAGE))):
            if reading:
                case.detail.readings[name] = redact_json(reading.summary())
    case.detail.notes += [excerpt(f"Unknown, {name}: {why}", 400) for name, why in case.failed_facts().items()]


def decide(case: Case, findings: Sequence[Finding]) -> Verdict:
    """The strictest finding decides. Among equals, the first is told first."""
    event, state = case.event, case.session.work
    if state.stopped_by and isinstance(event, ToolCall | Finish):
        findings = [state.stopped_by]
    if state.overruled and case.call and fingerprint(case.call, case.place.cwd) in state.overruled:
        case.detail.notes += [f"The user overruled {finding.rule} for this call." for finding in findings]
        findings = []
    if isinstance(event, Finish):
        findings = send_back.still_open(findings, event)
    ranked = case.detail.findings = sorted(map(_redacted, findings), key=lambda finding: -finding.action.strictness)
    action = ranked[0].action if ranked else Action.ALLOW
    if isinstance(event, Finish):
        action = send_back.action_at(case, event, action, ranked)
        if made := case.detail.receipt:
            made.outcome = "objected" if action.refuses else made.outcome
            made.needs_attention |= action is not Action.ALLOW
            made.text = receipt_text(made)
            made.is_new = news_in(case, made) != case.session.ledger.last_receipt
    if case.settings.mode == "observe" and action is not Action.ALLOW:
        case.detail.withheld, action = action, Action.ALLOW
    if case.call and action.refuses:
        case.detail.call = fingerprint(case.call, case.place.cwd)
    if action is Action.ALLOW:
        return Verdict()
    overrulable = action.refuses and isinstance(event, ToolCall)
    return Verdict(action, _reason(case, action, ranked), ranked[0].rule, overrulable=overrulable)


def _redacted(finding: Finding) -> Finding:
    return Finding(
        rule=finding.rule,
        action=finding.action,
        seen=excerpt(finding.seen, max(TEXT_LIMIT, len(finding.seen)) if not finding.instead else TEXT_LIMIT),
        instead=excerpt(finding.instead, TEXT_LIMIT),
        evidence={name: redact_json(value) for name, value in finding.evidence.items()},
        unresolved=tuple(excerpt(name, 200) for name in finding.unresolved[: send_back.MOST_OFFERED + 1]),
        excusable=finding.excusable,
    )


def _reason(case: Case, action: Action, ranked: Sequence[Finding]) -> str:
    if isinstance(case.event, Prompt) and action is Action.STEER:
        return "\n\n".join(finding.seen for finding in ranked)  # Context for the job, not an objection.
    blocked = "Sent back" if isinstance(case.event, Finish) else "Blocked"
    word = {Action.STEER: "Warning", Action.BLOCK: blocked, Action.HALT: "Halted"}[action]
    lines = [
        f"{'Also' if index else word} ({finding.rule}): {finding.seen} {finding.instead}".strip()
        for index, finding in enumerate(ranked[: MOST_TOLD_AT_FINISH if isinstance(case.event, Finish) else MOST_TOLD])
    ]
    if isinstance(case.event, Finish) and action is Action.BLOCK:
        lines += send_back.way_out(ranked)
    return "\n".join(lines)
