"""Judges a branch by the rules of a finish, for `foremand check`."""

import math
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from foreman_daemon.client.layout import Layout
from foreman_daemon.config.source import ConfigSource
from foreman_daemon.core.case import Case, Drafts, Place
from foreman_daemon.core.changes import Changes, NewCommits
from foreman_daemon.core.errors import Invalid
from foreman_daemon.core.paths import protecting_pattern
from foreman_daemon.core.receipt import PROOFS, AuditedClaim, ChangedFile
from foreman_daemon.core.settings import EvidenceCommand
from foreman_daemon.core.text import excerpt, listing
from foreman_daemon.core.trials import CommandRun, Proof
from foreman_daemon.core.verdict import Action, Finding
from foreman_daemon.judge.engine import decide, enabled, examine, needed
from foreman_daemon.judge.finish import trial_wording
from foreman_daemon.judge.finish.facts import COMMANDS, COMMITS, SUITE
from foreman_daemon.judge.finish.proof import proof_remarks
from foreman_daemon.judge.finish.results import new_results_of
from foreman_daemon.judge.finish.unwatched import for_the_reviewer
from foreman_daemon.store.database import Database
from foreman_daemon.store.schema import is_current
from foreman_daemon.supervisor.checking.base import (
    BaseBranch,
    find_base,
    refuse_other_code,
    refuse_stale_submodules,
    settings_for,
)
from foreman_daemon.supervisor.checking.unseen_job import finish_of, provide_diff
from foreman_daemon.supervisor.facts.finish.commands import Bench, recorded, run_commands
from foreman_daemon.supervisor.facts.finish.suite import suite_of
from foreman_daemon.supervisor.result_keeper import ResultKeeper
from foreman_daemon.workspace.changes import MOST_FILES, changes_since
from foreman_daemon.workspace.checkpoints import Checkpoints
from foreman_daemon.workspace.git import Git

MOST_LISTED = 100
TEXT_LIMIT = 2000


class BranchReview(BaseModel):
    """Its text is redacted."""

    outcome: Literal["clean", "objections", "unjudged"]
    base: str
    base_commit: str
    files: list[ChangedFile]
    objections: list[Finding]
    notes: list[str]  # For a reviewer. They fail nothing.
    commands: list[CommandRun]
    proof: Proof | None = None
    claims: list[AuditedClaim]


async def review_branch(
    place: Place,
    named_base: str | None,
    message: str,
    trust: bool,
    variables: Mapping[str, str],
    announce: Callable[[EvidenceCommand], None],
    commit: str | None = None,
) -> BranchReview:
    if not place.root:
        raise Invalid("this folder is in no git repository")
    base = find_base(place.root, named_base, variables)
    own = ConfigSource(place.data_dir).load(variables)
    settings, note = settings_for(place, base, trust, own)
    case = finish_of(place, settings, base.fork, message, variables)
    began = time.time()
    changes, since = _provide_diff(case, base)
    if commit is not None:
        refuse_other_code(commit, changes)
    rules = enabled(case)
    bench = Bench(Checkpoints(place.data_dir), own.for_commands, math.inf, COMMANDS in needed(rules), announce)
    runs = await run_commands(case, bench, changes.trees[0], since=since)
    case.provide(COMMANDS, runs)
    case.detail.commands = list(map(recorded, runs))
    case.provide(SUITE, suite_of(case))
    await _keep(case, runs, began)
    findings = examine(case, rules)
    notes = [*filter(None, [note]), *for_the_reviewer(case, findings)]
    decide(case, findings)
    findings = sorted(case.detail.findings, key=lambda each: each.excusable)
    objections = [each for each in findings if each.action.refuses]
    notes += [each.seen for each in findings if each.action is Action.STEER]
    assert case.detail.receipt
    return BranchReview(
        outcome="objections" if objections else "unjudged" if any(r.excuse == "unknown" for r in runs) else "clean",
        base=excerpt(base.name, 200),
        base_commit=base.fork,
        files=[ChangedFile(path=excerpt(each.path, 200), status=each.status) for each in changes.files],
        objections=objections[:MOST_LISTED],
        notes=[excerpt(each, TEXT_LIMIT) for each in [*_remarks(case, changes), *notes][:MOST_LISTED]],
        commands=case.detail.commands,
        proof=case.detail.receipt.proof,
        claims=list(case.detail.receipt.claims),
    )


def _provide_diff(case: Case, base: BaseBranch) -> tuple[Changes, float]:
    """Returns the changes, and when the first of them really reached the disk."""
    changes = changes_since(case.session.job, case.place)
    if changes is None:
        raise Invalid("a repository as wide as a home folder is not judged")
    if not changes.complete:
        raise Invalid(f"the diff has over {MOST_FILES} files, or could not be read whole: name a nearer --base")
    refuse_stale_submodules(changes)
    since = min((each.changed_at for each in changes.files), default=0)
    made = Git(changes.root).names("log", "-20", "--format=%h %s", f"{base.fork}..HEAD", "--")
    case.provide(COMMITS, NewCommits(tuple(made)))
    return provide_diff(case, changes), since


async def _keep(case: Case, runs: Sequence[CommandRun], began: float) -> None:
    """Where a daemon has made a database, the results count for later receipts of this code."""
    path, later = Path(Layout(case.place.data_dir).database), replace(case, now=began, drafts=Drafts())
    later.drafts.results += new_results_of(later, runs)
    if later.drafts.results and is_current(path):
        async with Database(path) as database:
            keeper = ResultKeeper(database)
            await database.commit(keeper.rows_of(later))
            keeper.take_versions(later)
            await keeper.close()


def _remarks(case: Case, changes: Changes) -> Iterator[str]:
    runs, patterns = case.known(COMMANDS) or (), case.settings.guard.protected_paths
    if changes.files and not runs:
        is_set_up = any(command.required for command in case.settings.evidence.commands)
        why = "none applies to these files" if is_set_up else "none is set up; `foremand init` finds them"
        yield f"No check ran: {why}."
    for run in runs:
        yield from trial_wording.remarks(run)
        if not run.is_held_against_the_job:
            yield from [trial_wording.failure(run)] * (run.excuse == "older")
            yield from trial_wording.gaps(run)
        if run.did_harm:
            yield trial_wording.side_effects(run)
    if proof := case.detail.receipt and case.detail.receipt.proof:
        yield from proof_remarks(case, proof) if proof == "no-test" else [PROOFS[proof]]
    files = [each.path for each in changes.files]
    if protected := [path for path in files if protecting_pattern(f"{changes.root}/{path}", patterns, case.place)]:
        yield f"Protected files changed: {listing(protected)}."
    if unread := case.detail.receipt.not_read if case.detail.receipt else []:
        yield f"Not searched for marks: {listing(unread)}."
