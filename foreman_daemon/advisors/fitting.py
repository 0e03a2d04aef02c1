"""Cuts evidence down to the size of a request, by priority, and marks each cut."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from foreman_daemon.advisors.model import Model
from foreman_daemon.advisors.providers import Questions, compact
from foreman_daemon.core.errors import Unavailable
from foreman_daemon.core.events import Json
from foreman_daemon.core.text import clip

MOST_QUESTIONS = 200
LEAST_SHOWN = 60  # Characters. Less than this of a text says nothing.
LEAST_OF_A_PART = 200
_FRAME = 50  # Bytes of JSON around a question.


@dataclass(frozen=True, slots=True)
class Piece:
    """One field of the evidence. Its text has been cleaned."""

    name: str
    parts: Sequence[str]  # Such as the files of a diff, which share the room evenly. The last ones are kept longest.
    weight: int  # Its share of the room when not everything fits.
    essential: bool = False  # It may go past the targets, and is cut only by the hard limits.

    def text(self, room: int | None) -> str:
        whole = "\n".join(self.parts)
        if room is None or len(whole) <= room:
            return whole
        if room < LEAST_SHOWN:
            return ""
        kept = self.parts[-max(1, room // LEAST_OF_A_PART) :]
        each = _largest(room, lambda most: sum(min(len(part), most) + 1 for part in kept) <= room)
        dropped = [f"[... {len(self.parts) - len(kept)} more cut ...]"] if len(kept) < len(self.parts) else []
        return "\n".join([*dropped, *(clip(part, each) for part in kept)])


class Size(NamedTuple):
    """In bytes of JSON, escaped to ASCII."""

    pair: int  # The evidence and the longest question.
    request: int  # The whole body.

    def within(self, limit: "Size") -> bool:
        return self.pair <= limit.pair and self.request <= limit.request


def batches(questions: Questions, model: Model) -> Iterator[dict[str, str]]:
    """Questions are never cut. When they would take over half of a request, they are spread over several."""
    batch: dict[str, str] = {}
    size, empty = 0, len(model.provider.body(model.name, {}, {}))
    for name, text in questions.items():
        more = len(model.provider.body(model.name, {}, {name: text})) - empty
        if batch and (size + more > model.limits.decision_request_budget_bytes / 2 or len(batch) == MOST_QUESTIONS):
            yield batch
            batch, size = {}, 0
        batch[name], size = text, size + more
    yield batch


def fit(pieces: Sequence[Piece], questions: Questions, model: Model, usual_pair: int) -> Json:
    """The most evidence that fits. `usual_pair` is the target where the user has set none."""
    limits = model.limits
    hard = Size(limits.decision_pair_budget_bytes, limits.decision_request_budget_bytes)
    wanted = (limits.decision_pair_target_bytes or usual_pair, limits.decision_request_target_bytes or 2 * usual_pair)
    target = Size(*map(min, wanted, hard))
    longest = max(len(compact({name: text})) for name, text in questions.items()) + _FRAME

    def size(state: Json) -> Size:
        return Size(len(compact(state)) + longest, len(model.provider.body(model.name, state, questions)))

    # However large the essential pieces are, the others get a quarter of the target.
    least = size(_state(pieces, 0, spare_essentials=True))
    needed = Size(*(max(aim, used + aim // 4) for used, aim in zip(least, target, strict=True)))
    spare = needed.within(hard)
    limit = needed if spare else hard
    if size(whole := _state(pieces, None, spare)).within(limit):
        return whole
    level = _largest(hard.pair, lambda level: size(_state(pieces, level, spare)).within(limit))
    state = _state(pieces, level, spare)
    if not size(state).within(hard) or len(state) == 1:
        raise Unavailable(
            f"the question {max(questions, key=lambda name: len(questions[name]))} leaves no room for evidence; "
            "shorten it, or raise FOREMAN_DECISION_PAIR_BUDGET_BYTES and FOREMAN_DECISION_REQUEST_BUDGET_BYTES"
        )
    return state


def _state(pieces: Sequence[Piece], level: int | None, spare_essentials: bool) -> Json:
    state: Json = {}
    cut = []
    for piece in pieces:
        spared = level is None or (spare_essentials and piece.essential)
        text = piece.text(None if spared or level is None else level * piece.weight)
        if text:
            state[piece.name] = text
        if not spared and text != piece.text(None):
            cut.append(piece.name)
    if cut:
        # Under a very small limit, the names would take the place of the evidence.
        names = ", ".join(cut) if level and level >= LEAST_SHOWN else "most fields"
        state["evidence_budget"] = f"Cut to fit: {names}."
    return state


def _largest(most: int, holds: Callable[[int], bool]) -> int:
    """The largest number up to `most` for which `holds`, given that it holds for all smaller ones; else 0."""
    return bisect_left(range(1, most + 1), True, key=lambda number: not holds(number))
