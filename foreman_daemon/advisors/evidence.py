"""Puts together what a model is shown: the job, the operation at hand, and the kinds that a check names."""

from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import chain

from foreman_daemon.advisors.fitting import Piece
from foreman_daemon.advisors.model import Model
from foreman_daemon.advisors.trail import command_text, ending_of, output_of
from foreman_daemon.advisors.tree import READ_LIMIT, TreeExcerpts, read_inside
from foreman_daemon.core.case import Case, Place
from foreman_daemon.core.errors import ForemanError
from foreman_daemon.core.events import Edit, FileChange, Finish, ToolCall, ToolResult
from foreman_daemon.core.redaction import redact_parts
from foreman_daemon.core.responsibilities import COMMAND_KIND, INSTRUCTIONS, InstructionFiles
from foreman_daemon.core.secret_files import WITHHELD, suggests_secrets
from foreman_daemon.core.text import digest, excerpt
from foreman_daemon.judge.facts import CHANGES
from foreman_daemon.judge.finish.facts import COMMANDS
from foreman_daemon.judge.guard.effects.tools import tool_path
from foreman_daemon.judge.readers.calls import describe
from foreman_daemon.workspace.stamps import read_start

ROOM = 40_000  # Characters of one piece that are cleaned: more than any request can hold.
LEAST_ROOM = 400  # Of one part.
OUTPUT_ROOM = 4000
_UNTRACKED_LIMITS = {"untracked_evidence_file_limit", "untracked_evidence_byte_limit"}


