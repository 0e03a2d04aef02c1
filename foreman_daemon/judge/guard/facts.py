"""The guard's facts. Those with no `derive` have a provider in supervisor/facts/guard/."""

from foreman_daemon.core.case import Fact, Unknown, View
from foreman_daemon.core.instructions import BanContext, InstructionsFound
from foreman_daemon.core.ownership import Snapshot, Stamp
from foreman_daemon.core.staged_files import Staging, StagingStep, WrittenSecret
from foreman_daemon.core.stakes import Stakes
from foreman_daemon.core.survey import CallSurvey
from foreman_daemon.judge.guard.commits import staging_steps, written_secrets
from foreman_daemon.judge.guard.stakes.weighing import weigh


def _stakes(view: View) -> Stakes | Unknown:
    survey = view.fact(SURVEY)
    return survey if isinstance(survey, Unknown) else weigh(survey, view)


SNAPSHOT = Fact[Snapshot]("the tree at the prompt")
INSTRUCTIONS = Fact[InstructionsFound]("the files of instructions")
BAN_CONTEXT = Fact[BanContext]("what the bans depend on")
SURVEY = Fact[CallSurvey]("what the call finds in the tree")
STAKES = Fact[Stakes]("what is at stake", _stakes, (SURVEY,))
WRITTEN = Fact[dict[str, Stamp]]("the files that the call wrote")
STAGING_STEPS = Fact[tuple[StagingStep, ...]]("the call's adds and commits", staging_steps)
WRITTEN_SECRETS = Fact[tuple[WrittenSecret, ...]]("the secrets that the call writes", written_secrets)
STAGING = Fact[Staging]("what the call would commit")
UNIGNORED_SECRETS = Fact[tuple[WrittenSecret, ...]]("the written secrets that git would see")
REPLACED_TEXTS = Fact[dict[str, str]]("the text that the call would replace")
