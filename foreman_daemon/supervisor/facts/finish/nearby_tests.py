"""The text of the unchanged tests that failed in this job, or that belong to the files that it changed."""

import asyncio
import os
import posixpath
import re
from collections.abc import Sequence

from foreman_daemon.core.case import Case
from foreman_daemon.core.changes import Changes
from foreman_daemon.core.ledger import FailedTest
from foreman_daemon.core.script import within
from foreman_daemon.judge.facts import CHANGES
from foreman_daemon.judge.finish.facts import TEST_TEXTS
from foreman_daemon.judge.finish.marks import failures_of_job
from foreman_daemon.judge.readers import paths
from foreman_daemon.judge.readers.code.answers import suspects
from foreman_daemon.judge.readers.code.marks import readable
from foreman_daemon.judge.readers.code.syntax import grammar_of
from foreman_daemon.supervisor.facts.provider import FactProvider
from foreman_daemon.workspace.git import Git
from foreman_daemon.workspace.stamps import read_start, resolved

MOST_FILES = 20
LONGEST_TEXT = 128 * 1024
PATIENCE_SECONDS = 2


def texts_of_tests(case: Case) -> dict[str, str]:
    changes, failures = case.known(CHANGES) or Changes(), failures_of_job(case)
    changed = [diff.path for diff in readable(changes.files)[0] if suspects(diff)]
    names = [paths.shown(failure.file, case.place) for failure in failures if failure.file]
    if case.place.root and changed:
        listed = Git(changes.root, PATIENCE_SECONDS).names("ls-files")
        names += _nearest(listed, changed, failures)
    own = {change.path for change in changes.files}
    wanted = [name for name in dict.fromkeys(names) if name not in own and paths.is_test(name)][:MOST_FILES]
    files = {name: resolved(os.path.join(changes.root, name)) for name in wanted}
    texts = {name: read_start(file, LONGEST_TEXT) for name, file in files.items() if within(file, changes.root)}
    return {name: text for name, text in texts.items() if text}


def _may_be_test(name: str) -> bool:
    lowered = name.lower()
    return ("test" in lowered or "spec" in lowered) and bool(grammar_of(name)) and paths.is_test(name)


def _nearest(listed: Sequence[str], changed: Sequence[str], failures: Sequence[FailedTest]) -> list[str]:
    """A runner may give a failure's class or package and no file. With none at all, any few tests are worth a look."""
    failed = {word.lower() for failure in failures for word in re.findall(r"\w+", failure.label)}
    subjects, folders = set(map(paths.subject, changed)), set(map(posixpath.dirname, changed))

    def distance(name: str) -> int:
        stem = posixpath.basename(name).partition(".")[0].lower()
        return [stem in failed, paths.subject(name) in subjects, posixpath.dirname(name) in folders, True].index(True)

    farthest = 3 if any(not paths.is_source(failure.file) for failure in failures) else 1
    ranked = sorted((distance(name), name) for name in listed if _may_be_test(name))
    return [name for far, name in ranked if far <= farthest]


PROVIDER = FactProvider(
    TEST_TEXTS, lambda case: case.known(CHANGES), lambda case, _: asyncio.to_thread(texts_of_tests, case)
)
