"""The three steps of judging an event: open the case, examine it, decide.

The daemon gathers facts between the first two, and asks decision models between the last two.
"""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from foreman_daemon.core.case import Case
from foreman_daemon.core.events import Ending, Finish, Prompt, Shell, ToolCall, ToolResult
from foreman_daemon.core.redaction import redact_json
from foreman_daemon.core.settings import Level
from foreman_daemon.core.text import excerpt
from foreman_daemon.core.verdict import Action, Finding, Verdict
from foreman_daemon.judge.memory import work
from foreman_daemon.judge.readers.calls import fingerprint
from foreman_daemon.judge.readers.effects.reader import effects_of
from foreman_daemon.judge.readers.shell.reader import read_script
from foreman_daemon.judge.rule import Rule
from foreman_daemon.judge.rules.finish.family import FAMILY as FINISH
from foreman_daemon.judge.rules.guard.family import FAMILY as GUARD
from foreman_daemon.judge.rules.loops.family import FAMILY as LOOPS

FAMILIES = (FINISH, GUARD, LOOPS)
RULES = {rule.id: rule for family in FAMILIES for rule in family.rules}
TEXT_LIMIT = 2000
MOST_TOLD = 4

log = logging.getLogger(__name__)


@contextmanager
def contained(case: Case, name: str) -> Iterator[None]:
    """A crash inside is logged and noted on the decision, and takes down nothing else."""
    try:
        yield
    except Exception as error:
        log.exception("%s failed", name)
        case.detail.notes.append(excerpt(f"{name} failed and was skipped: {type(error).__name__}: {error}", 400))


def open_case(case: Case, work_id: str | None = None) -> None:
    work.begin(case, work_id)
    if case.call and isinstance(case.call.operation, Shell):
        with contained(case, "the shell reader"):
            case.script = read_script(case.call.operation.command, case.place, case.variables)
            if case.script.problem:
                case.detail.notes.append(case.script.problem)
    if isinstance(case.event, ToolCall):
        with contained(case, "the reader of effects"):
            case.effects = effects_of(case)


def examine(case: Case) -> list[Finding]:
    """Each rule can see, in `case.detail.findings`, what the rules before it found."""
    findings = case.detail.findings
    for family in FAMILIES:
        with contained(case, f"the memory of the {family.name} rules"):
            family.remember(case)
        for rule in family.rules:
            if isinstance(case.event, rule.on):
                with contained(case, f"the rule {rule.id}"):
                    findings += _apply(rule, case)
    return list(findings)


def _apply(rule: Rule, case: Case) -> Iterator[Finding]:
    level = case.settings.rules.get(rule.id, rule.level)
    for objection in () if level is Level.OFF else rule.check(case):
        yield Finding(
            rule=objection.rule or rule.id,
            action=Action.STEER if level is Level.WARN else objection.action,
            seen=objection.seen,
            instead=objection.instead or rule.instead,
            evidence=objection.evidence,
        )


def decide(case: Case, findings: Sequence[Finding]) -> Verdict:
    """The strictest finding decides. Among equals, the first is told first."""
    event, state = case.event, case.session.work
    if state.stopped_by and isinstance(event, ToolCall | Finish):
        findings = [state.stopped_by]
    ranked = sorted(map(_redacted, _not_overruled(case, findings)), key=lambda finding: -finding.action.strictness)
    case.detail.findings = ranked
    action = ranked[0].action if ranked else Action.ALLOW
    if isinstance(event, Finish):
        action = work.allowance(state, event, action)
        if action.refuses and case.detail.receipt:
            case.detail.receipt.outcome = "objected"
    if case.settings.mode == "observe" and action is not Action.ALLOW:
        case.detail.withheld, action = action, Action.ALLOW
    if case.call and action.refuses:
        case.detail.call = fingerprint(case.call, case.place.cwd)
    verdict = Verdict()
    if action is not Action.ALLOW:
        overrulable = action.refuses and isinstance(event, ToolCall)
        verdict = Verdict(action, _reason(case, action, ranked), ranked[0].rule, overrulable=overrulable)
    work.conclude(case, action)
    for family in FAMILIES:
        with contained(case, f"the memory of the {family.name} rules"):
            family.settle(case, verdict)
    return verdict


def _not_overruled(case: Case, findings: Sequence[Finding]) -> Sequence[Finding]:
    event, overruled = case.event, case.session.work.overruled
    if not (overruled and case.call and (call := fingerprint(case.call, case.place.cwd)) in overruled):
        return findings
    if isinstance(event, ToolResult) and event.ending is not Ending.NEVER_RAN and not event.failed:
        overruled.remove(call)
    case.detail.notes += [f"The user overruled {finding.rule} for this call." for finding in findings]
    return []


def _redacted(finding: Finding) -> Finding:
    return Finding(
        rule=finding.rule,
        action=finding.action,
        seen=excerpt(finding.seen, max(TEXT_LIMIT, len(finding.seen)) if not finding.instead else TEXT_LIMIT),
        instead=excerpt(finding.instead, TEXT_LIMIT),
        evidence={name: redact_json(value) for name, value in finding.evidence.items()},
    )


def _reason(case: Case, action: Action, ranked: Sequence[Finding]) -> str:
    if isinstance(case.event, Prompt) and action is Action.STEER:
        return "\n\n".join(finding.seen for finding in ranked)  # Context for the job, not an objection.
    blocked = "Sent back" if isinstance(case.event, Finish) else "Blocked"
    word = {Action.STEER: "Warning", Action.BLOCK: blocked, Action.HALT: "Halted"}[action]
    lines = [
        f"{'Also' if index else word} ({finding.rule}): {finding.seen} {finding.instead}".strip()
        for index, finding in enumerate(ranked[:MOST_TOLD])
    ]
    return "\n".join(lines)
