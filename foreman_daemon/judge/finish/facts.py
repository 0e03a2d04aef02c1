"""The facts at a finish. Each has a provider in supervisor/facts/finish/."""

from foreman_daemon.core.case import Fact
from foreman_daemon.core.changes import NamedFile, NewCommits
from foreman_daemon.core.session import Session
from foreman_daemon.core.trials import CommandRun

CHILDREN = Fact[tuple[Session, ...]]("the subagents' work")
COMMITS = Fact[NewCommits]("the job's commits")
NAMED_FILES = Fact[dict[str, NamedFile | None]]("the files that are named")  # None for one that does not exist.
SUITE_FILES = Fact[tuple[str, ...]]("the project's files of tests")
COMMANDS = Fact[tuple[CommandRun, ...]]("the evidence commands")
TEST_TEXTS = Fact[dict[str, str]]("the tests of the changed files")
USERS_WORK = Fact[dict[str, str]]("the user's uncommitted work")  # The commit's text of each file that had some.
UNWATCHED = Fact[bool]("whether the work was done out of sight")  # As on a branch: only its diff and trials are known.
