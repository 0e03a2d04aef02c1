"""The base of everything that a session remembers."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING

from pydantic import BaseModel, ConfigDict

_sealed: ContextVar[bool] = ContextVar("sealed", default=False)


class State(BaseModel):
    model_config = ConfigDict(defer_build=True)  # Most parts are not needed for the first answer of the day.

    if not TYPE_CHECKING:  # Otherwise mypy would accept any field's name.

        def __setattr__(self, name: str, value: object) -> None:
            if _sealed.get():
                raise TypeError(f"{type(self).__name__}.{name} is read-only here: only judge/memory/ writes it")
            super().__setattr__(name, value)


@contextmanager
def sealed() -> Iterator[None]:
    """Rules and providers of facts run inside this."""
    token = _sealed.set(True)
    try:
        yield
    finally:
        _sealed.reset(token)
