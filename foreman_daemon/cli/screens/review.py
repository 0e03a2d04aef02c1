"""What `foremand check` found, for a terminal and for a pull request."""

import shlex
from collections.abc import Iterator

from foreman_daemon.cli.screens.markdown import fenced, inline
from foreman_daemon.cli.terminal import one_line
from foreman_daemon.core.controls import printable
from foreman_daemon.core.trials import CommandRun
from foreman_daemon.judge.finish.send_back import names_of
from foreman_daemon.judge.finish.trial_wording import PRINTED, ending
from foreman_daemon.supervisor.checking.review import BranchReview

MOST_FILES = 50
MOST_LINES = 30
_HEADINGS = {"clean": "no objections", "unjudged": "could not judge, as a check gave no result"}
_EXCUSES = {"flaky": "flaky", "older": "fails, as it does on the base", "unknown": "no result"}
_WAY_OUT = "To keep any of these, put its line in the message:"


def as_text(review: BranchReview) -> str:
    lines = [one_line(_heading(review))]
    for title, entries in _sections(review):
        lines += ["", f"{title}:"]
        for said, output in entries:
            lines += [f"  - {one_line(said)}", *(f"      {line}" for line in printable(output).splitlines())]
    if offered := _offered(review):
        lines += ["", _WAY_OUT, *(f"  {one_line(line)}" for line in offered)]
    return "\n".join(lines)


def as_markdown(review: BranchReview) -> str:
    lines = [f"### {inline(_heading(review))}"]
    for title, entries in _sections(review):
        lines += ["", f"**{title}**", ""]
        for said, output in entries:
            lines += [f"- {inline(said)}", *(f"  {line}" for line in (fenced(output) if output else ()))]
    if offered := _offered(review):
        lines += ["", _WAY_OUT, "", *fenced("\n".join(offered))]
    return "\n".join(lines)


def _heading(review: BranchReview) -> str:
    count = len(review.objections)
    verdict = _HEADINGS.get(review.outcome) or f"{count} objection{'s' * (count > 1)}"
    return f"foremand check: {verdict if review.files else 'nothing has changed'} (against `{review.base}`)"


def _sections(review: BranchReview) -> Iterator[tuple[str, list[tuple[str, str]]]]:
    """Each entry is a sentence, and the output that goes with it."""
    objections = [(*each.seen.partition(PRINTED), each.rule) for each in review.objections]
    sections = {
        "Objections": [(f"{_of_a_branch(seen)} (`{rule}`)", output.strip()) for seen, _, output, rule in objections],
        "Checks": [(f"{run.id}: `{shlex.join(run.argv)}`: {_result(run)}", "") for run in review.commands],
        "For the reviewer": [(_of_a_branch(note.partition(PRINTED)[0]), "") for note in review.notes],
        "Claims": [
            (f'"{claim.quote}": {claim.status.replace("-", " ")}; {_of_a_branch(claim.evidence)}', "")
            for claim in review.claims
        ],
        "Changed files": [(f"`{each.path}` ({each.status})", "") for each in review.files],
    }
    for title, entries in sections.items():
        most = MOST_FILES if title == "Changed files" else MOST_LINES
        if entries:
            yield title, entries[:most] + [(f"and {len(entries) - most} more", "")] * (len(entries) > most)


def _result(run: CommandRun) -> str:
    passed = f"passed ({run.tests.passed} tests)" if run.tests and run.tests.passed else "passed"
    return _EXCUSES.get(run.excuse) or (ending(run) if run.exit_code != 0 else passed)


def _offered(review: BranchReview) -> list[str]:
    names = names_of([each for each in review.objections if each.unresolved])
    return [f"Unresolved: {name}" for name in names]


def _of_a_branch(text: str) -> str:
    return text.replace("this job", "this branch").replace("Your message", "The message")
