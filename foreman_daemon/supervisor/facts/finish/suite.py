"""The project's files of tests. They are not looked for once all its tests are known to have run."""

import asyncio

from foreman_daemon.core.case import NOT_GATHERED, Case, Unknown
from foreman_daemon.core.evidence import Suite
from foreman_daemon.judge.facts import CHANGES
from foreman_daemon.judge.finish.facts import SUITE
from foreman_daemon.judge.finish.standing import is_whole, standing_of
from foreman_daemon.judge.readers import paths
from foreman_daemon.supervisor.facts.provider import FactProvider
from foreman_daemon.workspace.projects.finder import checks_at


def suite_of(case: Case) -> Suite | Unknown:
    changes, standing = case.known(CHANGES), standing_of(case)
    if not (changes and changes.head) or any(is_whole(run.result) for run in standing.current):
        return NOT_GATHERED
    gone = {each.path for each in changes.files if each.status == "deleted"}
    found = checks_at(changes.root, case.place)
    files = tuple({*found.test_files, *filter(paths.holds_tests, changes.letters)} - gone)
    return Suite(files, bool(files or standing.runs) or found.has_tests)


PROVIDER = FactProvider(SUITE, lambda case: case.known(CHANGES), lambda case, _: asyncio.to_thread(suite_of, case))
