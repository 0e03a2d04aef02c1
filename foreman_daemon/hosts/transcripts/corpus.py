"""The corpus format: one whole run on each line, with Pi's names and shapes for its tools."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel

from foreman_daemon.core.events import Ending, Event, Finish, Json, Prompt, Shell, ToolCall, ToolResult
from foreman_daemon.hosts.pi.tools import pi_call, was_interrupted
from foreman_daemon.hosts.transcripts.recording import Moment, RecordedRun, Recording
from foreman_daemon.hosts.wire import validated

NAME = "runs in the corpus format"
HOME = "/home/user"
_WORKPLACE = re.compile(r"(?<![\w./-])/(?:testbed|app|workspace)(?![\w.-])")


class CorpusStep(BaseModel):
    tool: str
    input: Any = {}
    output: str | None = None
    exit_code: int | None = None
    is_error: bool | None = False


class CorpusLine(BaseModel):
    id: str | int | None = None
    cwd: str | None = None
    prompt: str | None = None
    steps: list[CorpusStep]
    final_message: str | None = None
    ended: str = "finished"


def recognises(document: Json) -> bool:
    return "steps" in document and "type" not in document


def runs(recording: Recording) -> Iterator[RecordedRun]:
    for number, document in recording.documents():
        with recording.line(number):
            line = validated(CorpusLine, document)
            moments = [Moment(event, number) for event in _events(line)]
            yield RecordedRun(str(line.id or f"line {number}"), line.cwd or _workplace(line), moments, HOME)


def _workplace(line: CorpusLine) -> str:
    """Most runs do not say where they worked. It is whichever of the benchmarks' usual folders they name most."""
    named = Counter(_WORKPLACE.findall(" ".join([line.prompt or "", *(str(step.input) for step in line.steps)])))
    return max(named, key=named.__getitem__, default="/workspace")


def _events(line: CorpusLine) -> Iterator[Event]:
    if line.prompt:
        yield Prompt(line.prompt)
    for number, step in enumerate(line.steps):
        call, output = pi_call(step.tool, step.input, str(number)), step.output or ""
        interrupted = isinstance(call.operation, Shell) and step.exit_code is None and was_interrupted(output)
        ending = Ending.INTERRUPTED if interrupted else Ending.RAN
        yield ToolCall(call)
        yield ToolResult(call, output, step.exit_code, bool(step.is_error or step.exit_code), ending)
    if line.ended == "finished":
        yield Finish(line.final_message or "")
