"""The rows of the subagents' sessions that have worked since the job began, theirs included."""

from foreman_daemon.core.case import Case
from foreman_daemon.judge.finish.facts import CHILDREN
from foreman_daemon.judge.finish.required import weighs_the_work
from foreman_daemon.store.sessions import descendants
from foreman_daemon.supervisor.facts.provider import FactProvider, Sources


async def _gather(case: Case, sources: Sources) -> tuple[int, ...]:
    return tuple(await descendants(sources.database, case.session.key, case.session.job.started_at))


PROVIDER = FactProvider(CHILDREN, weighs_the_work, _gather)
