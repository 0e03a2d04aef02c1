"""The secrets that the present caller's variables hold. Redaction removes them whatever their shape."""

import re
from collections.abc import Iterable, Mapping
from contextvars import ContextVar
from functools import lru_cache

SHORTEST = 8  # A shorter value would match ordinary words.
_NAME = r"(?i)(KEY|TOKEN|SECRET|PASSWORD|PASSWD|PASSPHRASE|CREDENTIALS?|AUTH|COOKIE|(^|_)(PAT|PASS|DSN)|_PWD)(_|$)"
_PATH = r"~?/[a-z][^+=]*"  # It says where a secret is kept, and evidence is full of paths.
_known: ContextVar[tuple[str, ...]] = ContextVar("known_secrets", default=())


def learn_secrets(variables: Mapping[str, str]) -> None:
    """They hold for the rest of this request, and for each task and thread that it starts."""
    values = {value.strip() for name, value in variables.items() if _names_a_secret(name)}
    secrets = [value for value in values if len(value) >= SHORTEST and not re.fullmatch(_PATH, value)]
    _known.set(tuple(secrets))


def add_secrets(secrets: Iterable[str]) -> None:
    """Those of earlier callers, whose text this request handles too."""
    _known.set(tuple({*_known.get(), *secrets}))


def known_secrets() -> tuple[str, ...]:
    return _known.get()


@lru_cache(maxsize=1024)
def _names_a_secret(name: str) -> bool:
    return bool(re.search(_NAME, name))
