"""What every adapter shares: the reading of a host's JSON."""

import json
import os
import re
import shlex
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, Field, ValidationError

from foreman_daemon.core.errors import Invalid
from foreman_daemon.core.events import Json, Shell
from foreman_daemon.core.text import excerpt
from foreman_daemon.hosts.folders import as_on_disk

M = TypeVar("M", bound=BaseModel)
Identity = Annotated[str, Field(min_length=1, max_length=1000)]
_SURROGATE = re.compile(rb"\\u[dD][89a-fA-F]")


def read_document(body: bytes) -> Json:
    """The JSON object in `body`, with each lone surrogate replaced, so that its text can be stored and printed."""
    if not body.strip():
        raise Invalid("the input is empty; expected one JSON object")
    try:
        document = json.loads(body.decode("utf-8-sig", "replace"))
        if _SURROGATE.search(body):
            document = json.loads(json.dumps(document, ensure_ascii=False).encode("utf-8", "replace"))
    except RecursionError:
        raise Invalid("the input is nested too deeply") from None
    except ValueError as error:
        raise Invalid(f"the input is not valid JSON: {error}") from None
    if not isinstance(document, dict):
        raise Invalid("the input is not a JSON object")
    return document


def validated(model: type[M], document: Any) -> M:
    """`document` as `model`, or `Invalid` with one line that names the first fields at fault."""
    try:
        return model.model_validate(document)
    except ValidationError as error:
        faults = [f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors()[:3]]
        raise Invalid(" ".join(excerpt("; ".join(faults), 500).split())) from None


def working_directory(cwd: str) -> str:
    """`cwd`, checked. It need not exist: an agent may have deleted it, and must still be able to go on."""
    if "\0" in cwd or not os.path.isabs(cwd):
        raise Invalid(f"cwd: expected an absolute path, got {excerpt(cwd, 200)!r}")
    if os.path.isfile(cwd):
        raise Invalid(f"cwd: {excerpt(cwd, 200)!r} is not a directory")
    return as_on_disk(cwd)


def shell_in(folder: Any, command: str) -> Shell:
    """A command for which the agent has named a folder. After `&&`, a `&` in it would leave the rest outside."""
    return Shell(
        f"cd {shlex.quote(folder)}; {command}" if isinstance(folder, str) and folder not in ("", ".") else command
    )


def objects_in(items: Any) -> list[Json]:
    return [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []


def json_in(text: Any) -> Any:
    """The value that a field holds as JSON text, or None."""
    try:
        return json.loads(text)
    except (ValueError, TypeError, RecursionError):
        return None


def object_in(value: Any) -> Json:
    """The object in a field that holds one, as it is or as JSON text."""
    found = json_in(value) if isinstance(value, str) else value
    return found if isinstance(found, dict) else {}


def text_in(content: Any) -> str:
    """The text in a string, or in a list of content parts."""
    if isinstance(content, list):
        return "\n".join(
            part["text"] for part in content if isinstance(part, dict) and isinstance(part.get("text"), str)
        )
    return content if isinstance(content, str) else ""
