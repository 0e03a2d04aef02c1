"""A dataclass that is never changed, and is compared by its fields, at a fraction of the cost of a frozen one.

`dataclass(frozen=True)` compiles six methods for each class. With a hundred classes, that was a tenth of the day's
first hook. These share the three that compare and show.
"""

from dataclasses import dataclass, field, fields
from operator import attrgetter
from typing import Any, TypeVar, dataclass_transform

T = TypeVar("T")


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def value_class(cls: type[T]) -> type[T]:
    """It is mypy that refuses an assignment."""
    return _made(cls, frozen=False)


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def frozen_class(cls: type[T]) -> type[T]:
    """It refuses an assignment at run time too: for what every rule is handed."""
    return _made(cls, frozen=True)


def _made(cls: type[T], frozen: bool) -> type[T]:
    cls.__doc__ = cls.__doc__ or cls.__name__  # Otherwise a third of the time goes into writing one.
    made: Any = dataclass(cls, slots=True, eq=False, repr=False, frozen=frozen)
    identity = attrgetter("__class__", *(each.name for each in fields(made) if each.compare))
    made.__eq__ = lambda self, other: type(self) is type(other) and identity(self) == identity(other)
    made.__hash__ = lambda self: hash(identity(self))
    made.__repr__ = _show
    return made  # type: ignore[no-any-return]


def _show(self: Any) -> str:
    shown = (f"{each.name}={getattr(self, each.name)!r}" for each in fields(self) if each.repr)
    return f"{type(self).__name__}({', '.join(shown)})"
