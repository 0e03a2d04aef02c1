"""The little that an adapter must remember between events. It is lost when the daemon stops."""

from threading import Lock
from typing import Generic, TypeVar

V = TypeVar("V")
MOST_KEPT = 500


class Recent(Generic[V]):
    def __init__(self) -> None:
        self._values: dict[str, V] = {}
        self._lock = Lock()

    def get(self, key: str, default: V) -> V:
        return self._values.get(key, default)

    def keep(self, key: str, value: V) -> None:
        with self._lock:
            self._values.pop(key, None)
            self._values[key] = value
            if len(self._values) > MOST_KEPT:
                del self._values[next(iter(self._values))]
