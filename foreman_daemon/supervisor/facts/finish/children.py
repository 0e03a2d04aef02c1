"""The sessions of the subagents that have worked in this tree since the job began, theirs included."""

from foreman_daemon.core.case import Case
from foreman_daemon.core.events import Finish
from foreman_daemon.core.session import Session
from foreman_daemon.judge.finish.facts import CHILDREN
from foreman_daemon.store.sessions import descendants
from foreman_daemon.supervisor.facts.provider import FactProvider, Sources


async def _gather(case: Case, sources: Sources) -> tuple[Session, ...]:
    found = await descendants(sources.database, case.session.key, case.session.job.started_at)
    return tuple(child for child in found if (child.root or child.cwd) == (case.place.root or case.place.cwd))


PROVIDER = FactProvider(CHILDREN, lambda case: isinstance(case.event, Finish), _gather)
