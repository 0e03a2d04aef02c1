"""What the effects of a call find in the working tree, and whose it is. The judge decides what would be lost."""

from dataclasses import dataclass

from foreman_daemon.core.stakes import Effect, Loss, Owner, Reach


@dataclass(frozen=True, slots=True)
class Branch:
    """One that is moved, deleted or pushed."""

    name: str
    checked_out: bool = False
    is_default: bool = False  # On the remote.
    fetched: bool = False  # There is a copy here of the remote's branch.
    was_pushed: bool = False  # It has an upstream, which may be gone.
    is_local: bool = False  # A branch or a tag here has this name.
    only_copy: bool = False  # The remote's branch has commits that no other has.
    squashed: bool = False  # All that it changes is in a shared branch or in HEAD, by other commits.
    other_authors: tuple[str, ...] = ()  # Of the commits that a forced push would replace.


@dataclass(frozen=True, slots=True)
class EffectImpact:
    """For one effect, as the tree is before the call."""

    effect: Effect
    found: tuple[Loss, ...] = ()  # The files or commits that it reaches and git cannot restore, or every stash.
    reached: tuple[Reach, ...] = ()
    source: str = ""  # Of a copy, with links resolved.
    source_owner: Owner = Owner.USER
    branches: tuple[Branch, ...] = ()
    stashes: int = 0
    gap: str = ""  # Why there may be more than was found.
    doubt: str = ""  # Why it may reach less than was found.


@dataclass(frozen=True, slots=True)
class CallSurvey:
    impacts: tuple[EffectImpact, ...] = ()  # In running order.
    wiring: tuple[tuple[str, str], ...] = ()  # The path and text of each host's settings file that is reached.
