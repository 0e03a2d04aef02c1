"""What a host tells us, in terms that name no host."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, ClassVar, Literal, NamedTuple

Json = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Shell:
    command: str
    dialect: Literal["posix", "powershell"] = "posix"


@dataclass(frozen=True, slots=True)
class FileChange:
    """One file that an edit tool changes. Paths are as the agent wrote them, so they may be relative."""

    path: str
    content: str | None = None  # The whole new text, for a write.
    replacements: tuple[tuple[str, str], ...] = ()  # (old, new), for an edit.
    deleted: bool = False
    moved_to: str | None = None


@dataclass(frozen=True, slots=True)
class Edit:
    changes: tuple[FileChange, ...]


@dataclass(frozen=True, slots=True)
class Look:
    """A tool that only reads: a file, a search, a listing."""

    path: str = ""


@dataclass(frozen=True, slots=True)
class Other:
    """A tool whose effect we do not know, such as an MCP tool."""


Operation = Shell | Edit | Look | Other


@dataclass(frozen=True, slots=True)
class Call:
    tool: str  # The host's own name. For display, and to tell `Other` tools apart.
    operation: Operation
    arguments: Mapping[str, Any] = field(default_factory=dict)  # As the host sent them.
    id: str = ""
    alone: bool = False  # If it changes anything, the host starts no other call of the same agent until it is over.


class Author(StrEnum):
    USER = "user"
    AGENT = "agent"  # A child's task, a nested run, an extension, a notification: it grants nothing.


class Ending(StrEnum):
    RAN = "ran"
    INTERRUPTED = "interrupted"  # Timed out or aborted: the output is partial.
    BACKGROUND = "background"  # Still running.
    NEVER_RAN = "never-ran"


@dataclass(frozen=True, slots=True)
class Start:
    kind: ClassVar[str] = "start"


@dataclass(frozen=True, slots=True)
class LateResult:
    """How a call that went on in the background has ended."""

    call_id: str
    exit_code: int | None = None  # None when it was stopped.
    output: str = ""  # Its end, where the host keeps that.


class Option(NamedTuple):
    label: str
    description: str = ""


@dataclass(frozen=True, slots=True)
class Exchange:
    """One question of the agent's in a host's dialog, and what the user typed and picked, if anything."""

    question: str
    typed: str = ""
    picked: tuple[Option, ...] = ()

    @property
    def reply(self) -> str:
        return ". ".join(filter(None, [*(option.label for option in self.picked), self.typed]))


@dataclass(frozen=True, slots=True)
class Template:
    """The text that a slash command stands for."""

    path: str
    text: str


@dataclass(frozen=True, slots=True)
class Prompt:
    kind: ClassVar[str] = "prompt"
    text: str
    author: Author = Author.USER
    amends: bool = False  # It arrived in mid-run and adds to the job under way.
    turn: str = ""  # For a host that does not say so: a second prompt in one turn amends.
    results: tuple[LateResult, ...] = ()  # What a notification reports.
    may_echo: bool = False  # This host hands back the reason of a send-back as if the user had typed it.
    template: Template | None = None
    exchanges: tuple[Exchange, ...] = ()  # It answers a dialog that did not hold the agent up.


@dataclass(frozen=True, slots=True)
class ToolCall:
    kind: ClassVar[str] = "call"
    call: Call


@dataclass(frozen=True, slots=True)
class ToolResult:
    kind: ClassVar[str] = "result"
    call: Call
    output: str = ""
    exit_code: int | None = None  # None when the host does not say.
    failed: bool = False
    ending: Ending = Ending.RAN
    cut: bool = False  # The host dropped part of the output.
    exchanges: tuple[Exchange, ...] = ()  # For a question dialog.
    approves_plan: bool = False  # The user has told the host to carry out the agent's plan.
    task: str = ""  # The host's name for a command that goes on, where its `LateResult` does not name the call.
    results: tuple[LateResult, ...] = ()  # What a call that looks in on such commands has found.


@dataclass(frozen=True, slots=True)
class Finish:
    kind: ClassVar[str] = "finish"
    message: str
    continued: bool = False  # The host knows that we have sent this work back already.
    waiting: bool = False  # A subagent, or a check among `background`, still runs, and the agent will be woken.
    background: tuple[str, ...] = ()  # The commands that still run.
    scheduled: tuple[str, ...] | None = None  # The prompts that are set to come, where the host lists them.


@dataclass(frozen=True, slots=True)
class Interrupt:
    """The user has ended the turn, and the calls under way will not report back."""

    kind: ClassVar[str] = "interrupt"
    denied: bool = False  # They refused a call, so it never ran.


@dataclass(frozen=True, slots=True)
class Waiting:
    """The host asks the user something, and the agent stands still meanwhile."""

    kind: ClassVar[str] = "waiting"
    text: str
    call: Call | None = None  # The one that needs a permission, where the host names it.
    reports_answer: bool = False  # An `Answered` will follow.


@dataclass(frozen=True, slots=True)
class Answered:
    kind: ClassVar[str] = "answered"


@dataclass(frozen=True, slots=True)
class Died:
    """The turn has ended with an error, such as a rate limit, and no finish will come."""

    kind: ClassVar[str] = "error"
    text: str


@dataclass(frozen=True, slots=True)
class End:
    kind: ClassVar[str] = "end"


Notice = Waiting | Answered | Died  # They are recorded, and never judged or answered.
Event = Start | Prompt | ToolCall | ToolResult | Finish | Interrupt | End | Notice


class SessionKey(NamedTuple):
    client: str
    session_id: str


@dataclass(frozen=True, slots=True)
class Envelope:
    key: SessionKey
    cwd: str
    event: Event
    work_id: str | None = None
    event_id: str | None = None
    subagent: str = ""  # The host's own subagent, whose events belong to the parent's work.
    parent: SessionKey | None = None  # The session that started this one, for a child of the crew.
    distinct: bool = False  # No other event looks the same, so a copy comes from a hook that is wired twice.
