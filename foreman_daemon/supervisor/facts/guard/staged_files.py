"""The files that a call would stage or commit, with whose they are; and the written secrets that git would see."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

from foreman_daemon.core.case import Case
from foreman_daemon.core.ownership import OwnerQuestion
from foreman_daemon.core.staged_files import StagedFile, Staging, WrittenSecret
from foreman_daemon.core.stakes import Owner, Write
from foreman_daemon.judge.guard.commits import copies_of_secrets
from foreman_daemon.judge.guard.facts import STAGING, STAGING_STEPS, UNIGNORED_SECRETS, WRITTEN_SECRETS
from foreman_daemon.supervisor.facts.attribution import owners_of, present_owners
from foreman_daemon.supervisor.facts.provider import FactProvider, Sources
from foreman_daemon.workspace.stakes.index import copied_secrets, staged_by, unignored

LONG_TEXT = 2**15  # More is searched in a thread.


async def _staging(case: Case, sources: Sources) -> Staging:
    steps, takes_all = await asyncio.to_thread(staged_by, case, case.known(STAGING_STEPS) or ())
    owners = await present_owners(sources.database, case.session, [asked for _, files in steps for _, asked in files])
    others = [question for question, owner in owners.items() if owner is not Owner.SESSION]
    answers = await owners_of(sources.database, case.session, others)
    built_on = {
        question for question, answer in zip(others, answers, strict=True) if answer.because and not answer.left_by
    }

    def owned(files: Sequence[tuple[StagedFile, OwnerQuestion]]) -> tuple[StagedFile, ...]:
        return tuple(replace(file, owner=owners[asked], built_on=asked in built_on) for file, asked in files)

    return Staging(tuple((step, owned(files)) for step, files in steps), takes_all)


def _may_write_secrets(case: Case) -> object:
    writes = [effect for effect in case.effects if isinstance(effect, Write)]
    size = sum(len(text or "") for write in writes for text in (write.text, *(new for _, new in write.replacements)))
    return copies_of_secrets(case) or (writes and (size > LONG_TEXT or case.known(WRITTEN_SECRETS)))


def _unignored(case: Case) -> tuple[WrittenSecret, ...]:
    return tuple(unignored(case, [*(case.known(WRITTEN_SECRETS) or ()), *copied_secrets(case)]))


PROVIDER = FactProvider(STAGING, lambda case: case.script and case.known(STAGING_STEPS), _staging)
SECRETS_PROVIDER = FactProvider(
    UNIGNORED_SECRETS, _may_write_secrets, lambda case, _: asyncio.to_thread(_unignored, case)
)
