"""The data directory's .env, under the caller's own variables."""

import io
from collections import ChainMap
from collections.abc import Mapping
from functools import lru_cache

from dotenv.parser import parse_stream
from dotenv.variables import parse_variables

from foreman_daemon.config.settings_file import not_utf8

# These choose the files, or whether to read any, so they count in the process alone.
_PROCESS_ONLY = ("FOREMAN_DATA_DIR", "FOREMAN_CONFIG", "FOREMAN_MANAGED_WORKER")
_OURS = ("FOREMAN_", "TYPESAFE_", "OPENAI_")


def with_dotenv(variables: Mapping[str, str], content: bytes) -> tuple[Mapping[str, str], list[str]]:
    """The merged variables, and a line for each mistake. `${NAME}` means the caller's NAME, not the daemon's."""
    entries, mistakes = _entries(content)
    from_file: dict[str, str] = {}
    merged = ChainMap(dict(variables), from_file)
    for name, value in entries:
        from_file[name] = "".join(atom.resolve(merged) for atom in parse_variables(value)) if "$" in value else value
    return {**from_file, **variables}, mistakes


def without_own_keys(merged: Mapping[str, str], callers: Mapping[str, str]) -> dict[str, str]:
    """A check runs the agent's code, and the agent never had the keys of the file, under whatever name."""
    from_file = {name: value for name, value in merged.items() if name not in callers}
    keys = [value for name, value in from_file.items() if name.startswith(_OURS) and name.endswith("_KEY") and value]
    harmless = {
        name: value
        for name, value in from_file.items()
        if not name.upper().startswith(_OURS) and not any(key in value for key in keys)
    }
    return harmless | dict(callers)


@lru_cache(maxsize=1)
def _entries(content: bytes) -> tuple[list[tuple[str, str]], list[str]]:
    try:
        bindings = list(parse_stream(io.StringIO(content.decode("utf-8-sig"), newline=None)))
    except UnicodeDecodeError as error:
        return [], [not_utf8(content, error)]
    entries, mistakes = [], []
    for key, value, original, error_found in bindings:
        if error_found or (key and value is None) or "\0" in original.string:
            blank = len(original.string) - len(original.string.lstrip())
            # The line itself may hold a key, so it is not quoted.
            mistakes.append(f"line {original.line + original.string.count(chr(10), 0, blank)} is not NAME=value")
        elif key and value is not None and key not in _PROCESS_ONLY:
            entries.append((key, value))
        if key and key != key.upper() and key.upper().startswith(_OURS):
            mistakes.append(f"{key} has no effect; write it as {key.upper()}")
    return entries, mistakes
