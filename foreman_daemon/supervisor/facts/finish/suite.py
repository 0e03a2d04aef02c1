"""The project's files of tests. They are not looked for once all its tests are known to have run."""

import asyncio

from foreman_daemon.core.case import NOT_GATHERED, Case, Unknown
from foreman_daemon.core.evidence import Suite
from foreman_daemon.judge.facts import CHANGES
from foreman_daemon.judge.finish.facts import SUITE
from foreman_daemon.judge.finish.standing import is_whole, standing_of
from foreman_daemon.judge.readers import paths
from foreman_daemon.supervisor.facts.provider import FactProvider
from foreman_daemon.workspace.git import Git


def suite_of(case: Case) -> Suite | Unknown:
    changes, standing = case.known(CHANGES), standing_of(case)
    if not (changes and changes.head) or any(is_whole(run.result) for run in standing.current):
        return NOT_GATHERED
    gone = {each.path for each in changes.files if each.status == "deleted"}
    names = {*changes.letters, *Git(changes.root).names("ls-files")} - gone
    files = tuple(name for name in names if ("est" in name or "pec" in name) and paths.holds_tests(name))
    return Suite(files, bool(files or standing.runs) or any(name.endswith(".rs") for name in names))


PROVIDER = FactProvider(SUITE, lambda case: case.known(CHANGES), lambda case, _: asyncio.to_thread(suite_of, case))
