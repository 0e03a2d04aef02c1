"""Where the work stands at a finish: the questions that the rules and the receipt share."""

from collections.abc import Sequence

from foreman_daemon.core.case import View
from foreman_daemon.core.ledger import FailedTest, Results
from foreman_daemon.core.text import excerpt, listing
from foreman_daemon.judge.facts import PROMPT
from foreman_daemon.judge.readers.checks.coverage import own_name
from foreman_daemon.judge.readers.language import PromptReading, read_prompt
from foreman_daemon.judge.readers.language.message import MessageReading

UNTESTED = "the final code is untested"  # For an `Unresolved:` line.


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
