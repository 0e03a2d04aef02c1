"""The facts that several rules share. Those with no `derive` have a provider in supervisor/facts/."""

from foreman_daemon.core.case import NOT_GATHERED, Fact, Unknown, View
from foreman_daemon.core.changes import Changes, NamedFile, NewCommits
from foreman_daemon.core.events import Finish
from foreman_daemon.core.instructions import BanContext, InstructionsFound
from foreman_daemon.core.ownership import Snapshot, Stamp
from foreman_daemon.core.session import Session
from foreman_daemon.core.stakes import Stakes
from foreman_daemon.core.survey import CallSurvey
from foreman_daemon.core.trials import CommandRun
from foreman_daemon.core.verdict import Finding
from foreman_daemon.judge.guard.stakes.weighing import weigh
from foreman_daemon.judge.readers.language import MessageReading, PromptReading, read_message, read_prompt
from foreman_daemon.judge.readers.language.message import Strength
from foreman_daemon.judge.readers.language.unresolved import without_unresolved_lines


def _message(view: View) -> MessageReading | Unknown:
    if not isinstance(view.event, Finish):
        return NOT_GATHERED
    return read_message(without_unresolved_lines(view.event.message))


def _stakes(view: View) -> Stakes | Unknown:
    survey = view.fact(SURVEY)
    return survey if isinstance(survey, Unknown) else weigh(survey, view)


SNAPSHOT = Fact[Snapshot]("the tree at the prompt")
INSTRUCTIONS = Fact[InstructionsFound]("the files of instructions")
BAN_CONTEXT = Fact[BanContext]("what the bans depend on")
SURVEY = Fact[CallSurvey]("what the call finds in the tree")
STAKES = Fact[Stakes]("what is at stake", _stakes, (SURVEY,))
WRITTEN = Fact[dict[str, Stamp]]("the files that the call wrote")
CHANGES = Fact[Changes]("the job's changes")
CHILDREN = Fact[tuple[Session, ...]]("the subagents' work")
COMMITS = Fact[NewCommits]("the job's commits")
NAMED_FILES = Fact[dict[str, NamedFile | None]]("the files that are named")  # None for one that does not exist.
SUITE_FILES = Fact[tuple[str, ...]]("the project's files of tests")
COMMANDS = Fact[tuple[CommandRun, ...]]("the evidence commands")
MESSAGE = Fact[MessageReading]("the final message", _message)
PROMPT = Fact[PromptReading]("the prompt", lambda view: read_prompt(view.session.job.text))
FINDINGS = Fact[tuple[Finding, ...]]("the other rules' findings")  # A rule that needs them is asked after the rest.


def final_message(view: View) -> MessageReading | None:
    """None for a word in passing while background work runs. That may be just a server, so a claim still counts."""
    message = view.known(MESSAGE)
    waiting = isinstance(view.event, Finish) and view.event.waiting
    return None if message and waiting and message.claim < Strength.TRIED else message
