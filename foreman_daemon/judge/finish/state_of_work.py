"""Where the work stands at a finish: the questions that the rules and the receipt share."""

import re
from collections.abc import Sequence

from foreman_daemon.core.actions import CheckResult
from foreman_daemon.core.case import View
from foreman_daemon.core.checks import CheckKind
from foreman_daemon.core.ledger import CheckRun, FailedTest, Results
from foreman_daemon.core.script import within
from foreman_daemon.core.text import excerpt, listing
from foreman_daemon.judge.facts import CHANGES, PROMPT
from foreman_daemon.judge.readers.checks.coverage import is_narrowed, own_name
from foreman_daemon.judge.readers.language import PromptReading, read_prompt
from foreman_daemon.judge.readers.language.message import MessageReading
from foreman_daemon.judge.readers.paths import is_test, language_of, shown

UNTESTED = "the final code is untested"  # For an `Unresolved:` line.
_MANIFEST = (
    r"(?i)(?:requirements|constraints|environment)[^/]*(?:/[^/]+)?\.(?:txt|in|ya?ml)$|\.(?:toml|gradle|kts|gemspec|props|[cf]sproj)$"
    r"|(?:^|/)(?:(?:package|composer|deno)\.json|go\.mod|pom\.xml|pubspec\.yaml|setup\.(?:py|cfg)|mix\.exs|(?:Gem|Pip|Pod|Docker)file)$"
)


def untested(results: Results) -> list[str]:
    """The files of code that changed after the last run."""
    return results.changed_after(results.checked.at if results.checked else -1)


def untested_in_job(view: View) -> list[str]:
    results = view.session.ledger.results
    return [path for path in untested(results) if results.changed[path].at >= view.session.job.started_at]


def name_changes(results: Results, files: Sequence[str]) -> str:
    """`src/calc.py (step 4) and src/util.py`, the latest first."""
    steps = {path: results.changed[path].step for path in reversed(files)}
    return listing([f"{path} (step {step})" if step else path for path, step in steps.items()], 3)


def name_failures(failures: Sequence[FailedTest]) -> str:
    return listing([failure.label for failure in failures if failure.label]) or "tests"


def is_named(failure: FailedTest, message: MessageReading) -> bool:
    return bool(failure.label) and (own_name(failure.name) or failure.file).lower() in message.text


def quoted(message: MessageReading) -> str:
    return f'"{excerpt(message.quote, 120)}"'


def prompt_of(view: View) -> PromptReading:
    """A prompt that could not be read asks for nothing."""
    return view.known(PROMPT) or read_prompt("")


def only_explains(view: View) -> bool:
    """An answer about a log or a CI run, with nothing changed, reports what the agent read."""
    session, prompt = view.session, prompt_of(view)
    return session.step > 0 and not (session.ledger.edited or prompt.wants_a_change or prompt.wants_passing_tests)


def passed_in_job(view: View) -> CheckRun | None:
    """The latest run, if it is this job's, passed, and met the final code."""
    results = view.session.ledger.results
    run = results.checked
    is_recent = run and run.at >= view.session.job.started_at
    return run if run and is_recent and run.outcome == "passed" and not untested_in_job(view) else None


def runs_of_final_code(results: Results) -> list[CheckRun]:
    """A change in another language leaves a run as good as it was."""
    return [
        run
        for run in results.history
        if not any(
            run.selection.language in ("", language_of(path)) or not language_of(path)
            for path in results.changed_after(run.at)
        )
    ]


def is_whole(run: CheckRun) -> bool:
    return not (run.deselected or is_narrowed(run.selection))


def reaches(view: View, run: CheckRun, path: str) -> bool:
    """Whether a run that nothing narrowed is of the language and the part of the project that hold this file."""
    folder = shown(run.selection.folder or ".", view.place)
    everywhere = folder == "." or folder.startswith("/") or is_test(f"{folder}/")
    return run.selection.language in ("", language_of(path)) and (everywhere or within(path, folder))


def failing_checks(view: View) -> list[CheckResult]:
    """Of this job. An installation that failed matters only while the project still requires what was not found."""
    checks = view.session.ledger.checks
    failed = (check for check in checks if check.outcome == "failed" and check.at >= view.session.job.started_at)
    return [check for check in failed if check.kind is not CheckKind.INSTALL or still_required(view, check)]


def still_required(view: View, check: CheckResult) -> list[str]:
    ledger = view.session.ledger
    whole = [
        each.at for each in ledger.checks if each.kind is check.kind and each.outcome == "passed" and not each.targets
    ]
    was_found = max([ledger.deeds.maybe_checked.get(check.kind, 0), *whole]) > check.at
    changes = view.known(CHANGES) if check.missing and not was_found else None
    listed = [each for each in changes.files if re.search(_MANIFEST, each.path)] if changes else []
    return [
        name for name in check.missing if any(_count(name, each.after) > _count(name, each.before) for each in listed)
    ]


def _count(package: str, text: str | None) -> int:
    return len(re.findall(rf"(?i)(?<![\w/-]){re.escape(package)}(?![\w/-])", text or ""))


def how_it_failed(check: CheckResult) -> str:
    first = [": ".join(filter(None, complaint)) for complaint in check.complaints[:1]] or check.missing[:1]
    more = f", and {check.count - 1} more" if check.count > 1 else ""
    return f"`{check.command}` failed at step {check.step}" + (f" ({first[0]}{more})" if first else "")
