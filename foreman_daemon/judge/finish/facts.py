"""The facts at a finish. Each has a provider in supervisor/facts/finish/."""

from foreman_daemon.core.case import Fact
from foreman_daemon.core.changes import NamedFile, NewCommits
from foreman_daemon.core.evidence import Suite, TreeEvidence
from foreman_daemon.core.ledger import TreeStart
from foreman_daemon.core.project_checks import TreeChecks
from foreman_daemon.core.trials import CommandRun
from foreman_daemon.core.watches import LateChecks

CHILDREN = Fact[tuple[int, ...]]("the subagents' sessions")
COMMITS = Fact[NewCommits]("the job's commits")
NAMED_FILES = Fact[dict[str, NamedFile | None]]("the files that are named")  # None for one that does not exist.
COMMANDS = Fact[tuple[CommandRun, ...]]("the evidence commands")
TEST_TEXTS = Fact[dict[str, str]]("the tests of the changed files")
USERS_WORK = Fact[dict[str, str]]("the user's uncommitted work")  # The commit's text of each file that had some.
UNWATCHED = Fact[bool]("whether the work was done out of sight")  # As on a branch: only its diff and trials are known.
EVIDENCE = Fact[tuple[TreeEvidence, ...]]("the stored results")
LATE = Fact[LateChecks]("the checks that report late")
SUITE = Fact[Suite]("the project's tests")
PROJECT_CHECKS = Fact[dict[str, TreeChecks]]("the project's checks")  # By the top of each tree.
NEW_TREES = Fact[tuple[TreeStart, ...]]("the other trees that the call is the first to reach")
