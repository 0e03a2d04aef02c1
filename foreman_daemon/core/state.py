"""The base of everything that a session remembers. Only the reducer changes it, and only by assignment."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING, Annotated, TypeVar

from frozendict import frozendict
from pydantic import AfterValidator, BaseModel

Key = TypeVar("Key")
Value = TypeVar("Value")

if TYPE_CHECKING:
    FrozenMap = Mapping
else:
    FrozenMap = Annotated[dict[Key, Value], AfterValidator(lambda entries: frozendict(entries))]

_sealed: ContextVar[bool] = ContextVar("sealed", default=False)


class State(BaseModel):
    """Its collections are tuples and `FrozenMap`s."""

    if not TYPE_CHECKING:  # Otherwise mypy would accept any field's name.

        def __setattr__(self, name: str, value: object) -> None:
            if _sealed.get():
                raise TypeError(f"{type(self).__name__}.{name} is read-only here: only a subject's memory/ writes it")
            super().__setattr__(name, frozendict(value) if type(value) is dict else value)


@contextmanager
def sealed() -> Iterator[None]:
    """Rules and providers of facts run inside this."""
    token = _sealed.set(True)
    try:
        yield
    finally:
        _sealed.reset(token)


def with_entry(entries: Mapping[Key, Value], key: Key, value: Value, most: int) -> dict[Key, Value]:
    """The entry comes last, and the oldest make room for it."""
    return dict([*without_entry(entries, key).items(), (key, value)][-most:])


def without_entry(entries: Mapping[Key, Value], *keys: Key) -> dict[Key, Value]:
    return {key: value for key, value in entries.items() if key not in keys}
