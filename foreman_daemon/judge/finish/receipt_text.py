"""A receipt as the host shows it to the user."""

from foreman_daemon.core.receipt import Receipt
from foreman_daemon.core.session import Session
from foreman_daemon.core.text import listing

MOST_LINES = 6
_HEADINGS = {
    "partial": "partly verified",
    "unverified": "not verified",
    "disclosed": "not verified, as the agent says",
    "gave-up": "the agent gave up",
    "question": "the agent has a question",
    "objected": "not accepted",
    "no-change": "nothing changed",
}


def receipt_text(session: Session, receipt: Receipt) -> str:
    """One line when all is well. Nothing after a job that changed and ran nothing."""
    acted = session.ledger.edited or receipt.files or session.ledger.deeds.ran_at >= session.job.started_at
    if not (acted or receipt.unverified or receipt.verified):
        return ""
    files = [each.path for each in receipt.files]
    done = [f"changed {listing(files) if len(files) <= 2 else f'{receipt.files_changed} files'}"] if files else []
    if receipt.commits:
        done.append(f"{len(receipt.commits)} commit{'s' * (len(receipt.commits) > 1)}")
    done += filter(None, ["not pushed" if receipt.unpushed else receipt.push])
    if allowed := [f"{mark.kind} in {mark.path}" for mark in receipt.marks if not mark.open]:
        done.append(f"as asked or told: {listing(allowed, 2)}")
    aside = f" ({', '.join(done)})" if done else ""
    head = f"foreman: {_HEADINGS.get(receipt.outcome, receipt.outcome)}{aside}."
    if not receipt.needs_attention:
        return " ".join([head, *(receipt.verified or ["No test ran."] * bool(files))[:1]])
    more = [f"and {len(receipt.unverified) - MOST_LINES} more"] if receipt.unverified[MOST_LINES:] else []
    return "\n- ".join([head, *receipt.unverified[:MOST_LINES], *more])