class Evidence:
    """Made on the event loop, where it copies what the session will go on to change. Its methods block."""

    def __init__(self, case: Case, model: Model, binding: bool = True) -> None:
        """Evidence for a `binding` check keeps the job and the operation whole for as long as it can."""
        self._case, self._model, self._binding = case, model, binding
        self._job, self._step, self._tests = case.session.job.text, case.session.step, case.session.ledger.state()
        self._memory = case.advice.model_copy(deep=True)
        self._tree = TreeExcerpts(case.session.job.model_copy(), case.place, case.known(CHANGES))
        # A new file is part of the job's diff, unless the user has set limits on untracked files.
        self._diff_has_untracked = not model.limits.model_fields_set & _UNTRACKED_LIMITS

    def pieces(self, kinds: Collection[str], instructions_matter: bool) -> list[Piece]:
        pieces = self._always()
        for kind in kinds:
            if kind != "events" or "worker" not in kinds:  # `worker` has all that `events` has.
                pieces += self._of_kind(kind, kinds, instructions_matter)
        return [piece for piece in pieces if any(piece.parts)]

    def tree_digest(self) -> str:
        return digest(*self._status(), *self._diff())

    def _always(self) -> list[Piece]:
        job = self._job or "(not known: supervision began after the prompt)"
        pieces = [
            self._piece("original_job", [job], 4, self._binding),
            self._piece("current_operation", list(self._operation()), 4, self._binding),
        ]
        if isinstance(self._case.event, ToolResult):
            output = excerpt(output_of(self._case, self._case.event), OUTPUT_ROOM)
            pieces.append(Piece("current_output", [output], 2))
        return pieces

    def _operation(self) -> Iterator[str]:
        event = self._case.event
        if isinstance(event, Finish):
            yield f"The agent wants to finish after {self._step} tool calls. Its final message:\n{event.message}"
        elif isinstance(event, ToolCall | ToolResult):
            when = "about to run" if isinstance(event, ToolCall) else f"has run {ending_of(event)}"
            if isinstance(event.call.operation, Edit):
                yield from (_change_text(change, self._case.place) for change in event.call.operation.changes)
            yield f"Step {self._step}, {event.call.tool}, {when}: {describe(event.call, 2 * ROOM)}"

    def _of_kind(self, kind: str, kinds: Collection[str], instructions_matter: bool) -> list[Piece]:
        memory, finishing = self._memory, isinstance(self._case.event, Finish)
        match kind:
            case "worker":
                steps = Piece(kind, [f"$ {step.call}\n{step.outcome}" for step in memory.trail], 4)
                return [steps] if "tests" in kinds else [steps, self._test_facts()]
            case "events":
                return [Piece(kind, [f"{step.call} {step.outcome.partition(']')[0]}]" for step in memory.trail], 1)]
            case "git.status":
                return [Piece("git_status", self._status(), 2)]
            case "git.diff":
                return [Piece("git_diff", self._diff(), 12 if finishing else 4)]
            case "git.untracked":
                shown = "git.diff" in kinds and self._diff_has_untracked
                return [] if shown else [Piece("git_untracked", self._untracked(), 2)]
            case "repository.instructions":
                weight = 8 if instructions_matter else 1
                return [Piece("agents_md_instructions", self._instructions(), weight, instructions_matter)]
            case "history":
                scores = ", ".join(f"{name.partition('__')[2]} {score:.2f}" for name, score in memory.scores.items())
                return [Piece(kind, [*([f"Last scores: {scores}"] if scores else []), *memory.objections], 1)]
            case "tests":
                return [self._test_facts()]
            case "verification":
                return (
                    [Piece(kind, ["The agent was asked to verify its work."], 1)]
                    if memory.verification_requested
                    else []
                )
        return [self._command(kind.removeprefix(COMMAND_KIND))]

    def _test_facts(self) -> Piece:
        lines = [*self._memory.runs, f"Now: {self._tests}"]
        if receipt := self._case.detail.receipt:
            lines += [f"Verified: {line}" for line in receipt.verified]
            lines += [f"Not verified: {line}" for line in receipt.unverified]
        return self._piece("tests", lines, 6)

    def _command(self, name: str) -> Piece:
        fresh = [command_text(run) for run in self._case.known(COMMANDS) or () if run.id == name]
        earlier = f"At the last finish: {self._memory.commands[name]}" if name in self._memory.commands else ""
        return self._piece(COMMAND_KIND + name, fresh or [earlier or "status: not_collected"], 4)

    def _status(self) -> list[str]:
        return self._from_tree(TreeExcerpts.status)

    def _diff(self) -> list[str]:
        return self._from_tree(lambda tree: tree.diff(self._diff_has_untracked))

    def _untracked(self) -> list[str]:
        limits = self._model.limits
        texts = self._from_tree(lambda tree: tree.untracked(limits.untracked_evidence_file_limit))
        return [Piece("", texts, 1).text(limits.untracked_evidence_byte_limit)]

    def _instructions(self) -> list[str]:
        table, place = self._case.settings.hooks.responsibilities.get(INSTRUCTIONS), self._case.place
        for name in InstructionFiles.model_validate(table.settings if table else {}).instruction_files:
            if text := read_inside(place.root or place.cwd, name):
                return self._clean([f"{name}:\n{text}"])
        return []

    def _from_tree(self, read: Callable[[TreeExcerpts], list[str]]) -> list[str]:
        try:
            return self._clean(read(self._tree))
        except (ForemanError, OSError) as error:
            return self._clean([f"(unknown: {error})"])

    def _piece(self, name: str, parts: Sequence[str], weight: int, essential: bool = False) -> Piece:
        return Piece(name, self._clean(parts), weight, essential)

    def _clean(self, parts: Sequence[str]) -> list[str]:
        room = max(LEAST_ROOM, min(ROOM, 8 * ROOM // max(1, len(parts))))
        return [excerpt(part, room) for part in parts]


def _change_text(change: FileChange, place: Place) -> str:
    if change.deleted:
        return f"Delete {change.path}"
    title = f"Change {change.path}" + (f" and move it to {change.moved_to}" if change.moved_to else "")
    if suggests_secrets(change.path):
        return f"{title} {WITHHELD}"
    if change.content is not None:
        return f"{title}. Its whole new text:\n{change.content}"
    parts = redact_parts(chain(*change.replacements), _texts_around(change, place))
    pairs = zip(parts[::2], parts[1::2], strict=True)
    return "\n".join([f"{title}.", *(f"Replace:\n{old}\nWith:\n{new}" for old, new in pairs)])


def _texts_around(change: FileChange, place: Place) -> set[str]:
    """The file before and after the edit, whichever of the two is on disk."""
    before = after = read_start(tool_path(change.path, place), READ_LIMIT) or ""
    for old, new in change.replacements:
        after = after.replace(old, new, 1)
    for old, new in reversed(change.replacements):
        before = before.replace(new, old, 1)
    return {before, after}
