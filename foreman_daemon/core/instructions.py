"""The bans and requirements in force for a session's job."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from foreman_daemon.core.bans import Ban
from foreman_daemon.core.guard import Agreement
from foreman_daemon.core.requirements import Requirement
from foreman_daemon.core.state import State


class PlacedBan(NamedTuple):
    ban: Ban
    folder: str = ""  # That of a subfolder's file, from the top: the ban reaches no further. Otherwise empty.


@dataclass(frozen=True, slots=True)
class InstructionsFound:
    bans: tuple[PlacedBan, ...] = ()
    files: tuple[str, ...] = ()
    problems: tuple[str, ...] = ()  # A line for each file that was not read whole, with the cause.
    requirements: tuple[Requirement, ...] = ()


class BanContext(NamedTuple):
    """What some bans depend on, at the time of a call."""

    existing: frozenset[str] = frozenset()  # Of the paths that the call reaches.
    roots: Mapping[str, str] = {}  # The top of the tree around each folder in which the call runs git.
    branches: Mapping[str, str] = {}  # What is checked out at each of those tops.


class Instructions(State):
    bans: tuple[PlacedBan, ...] = ()  # From the prompt, and from the files as they stood at the latest prompt.
    users: tuple[Ban, ...] = ()  # Those that the user has set in this job. They outlast it if an agent begins the next.
    typed: tuple[Ban, ...] = ()  # Those of them that are not in the job's text.
    requirements: tuple[Requirement, ...] = ()  # From the same places, less those that are waived.
    waived: tuple[Requirement, ...] = ()  # By the user, for this job.
    entered: tuple[str, ...] = ()  # The patterns of bans' scopes that a change of this job has matched.
    plan_approved: bool = False
    agreements: tuple[Agreement, ...] = ()  # The user's last few yeses in this job.
    let_through: tuple[str, ...] = ()  # A hash of each banned path that a call of this job was allowed to change.
    by_hand: tuple[
        tuple[float, float], ...
    ] = ()  # When its last few calls ran that were none of the project's own tools.
