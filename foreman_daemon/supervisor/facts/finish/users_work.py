"""The commit's text of each changed file that held the user's own uncommitted work when the job began."""

import asyncio
import os

from foreman_daemon.core.case import Case
from foreman_daemon.core.changes import Changes
from foreman_daemon.core.ownership import EarlierVersion, OwnerQuestion, VersionState
from foreman_daemon.core.stakes import Owner
from foreman_daemon.judge.facts import CHANGES
from foreman_daemon.judge.finish.facts import USERS_WORK
from foreman_daemon.judge.readers.code.files import LARGEST_FILE, MOST_TEXT
from foreman_daemon.store import ownership
from foreman_daemon.store.database import Transaction
from foreman_daemon.supervisor.facts.attribution import Attribution
from foreman_daemon.supervisor.facts.provider import FactProvider, Sources
from foreman_daemon.workspace.git import Git
from foreman_daemon.workspace.stamps import decoded

MOST_FILES = 200
PATIENCE_SECONDS = 2


async def _gather(case: Case, sources: Sources) -> dict[str, str]:
    changes, session = case.known(CHANGES) or Changes(), case.session
    names = [change.path for change in changes.files if change.before and "\n" not in change.path][:MOST_FILES]

    def ask(transaction: Transaction) -> dict[str, EarlierVersion]:
        """What the agent left in an earlier job is not the user's, so only the last version before this one counts."""
        attribution, found = Attribution(transaction, session), {}
        for name in names:
            versions = ownership.versions_of(transaction, session.row, os.path.join(changes.root, name))
            earlier = [one for one in versions if one.stamp.changed <= session.job.started_at]
            last = max(earlier, key=lambda one: (one.stamp.changed, one.standing), default=None)
            is_uncommitted = last and last.standing >= VersionState.STAGED
            if last and is_uncommitted and attribution.answer(OwnerQuestion(last.stamp)).owner is Owner.USER:
                found[name] = last
        return found

    found = await sources.database.transact(ask) if names and changes.exact and case.place.root else {}
    return await asyncio.to_thread(_committed, changes.root, found) if found else {}


def _committed(root: str, versions: dict[str, EarlierVersion]) -> dict[str, str]:
    """Empty for a file that the commit lacks."""
    git, texts = Git(root, PATIENCE_SECONDS), dict.fromkeys(versions, "")
    for head in {version.head for version in versions.values()} - {""}:
        names = [name for name, version in versions.items() if version.head == head]
        records = (record.partition("\t") for record in git.names("ls-tree", head, "--", *names))
        ids = {name: about.split()[2] for about, _, name in records}
        contents = git.blobs(ids.values(), 4 * LARGEST_FILE, MOST_TEXT)
        for name, content_id in ids.items():
            if content_id in contents:
                texts[name] = decoded(contents[content_id]) or ""
            else:
                texts.pop(name, None)
    return texts


PROVIDER = FactProvider(USERS_WORK, lambda case: case.known(CHANGES), _gather)
