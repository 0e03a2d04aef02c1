"""The questions about a finish that several rules and the receipt share."""

from collections.abc import Sequence

from foreman_daemon.core.case import View
from foreman_daemon.core.checks import CheckKind
from foreman_daemon.core.evidence import Result
from foreman_daemon.core.ledger import FailedTest
from foreman_daemon.core.text import excerpt, listing
from foreman_daemon.core.watches import LateChecks
from foreman_daemon.judge.facts import CHANGES, PROMPT
from foreman_daemon.judge.finish.facts import LATE
from foreman_daemon.judge.finish.failures import CheckState, Failure
from foreman_daemon.judge.finish.standing import standing_of, when
from foreman_daemon.judge.readers.checks.coverage import own_name
from foreman_daemon.judge.readers.code.manifests import is_newly_required
from foreman_daemon.judge.readers.language import PromptReading, read_prompt
from foreman_daemon.judge.readers.language.job import SHORT_PROMPT
from foreman_daemon.judge.readers.language.message import MessageReading

UNTESTED = "the final code is untested"  # For an `Unresolved:` line.


def untested(view: View) -> list[str]:
    """The agent's changes that no run of tests has met. None of them, if a call that we could not read may have."""
    standing, ledger = standing_of(view), view.session.ledger
    runs = [run for run in standing.runs if not run.result.scratch and not run.result.found_none]
    files = min(map(standing.edited_since, reversed(runs)), key=len, default=standing.edited_since(None))
    files = [path for path in files if not (path in ledger.written and any(path in run.gone for run in runs))]
    waiting = (run.result.at for run in ledger.unfinished.values())
    doubt = max([ledger.maybe_tested_at, ledger.blind_at, *waiting])
    return [] if all(standing.edits[path].at <= doubt for path in files) else files


def awaits_tests(view: View) -> bool:
    """A trial of them is running in the background, on this code."""
    return any(watch.kind is CheckKind.TESTS for watch in (view.known(LATE) or LateChecks()).running)


def name_failures(failures: Sequence[Failure]) -> str:
    return listing([failure.label for failure in failures if failure.label]) or "tests"


def is_named(failure: FailedTest, message: MessageReading) -> bool:
    return bool(failure.label) and (own_name(failure.name) or failure.file).lower() in message.text


def quoted(message: MessageReading) -> str:
    return f'"{excerpt(message.quote, 120)}"'


def prompt_of(view: View) -> PromptReading:
    """A prompt that could not be read asks for nothing."""
    return view.known(PROMPT) or read_prompt("")


def only_explains(view: View) -> bool:
    """A review or an answer, with nothing changed, reports what others ran. A long prompt says "fix" by chance."""
    prompt = prompt_of(view)
    wants_a_fix = prompt.wants_a_change and len(prompt.text) <= SHORT_PROMPT
    return not (standing_of(view).has_edited or wants_a_fix or prompt.wants_passing_tests)


def failing_checks(view: View) -> list[CheckState]:
    """Of this job. An installation that failed matters only while the project still requires what was not found."""
    standing = standing_of(view)
    own = (each for each in standing.checks if each.run.result.session == view.session.row)
    failed = (each for each in own if each.run.result.status == "failed" and each.run.result.at >= standing.began)
    return [
        each
        for each in failed
        if each.run.result.kind is not CheckKind.INSTALL or still_required(view, each.run.result)
    ]


def still_required(view: View, result: Result) -> list[str]:
    others = (state.run.result for state in standing_of(view).checks)
    whole = [
        each.at for each in others if each.kind is result.kind and each.status == "passed" and not each.scope.targets
    ]
    was_found = max([view.session.ledger.deeds.maybe_checked.get(result.kind, 0), *whole]) > result.at
    changes = view.known(CHANGES)
    return [name for name in result.missing if changes and not was_found and is_newly_required(name, changes.files)]


def how_it_failed(view: View, result: Result) -> str:
    first = [fault.label for fault in result.faults[:1]] or list(result.missing[:1])
    more = f", and {result.failed - 1} more" if result.failed and result.failed > 1 else ""
    return f"`{result.command}` failed {when(view, result)}" + (f" ({first[0]}{more})" if first else "")
