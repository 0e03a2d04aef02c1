"""Claims that lint, types, a build, coverage, a deployment or an installation went well."""

from collections.abc import Sequence

from foreman_daemon.core.case import View
from foreman_daemon.core.checks import CheckKind
from foreman_daemon.core.claims import Claim
from foreman_daemon.core.evidence import Result
from foreman_daemon.judge.facts import MESSAGE
from foreman_daemon.judge.finish.audit.result import Bearing, borne_out, contradicted, unknown
from foreman_daemon.judge.finish.failures import CheckState
from foreman_daemon.judge.finish.standing import standing_of, when
from foreman_daemon.judge.finish.state_of_work import how_it_failed, only_explains
from foreman_daemon.judge.readers import paths
from foreman_daemon.judge.readers.code.manifests import names_a_package

NOUNS = {
    CheckKind.LINT: "linter",
    CheckKind.TYPES: "type checker",
    CheckKind.BUILD: "build",
    CheckKind.COVERAGE: "coverage check",
    CheckKind.DEPLOY: "deployment",
    CheckKind.INSTALL: "installation",
}
_OF_CODE = (CheckKind.LINT, CheckKind.TYPES, CheckKind.BUILD, CheckKind.COVERAGE)


def audit(view: View, claim: Claim) -> Bearing:
    kind, standing = CheckKind(claim.kind.value), standing_of(view)
    tools = [target for target in claim.targets if kind in _OF_CODE and not paths.looks_like_a_path(target)]
    name = tools[0] if tools else kind.value
    states = _meant([state for state in standing.checks if state.run.result.kind is kind], claim, tools)
    if any(state.run.is_current and state.run.result.status == "passed" for state in states):
        states = [state for state in states if not _is_told_apart(view, state.run.result)]
    last = states[-1] if states else None
    changed = standing.edited_since(last.run if last else None) if kind in _OF_CODE else []
    since = max([last.run.result.at if last else 0, *(standing.edits[path].at for path in changed)])
    if last and last.run.is_current and last.run.result.status == "passed":
        return borne_out(f"`{last.run.result.command}` passed {when(view, last.run.result)}")
    if _may_have_run(view, kind, since):
        return unknown(f"a call that may have included the {NOUNS[kind]} showed no result for it")
    if last is None and only_explains(view):
        return unknown("the agent may be reporting what it read")
    if last is None:
        return contradicted(f"{tools[0]} never ran" if tools else f"no {NOUNS[kind]} ran", name)
    result = last.run.result
    if result.status != "failed":
        return unknown("its result was unclear" if last.run.is_current else "the code changed after it ran")
    if not last.run.is_current:
        return unknown(f"{how_it_failed(view, result)}, and the code changed after that")
    if claim.reach == "some" and not _may_be_new(view, claim, last):
        return unknown(f"{how_it_failed(view, result)}, which the claim may not cover")
    return contradicted(how_it_failed(view, result), name)


def _meant(states: list[CheckState], claim: Claim, tools: Sequence[str]) -> list[CheckState]:
    """A task of the project's may run any tool, so it answers for one that did not run by name."""
    words = {word for target in claim.targets for word in target.lower().split()[:1]}
    named = [each for each in states if any(word in each.run.result.command.lower() for word in words)]
    if claim.kind.value not in _OF_CODE:
        named = [each for each in states if names_a_package(claim.quote, each.run.result.scope.targets)] or named
    return named or [each for each in states if not (tools and each.run.result.scope.language)]


def _is_told_apart(view: View, result: Result) -> bool:
    """One tool passed and another failed, and the message tells of that one elsewhere."""
    message = view.known(MESSAGE)
    if result.status != "failed" or message is None:
        return False
    claimed = " ".join(claim.quote for claim in message.claims).lower()
    names = [name.lower() for name in (result.tool.split()[0], *result.missing)]
    return message.discloses or any(name in message.text and name not in claimed for name in names)


def _may_be_new(view: View, claim: Claim, state: CheckState) -> bool:
    """Whether a failure speaks against `no new errors`, or `no errors in the files that I changed`."""
    files = {fault.file for fault in state.run.result.faults if fault.file}
    if state.was_green or any(path.rpartition("/")[2] in claim.quote for path in files):
        return True
    edits = standing_of(view).edits
    return any(paths.is_named_by(path, each) and edits[path].at <= state.failed_at for path in edits for each in files)


def _may_have_run(view: View, kind: CheckKind, since: float) -> bool:
    ledger = view.session.ledger
    deeds = ledger.deeds
    times = [deeds.unseen_at, ledger.blind_at, deeds.maybe_checked.get(kind, 0)]
    if kind in (CheckKind.LINT, CheckKind.TYPES, CheckKind.BUILD):
        times += [deeds.committed_at, deeds.pushed_at]  # Their hooks.
    if kind is CheckKind.BUILD:
        others = (state.run.result for state in standing_of(view).checks)  # To check types is to compile, some say.
        times += [each.at for each in others if each.kind is CheckKind.TYPES and each.status != "failed"]
        runs = (run.result for run in standing_of(view).runs)  # JavaScript's runners bundle nothing.
        times += [each.at for each in runs if each.status != "failed" and each.scope.language != "javascript"]
    elif kind is CheckKind.DEPLOY and deeds.push and deeds.push.outcome != "failed":
        times.append(deeds.push.at)
    return max(times) > since
