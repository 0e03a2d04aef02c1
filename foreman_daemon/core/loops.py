"""What a session remembers of its recent calls. All of it is hashes and counts, forgotten at the next prompt."""

from frozendict import frozendict

from foreman_daemon.core.state import FrozenMap, State


class LoopStep(State):
    key: str  # The call and its result.
    label: str
    failed: bool = False
    at: float = 0
    pace: str = ""  # "poll" for a look at something that runs, "wait" for one with a pause in it.


class LoopMemory(State):
    recent: tuple[LoopStep, ...] = ()  # The oldest first.
    echoes: tuple[int, ...] = ()  # At index n: how many steps in a row have equalled the step n + 1 before them.
    failure: str = ""  # The key of the last failed step, while nothing but reading has happened since.
    failures: int = 0
    refusals: FrozenMap[str, int] = frozendict()  # By call.
    last_refused: str = ""  # The call before this event, if it was refused.
    edits: FrozenMap[str, int] = frozendict()  # How often each edit was made.
    texts: FrozenMap[str, str] = frozendict()  # The last edit of each file.
    read_file: str = ""  # The file that the last step read.
    read_lines: tuple[int, ...] = ()  # What has been shown of it, from the second read in a row.
    returns: int = 0  # How often the edit of this event has now been made, if it was undone each time between.
