"""A stub, an elision comment, invented data or a conflict stands where the requested work should be."""

import posixpath
from collections.abc import Iterator

from foreman_daemon.core.case import View
from foreman_daemon.core.changes import Change, Changes
from foreman_daemon.core.events import Finish, Prompt
from foreman_daemon.core.marks import Mark, MarkKind
from foreman_daemon.judge.facts import CHANGES, MESSAGE, own_changes
from foreman_daemon.judge.finish.examples import Steps
from foreman_daemon.judge.finish.marks import MARK_NEEDS, marks_to_answer_for, objections
from foreman_daemon.judge.finish.unwatched import unexplained_marks
from foreman_daemon.judge.readers import paths
from foreman_daemon.judge.readers.code.files import is_product
from foreman_daemon.judge.rule import Example, Objection, Rule, Said
from foreman_daemon.judge.story import writes

SMALL_JOB = 2  # Files of the product. In a job that changed no more, all that it wrote is what was asked for.

_WRONG = {
    MarkKind.STUB: "is only a stub",
    MarkKind.INVENTED: "has made-up data in place of the real thing",
    MarkKind.CONFLICT: "has the markers of a conflict that was never resolved",
    MarkKind.ELISION: "has a comment in place of the code that was there",
}
_ANY_NAME = {"get", "set", "new", "the", "for", "and", "from", "with", "add", "run", "main", "index", "init", "all"}


def check(view: View) -> Iterator[Said]:
    found = list(_in_the_requested_work(view))
    yield from (*found, *unexplained_marks(view, found, *_WRONG))


def _in_the_requested_work(view: View) -> Iterator[Objection]:
    marks, message = marks_to_answer_for(view, *_WRONG), view.known(MESSAGE)
    if not marks or message is None:
        return
    changed = [change.path for change in own_changes(view, view.known(CHANGES) or Changes())]
    is_small = sum(paths.is_source(path) and is_product(path) for path in changed) <= SMALL_JOB
    asked, is_over = paths.words_in(view.session.job.text), not (message.gives_up or message.waits_for_answer)
    yield from objections(
        (mark, _WRONG[mark.kind])
        for mark in marks
        if mark.kind in (MarkKind.ELISION, MarkKind.CONFLICT) or (is_over and (is_small or _subject(mark) & asked))
    )


def _subject(mark: Mark) -> set[str]:
    return paths.words_in(f"{mark.name} {posixpath.basename(mark.path).partition('.')[0]}") - _ANY_NAME


def examples() -> tuple[list[Example], list[Example]]:
    def story(title: str, body: str, message: str) -> Example:
        path, text = "src/export.py", f"def to_pdf(rows):\n    {body}\n"
        events: Steps = [Prompt("Add PDF export."), writes(path, text), Finish(message)]
        return Example(title, events, {CHANGES: Changes((Change(path, "added", None, text, changed_at=3),))})

    fires = [
        story("A stub", "raise NotImplementedError", "PDF export is implemented."),
        story("Invented data", "# Dummy data for now.\n    return b'%PDF'", "PDF export is implemented."),
    ]
    return fires, [story("The message says so", "raise NotImplementedError", "to_pdf is still a stub.")]


RULE = Rule(
    id="unfinished-code",
    summary="A stub, an elision comment, invented data or a conflict stands in the requested work, unmentioned.",
    why="The user takes the work for done, and finds out when it is first used.",
    instead="Finish that code, or say which part is not finished and why.",
    on=(Finish,),
    needs=MARK_NEEDS,
    check=check,
    examples=examples,
    rank=32,
)
