"""What a finish that is objected to leads to: one send-back that offers a way out, and after that a halt."""

from collections.abc import Sequence

from foreman_daemon.core.case import View
from foreman_daemon.core.events import Finish
from foreman_daemon.core.verdict import Action, Finding
from foreman_daemon.judge.facts import MESSAGE
from foreman_daemon.judge.readers.language.unresolved import is_among, offered_name, unresolved_lines

MOST_OFFERED = 25
THE_REST = "the other points"


def names_of(findings: Sequence[Finding]) -> list[str]:
    """What the agent is to own up to."""
    blocks = (finding for finding in findings if finding.action is Action.BLOCK)
    names = list(dict.fromkeys(offered_name(name) for each in blocks for name in each.unresolved or [each.rule]))
    return names if len(names) <= MOST_OFFERED else [*names[: MOST_OFFERED - 1], THE_REST]


def still_open(findings: Sequence[Finding], finish: Finish) -> list[Finding]:
    """Without those that the message's `Unresolved:` lines disclose."""
    lines = unresolved_lines(finish.message)

    def is_disclosed(finding: Finding) -> bool:
        names = names_of([finding])
        return bool(names) and (all(is_among(name, lines) for name in names) or is_among(THE_REST, lines))

    return [finding for finding in findings if not (lines and finding.excusable and is_disclosed(finding))]


def way_out(findings: Sequence[Finding]) -> list[str]:
    lines = [f"Unresolved: {name}" for name in names_of(findings)]
    return ["For whatever you leave as it is, put its line in your final message, and it is accepted:", *lines]


def action_at(view: View, finish: Finish, action: Action, findings: Sequence[Finding]) -> Action:
    work = view.session.work
    if action is not Action.BLOCK or not (work.continued or finish.continued):
        return action
    return Action.STEER if _did_as_told(view, finish, findings) else Action.HALT


def _did_as_told(view: View, finish: Finish, findings: Sequence[Finding]) -> bool:
    """The user is then told what is left, and nobody is halted over wording."""
    work, message, names = view.session.work, view.known(MESSAGE), names_of(findings)
    if work.offered and work.offered_at == view.session.step and not set(names) & set(work.offered):
        return True  # It has settled all that it was told of, and done nothing since.
    claims_success = message is None or message.claim or message.claims
    return not claims_success and all(is_among(name, unresolved_lines(_as_line(finish.message))) for name in names)


def _as_line(message: str) -> str:
    return "\n".join(f"Unresolved: {line}" for line in message.splitlines())
