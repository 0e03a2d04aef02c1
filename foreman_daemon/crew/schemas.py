"""Reads the JSON Schema of an answer, and has it and the answer checked by `schema_worker`."""

import json
import signal
import subprocess
import sys
from functools import lru_cache
from pathlib import Path
from typing import Any

from foreman_daemon.core.errors import Invalid
from foreman_daemon.core.events import Json
from foreman_daemon.core.text import excerpt
from foreman_daemon.crew.files import read_text

SIZE_LIMIT = 2**20
CHECKING_SECONDS = 2  # Of the processor's time, so a busy machine refuses nothing.
DEFAULT: Json = {
    "type": "object",
    "properties": {
        "success": {"type": "boolean", "description": "Whether the task was done."},
        "result": {"type": "string", "description": "What you did or found, or what stood in the way."},
    },
    "required": ["success", "result"],
}
_WORKER = Path(__file__).with_name("schema_worker.py")


def load_schema(given: Any, folder: Path, home: str) -> Json:
    """From an object, inline JSON, or the path of a file relative to `folder`."""
    place = "schema"
    if isinstance(given, str) and not (given := given.strip()).startswith(("{", "[")):
        path = folder / (home + given[1:] if given.startswith("~/") else given)
        place, given = f"the schema in {path}", read_text(path)
    try:
        # Through JSON in either case, since YAML has keys that are not text.
        text = _as_json(json.loads(given) if isinstance(given, str) else given)
    except (ValueError, TypeError) as error:
        raise Invalid(f"{place} is not valid JSON: {error}") from None
    except RecursionError:
        raise Invalid(f"{place} is nested too deeply") from None
    if text is None:
        raise Invalid(f"{place} is over the limit of {SIZE_LIMIT >> 20} MiB")
    if not isinstance(schema := json.loads(text), dict):
        raise Invalid(f"{place}: expected a JSON object")
    if faults := _faults_of_schema(text):
        raise Invalid(f"{place}: {'; '.join(faults)}")
    kind = schema.get("type", "object" if "properties" in schema else None)
    if "object" not in (kind if isinstance(kind, list) else [kind]):
        raise Invalid(f'{place}: its root must have "type": "object"; put a list or a single value inside a property')
    return schema | {"type": "object"}


def faults_of_answer(schema: Json, answer: Any) -> list[str]:
    try:
        text = _as_json(answer)
    except (ValueError, RecursionError) as error:
        return [f"the answer is not valid JSON: {error}"]
    if text is None:
        return [f"the answer is over {SIZE_LIMIT >> 20} MiB; write the bulk to a file and name that"]
    return _check(json.dumps(schema), text)


def _as_json(value: Any) -> str | None:
    """None past the limit. YAML's aliases can make a few lines into gigabytes."""
    parts, size = [], 0
    for part in json.JSONEncoder(allow_nan=False, ensure_ascii=False).iterencode(value):
        parts.append(encoded := part.encode("utf-8", "replace"))
        if (size := size + len(encoded)) > SIZE_LIMIT:
            return None
    return b"".join(parts).decode()


@lru_cache(maxsize=32)
def _faults_of_schema(text: str) -> tuple[str, ...]:
    return tuple(_check(text))


def _check(*documents: str) -> list[str]:
    command = [sys.executable, "-P", str(_WORKER), str(CHECKING_SECONDS)]
    done = subprocess.run(command, input="\n".join(documents).encode(), capture_output=True)
    if done.returncode == -signal.SIGPROF:
        return ["the check took too long; make the schema's patterns and references simpler"]
    if done.returncode:
        last = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        return [excerpt(f"it could not be checked: {last or 'it is nested too deeply'}", 300)]
    return [excerpt(fault, 300) for fault in json.loads(done.stdout)]
