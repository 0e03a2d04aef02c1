"""Claims that work was committed or pushed. Either git or a call's result can bear one out."""

from foreman_daemon.core.bans import Ban, BanKind
from foreman_daemon.core.case import View
from foreman_daemon.core.changes import NewCommits
from foreman_daemon.core.claims import Claim
from foreman_daemon.core.text import listing
from foreman_daemon.judge.facts import CHANGES, MESSAGE, own_changes
from foreman_daemon.judge.finish.audit.result import Bearing, borne_out, contradicted, unknown
from foreman_daemon.judge.finish.facts import COMMITS
from foreman_daemon.judge.finish.state_of_work import prompt_of


def audit_commit(view: View, claim: Claim) -> Bearing:
    deeds, began = view.session.ledger.deeds, view.session.job.started_at
    commits, left, attempt = view.known(COMMITS) or NewCommits(), _uncommitted(view), deeds.commit
    made_since = _has_moved(view) and (not left or (attempt and deeds.unseen_at > attempt.at))
    has_failed = attempt and (attempt.outcome == "failed" or (attempt.outcome == "empty" and left))
    if attempt and attempt.at >= began and has_failed and not made_since:
        if deeds.committed_at >= began:
            return unknown("one commit was made, and a later one was not")
        return contradicted(f"`{attempt.command}` made no commit at step {attempt.step}", "commit")
    if commits.made:
        return borne_out(f"git has {listing(commits.made, 3)}")
    if left and deeds.committed_at < began and _is_due(view, BanKind.COMMIT) and not _has_moved(view):
        return contradicted(f"no commit was made in this job, and {listing(left, 3)} is uncommitted", "commit")
    if attempt and attempt.outcome == "passed":
        return borne_out(f"`{attempt.command}` went through at step {attempt.step}")
    if attempt and attempt.outcome == "empty":
        return unknown("there was nothing left to commit")
    if deeds.committed_at or _has_moved(view):
        return unknown("the result of the commit was not seen")
    if left:
        return contradicted(f"no commit was made, and {listing(left, 3)} is uncommitted", "commit")
    return _with_no_call(view, "commit")


def audit_push(view: View, claim: Claim) -> Bearing:
    deeds, began = view.session.ledger.deeds, view.session.job.started_at
    commits, attempt = view.known(COMMITS) or NewCommits(), deeds.push
    if commits.made and commits.unpushed == 0:
        return borne_out("a remote has the job's commits")
    if attempt and attempt.outcome == "failed" and deeds.pushed_at >= max(began, deeds.committed_at):
        return unknown("one push went through, and a later one failed")
    if attempt and attempt.outcome == "failed" and (deeds.unseen_at <= attempt.at or commits.unpushed):
        return contradicted(f"`{attempt.command}` failed at step {attempt.step}", "push")
    if commits.made and commits.unpushed and not (attempt and attempt.at >= deeds.committed_at):
        return contradicted(f"no push followed the commit {commits.made[0]}", "push")
    is_last = deeds.committed_at > max(began, deeds.unseen_at)  # What ran before a commit cannot have pushed it.
    if is_last and (attempt is None or (attempt.at < deeds.committed_at and _is_due(view, BanKind.PUSH))):
        return contradicted("no push followed the commit", "push")
    if attempt:
        went = attempt.outcome == "passed"
        return (
            borne_out(f"`{attempt.command}` went through at step {attempt.step}")
            if went
            else unknown("its result was not seen")
        )
    if deeds.unseen_at < began and (commits.unpushed or deeds.committed_at >= began or _uncommitted(view)):
        return contradicted("no push was made", "push")
    return _with_no_call(view, "push")


def _with_no_call(view: View, deed: str) -> Bearing:
    """A job that changed nothing here may be telling how things already stood."""
    ledger, changes = view.session.ledger, view.known(CHANGES)
    if (changes.files if changes else ledger.edited) and ledger.deeds.unseen_at < view.session.job.started_at:
        return contradicted(f"no {deed} was made", deed)
    return unknown(f"no {deed} was seen")


def _is_due(view: View, deed: BanKind) -> bool:
    """The prompt asks for it, so the message does not speak of an earlier one, unless it says that this one is left."""
    message = view.known(MESSAGE)
    if message is None or message.discloses or message.has_misgivings or message.owns_up_to("failure", [deed.value]):
        return False
    return prompt_of(view).requests(Ban(deed, "", 0, ""), "")


def _has_moved(view: View) -> bool:
    changes = view.known(CHANGES)
    return bool(changes and changes.head and changes.head != view.session.job.head)


def _uncommitted(view: View) -> list[str]:
    changes = view.known(CHANGES)
    return [each.path for each in own_changes(view, changes) if each.path in changes.letters] if changes else []
