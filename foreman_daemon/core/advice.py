"""What decision models have said about a session's job, and what is kept to show them."""

from frozendict import frozendict

from foreman_daemon.core.state import FrozenMap, State


class TrailStep(State):
    call: str
    outcome: str


class Pace(State):
    """When the next background check is due. It starts afresh with each piece of work."""

    earned_at: float = 0  # The step at which calls will have earned the requests made so far.
    news: bool = False  # Something has happened that no check has seen.
    look_at: float | None = 0  # From this time the next call is checked, earned or not.
    steers: int = 0
    grace_until: float = 0


class AdviceMemory(State):
    """It stays empty while no model is in force."""

    routed: FrozenMap[str, bool] = frozendict()  # The answer for each responsibility that routing has asked about.
    pace: Pace = Pace()
    era: int = 0  # Moves on when what a check saw no longer holds: new work, a finish, tests that turn green.
    trail: tuple[TrailStep, ...] = ()  # The last few calls, oldest first.
    runs: tuple[str, ...] = ()  # The last few test runs.
    failing: bool = False
    commands: FrozenMap[str, str] = frozendict()  # The last result of each evidence command.
    scores: FrozenMap[str, float] = frozendict()  # The last score of each check.
    objections: tuple[str, ...] = ()
    verification_requested: bool = False
    cleared: FrozenMap[str, str] = (
        frozendict()
    )  # Calls under way that a guarding check has passed, with the tree that it saw.
    told: FrozenMap[str, str] = frozendict()  # For each kind of trouble, the occasion that the user has been told of.
