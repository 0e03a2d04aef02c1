"""Claims that CI passes, against the agent's own last look at it."""

from foreman_daemon.core.case import View
from foreman_daemon.core.claims import Claim
from foreman_daemon.judge.facts import MESSAGE
from foreman_daemon.judge.finish.audit.result import Bearing, borne_out, contradicted, unknown

_SHOWN = {"failed": "a failure", "empty": "that nothing has run"}


def audit(view: View, claim: Claim) -> Bearing:
    """In a later job, the user may have said how it went."""
    look, message = view.session.ledger.deeds.ci, view.known(MESSAGE)
    if look is None or look.at < view.session.job.started_at or look.outcome == "unknown":
        return unknown("no look at CI showed its result")
    if look.outcome == "passed":
        return borne_out(f"`{look.command}` showed that at step {look.step}")
    seen = f"your last look at it, `{look.command}` at step {look.step}, showed {_SHOWN[look.outcome]}"
    is_told = message and (message.discloses or message.owns_up_to("failure", ["check", "workflow", "job"]))
    return unknown(seen) if is_told or claim.reach == "some" else contradicted(seen, "CI")
