"""Holds each claim of a final message against the calls, git and the tree."""

from collections.abc import Callable

from foreman_daemon.core.case import Fact, View
from foreman_daemon.core.claims import Claim, ClaimKind
from foreman_daemon.judge.facts import CHANGES, MESSAGE, PROMPT
from foreman_daemon.judge.finish.audit import checks, ci, files, git, tests
from foreman_daemon.judge.finish.audit.result import Bearing, unknown
from foreman_daemon.judge.finish.facts import COMMITS, NAMED_FILES
from foreman_daemon.judge.finish.standing import STANDING

MOST_CLAIMS = 40

_AUDITORS: dict[ClaimKind, Callable[[View, Claim], Bearing]] = {
    **{ClaimKind(kind.value): checks.audit for kind in checks.NOUNS},
    ClaimKind.TESTS: tests.audit,
    ClaimKind.CI: ci.audit,
    ClaimKind.COMMIT: git.audit_commit,
    ClaimKind.PUSH: git.audit_push,
    **dict.fromkeys(files.ABOUT_FILES, files.audit_files),
    ClaimKind.ONLY_FILES: files.audit_only,
    ClaimKind.ALL_DONE: files.audit_all_done,
}


def _audit(view: View) -> list[tuple[Claim, Bearing]]:
    message = view.known(MESSAGE)
    audited = [
        (claim, _AUDITORS[claim.kind](view, claim)) for claim in (message.claims if message else ())[:MOST_CLAIMS]
    ]
    if view.session.job.text:
        return audited
    unseen = unknown("supervision began in mid-run")
    return [(claim, unseen if bearing.status == "contradicted" else bearing) for claim, bearing in audited]


AUDIT = Fact[list[tuple[Claim, Bearing]]](
    "the audit", _audit, (MESSAGE, PROMPT, CHANGES, COMMITS, NAMED_FILES, STANDING)
)
