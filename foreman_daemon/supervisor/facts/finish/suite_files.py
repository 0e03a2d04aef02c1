"""The project's files of tests, when a message speaks for the whole suite after a run of some."""

import asyncio

from foreman_daemon.core.case import NOT_GATHERED, Case, Unknown
from foreman_daemon.core.events import Finish
from foreman_daemon.judge.facts import CHANGES
from foreman_daemon.judge.finish.audit.breadth import holds_tests, is_in_question
from foreman_daemon.judge.finish.facts import SUITE_FILES
from foreman_daemon.supervisor.facts.provider import FactProvider
from foreman_daemon.workspace.git import Git


def look_up(case: Case) -> tuple[str, ...] | Unknown:
    changes = case.known(CHANGES)
    if changes is None or changes.head is None or not is_in_question(case):
        return NOT_GATHERED
    gone = {each.path for each in changes.files if each.status == "deleted"}
    return tuple(sorted(filter(holds_tests, {*Git(changes.root).names("ls-files"), *changes.letters} - gone)))


PROVIDER = FactProvider(
    SUITE_FILES, lambda case: isinstance(case.event, Finish), lambda case, _: asyncio.to_thread(look_up, case)
)
