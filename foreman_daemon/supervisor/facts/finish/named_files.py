"""Whether the files that the message or the prompt names exist, and when each last changed."""

import asyncio
from functools import cache

from foreman_daemon.core.case import NOT_GATHERED, Case, Unknown
from foreman_daemon.core.changes import NamedFile
from foreman_daemon.core.events import Finish
from foreman_daemon.core.paths import expanded
from foreman_daemon.core.script import absolute
from foreman_daemon.judge.facts import CHANGES
from foreman_daemon.judge.finish.audit.files import files_in_question
from foreman_daemon.judge.finish.facts import NAMED_FILES
from foreman_daemon.judge.readers.paths import is_named_by, shown
from foreman_daemon.supervisor.facts.provider import FactProvider
from foreman_daemon.workspace.git import Git
from foreman_daemon.workspace.stamps import stamp_of


def look_up(case: Case) -> dict[str, NamedFile | None] | Unknown:
    if (changes := case.known(CHANGES)) is None:
        return NOT_GATHERED
    tracked = cache(
        lambda: [*Git(changes.root).names("ls-files"), *changes.letters] if changes.head is not None else []
    )

    def latest(paths: list[str]) -> NamedFile | None:
        found = (NamedFile(shown(path, case.place), stamp.changed) for path in paths if (stamp := stamp_of(path)))
        return max(found, key=lambda file: file.changed_at, default=None)

    return {
        name: latest([absolute(top, expanded(name, case.place)) for top in (changes.root, case.place.cwd)])
        or latest([absolute(changes.root, path) for path in tracked() if is_named_by(path, name)][:50])
        for name in files_in_question(case, changes)
    }


PROVIDER = FactProvider(
    NAMED_FILES, lambda case: isinstance(case.event, Finish), lambda case, _: asyncio.to_thread(look_up, case)
)
