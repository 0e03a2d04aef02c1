"""What the user has forbidden, in a prompt or in a file of instructions."""

from dataclasses import dataclass
from enum import StrEnum

PROMPT_SOURCE = "prompt"


class BanKind(StrEnum):
    PATH = "path"  # Not to be changed.
    COMMAND = "command"  # Not to be run.
    COMMIT = "commit"
    PUSH = "push"
    EDITS = "edits"  # No file is to be changed.
    FORGE = "forge"  # Its targets are of `ForgeAct`.


class ForgeAct(StrEnum):
    """Something done on GitHub or GitLab."""

    MERGE = "merging a pull request"
    OPEN = "opening a pull request"
    COMMENT = "commenting on a pull request"
    OPEN_ISSUE = "opening an issue"
    COMMENT_ON_ISSUE = "commenting on an issue"


@dataclass(frozen=True, slots=True)
class Ban:
    """A request in a later prompt lifts any ban, for that job."""

    kind: BanKind
    source: str  # `PROMPT_SOURCE`, or the file.
    line: int  # From 1.
    quote: str  # The sentence, with secrets redacted.
    targets: tuple[str, ...] = ()  # Patterns as in .gitignore; or the first words and flags of commands, or a flag.
    exceptions: tuple[str, ...] = ()  # Of the same sort. For `EDITS`, the paths that may be changed.
    branches: tuple[str, ...] = ()  # A commit, a push or a `git` command is banned only on these. None means on all.
    spares_new_files: bool = False  # "Do not change the tests" does not forbid adding one.
    unless_asked: bool = False  # It says itself that the user may lift it, so the way out is to ask.
    scope: tuple[str, ...] = ()  # Patterns from the top. With any, it holds only for work on those files.

    @property
    def is_personal(self) -> bool:
        """It comes from the prompt or from a file outside the repository, so it follows the agent to any other."""
        return self.source == PROMPT_SOURCE or self.source.startswith(("~", "/"))
