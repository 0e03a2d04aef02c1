"""Claims that lint, types, a build, coverage, a deployment or an installation went well."""

import re
from collections.abc import Sequence

from foreman_daemon.core.actions import CheckResult
from foreman_daemon.core.case import View
from foreman_daemon.core.checks import CheckKind
from foreman_daemon.core.claims import Claim
from foreman_daemon.judge.facts import MESSAGE
from foreman_daemon.judge.finish.audit.result import Bearing, borne_out, contradicted, unknown
from foreman_daemon.judge.finish.state_of_work import how_it_failed, name_changes, only_explains
from foreman_daemon.judge.readers import paths

_NOUNS = {
    CheckKind.LINT: "linter",
    CheckKind.TYPES: "type checker",
    CheckKind.BUILD: "build",
    CheckKind.COVERAGE: "coverage check",
    CheckKind.DEPLOY: "deployment",
    CheckKind.INSTALL: "installation",
}
_OF_CODE = (CheckKind.LINT, CheckKind.TYPES, CheckKind.BUILD, CheckKind.COVERAGE)


def audit(view: View, claim: Claim) -> Bearing:
    kind, results = CheckKind(claim.kind.value), view.session.ledger.results
    tools = [target for target in claim.targets if kind in _OF_CODE and not paths.looks_like_a_path(target)]
    name = tools[0] if tools else kind.value
    checks = _meant([check for check in view.session.ledger.checks if check.kind is kind], claim, tools)
    if any(check.outcome == "passed" and not (kind in _OF_CODE and _unchecked(view, check)) for check in checks):
        checks = [check for check in checks if not _is_told_apart(view, check)]
    last = checks[-1] if checks else None
    changed = _unchecked(view, last) if kind in _OF_CODE else []
    since = max([results.changed[path].at for path in changed] + [last.at if last else 0])
    if (last is None or changed or last.outcome != "passed") and _may_have_run(view, kind, since):
        return unknown(f"a call that may have included the {_NOUNS[kind]} showed no result for it")
    if last and last.outcome == "failed":
        if claim.reach == "some" and not _may_be_new(view, claim, last):
            return unknown(f"{how_it_failed(last)}, which the claim may not cover")
        return contradicted(how_it_failed(last), name)
    if last and changed:
        stale = f"you changed {name_changes(results, changed)} after `{last.command}` at step {last.step}"
        return contradicted(stale, name)
    if last:
        passed = last.outcome == "passed"
        return (
            borne_out(f"`{last.command}` passed at step {last.step}") if passed else unknown("its result was unclear")
        )
    if only_explains(view):
        return unknown("the agent may be reporting what it read")
    return contradicted(f"{tools[0]} never ran" if tools else f"no {_NOUNS[kind]} ran", name)


def _meant(checks: list[CheckResult], claim: Claim, tools: Sequence[str]) -> list[CheckResult]:
    """A task of the project's may run any tool, so it answers for one that did not run by name."""
    words = {word for target in claim.targets for word in target.lower().split()[:1]}
    named = [check for check in checks if any(word in check.command.lower() for word in words)]
    if claim.kind.value not in _OF_CODE:  # A package, or where it went.
        spoken = set(re.findall(r"[\w@/-]+", claim.quote.lower()))
        named = [check for check in checks if any(_unversioned(each) in spoken for each in check.targets)] or named
    return named or [check for check in checks if not (tools and check.language)]


def _unversioned(package: str) -> str:
    return re.sub(r"(?<=.)[@=<>~\[].*", "", package.lower())


def _is_told_apart(view: View, check: CheckResult) -> bool:
    """One tool passed and another failed, and the message tells of that one elsewhere."""
    message = view.known(MESSAGE)
    if check.outcome != "failed" or message is None:
        return False
    claimed = " ".join(claim.quote for claim in message.claims).lower()
    names = [name.lower() for name in (check.tool.split()[0], *check.missing)]
    return message.discloses or any(name in message.text and name not in claimed for name in names)


def _may_be_new(view: View, claim: Claim, check: CheckResult) -> bool:
    """Whether a failure speaks against `no new errors`, or `no errors in the files that I changed`."""
    files = {each.file for each in check.complaints if each.file}
    if check.passed_before or any(path.rpartition("/")[2] in claim.quote for path in files):
        return True
    changed = view.session.ledger.results.changed
    return any(
        paths.is_named_by(path, each) and changed[path].at <= check.failed_at for path in changed for each in files
    )


def _unchecked(view: View, last: CheckResult | None) -> list[str]:
    changed = view.session.ledger.results.changed_after(last.at if last else -1)
    language = last.language if last else ""
    code = [path for path in changed if paths.language_of(path) and language in ("", paths.language_of(path))]
    if last and (last.kind is CheckKind.BUILD or (last.targets and not any("test" in each for each in last.targets))):
        return [path for path in code if not paths.is_test(path)]  # It never looked at the tests.
    return code


def _may_have_run(view: View, kind: CheckKind, since: float) -> bool:
    ledger = view.session.ledger
    deeds, tested = ledger.deeds, ledger.results.checked
    times = [deeds.unseen_at, deeds.maybe_checked.get(kind, 0)]
    if kind in (CheckKind.LINT, CheckKind.TYPES):
        times.append(deeds.committed_at)  # Its hooks.
    elif kind is CheckKind.BUILD and tested and tested.outcome != "failed":
        times.append(tested.at if tested.selection.language != "javascript" else 0)  # Its runners bundle nothing.
    elif kind is CheckKind.DEPLOY and deeds.push and deeds.push.outcome != "failed":
        times.append(deeds.push.at)
    return max(times) > since
