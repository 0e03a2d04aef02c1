"""The tables by which a message is read. The first row that holds decides."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar, TypeVarTuple

Answer = TypeVar("Answer")
Given = TypeVarTuple("Given")


@dataclass(frozen=True, slots=True)
class Row(Generic[Answer, *Given]):
    name: str
    gives: Answer
    example: str  # A message that is misread without this row. A test holds that.
    holds: Callable[[*Given], object]


def first_of(rows: Sequence[Row[Answer, *Given]], otherwise: Answer, *given: *Given) -> Answer:
    return next((row.gives for row in rows if row.holds(*given)), otherwise)
