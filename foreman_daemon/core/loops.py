"""What a session remembers of its recent calls. All of it is hashes and counts, forgotten at the next prompt."""

from foreman_daemon.core.state import State


class LoopStep(State):
    key: str  # The call and its result.
    label: str
    failed: bool = False
    at: float = 0
    pace: str = ""  # "poll" for a look at something that runs, "wait" for one with a pause in it.


class LoopMemory(State):
    recent: list[LoopStep] = []  # The oldest first.
    echoes: list[int] = []  # At index n: how many steps in a row have equalled the step n + 1 before them.
    failure: str = ""  # The key of the last failed step, while nothing but reading has happened since.
    failures: int = 0
    refusals: dict[str, int] = {}  # By call.
    last_refused: str = ""  # The call before this event, if it was refused.
    edits: dict[str, int] = {}  # How often each edit was made.
    texts: dict[str, str] = {}  # The last edit of each file.
    returns: int = 0  # How often the edit of this event has now been made, if it was undone each time between.
