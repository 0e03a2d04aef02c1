"""One turn of one child, from the start of its process to its result."""

import asyncio
import json
import logging
import os
import shutil
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from foreman_daemon.core.errors import ForemanError, Invalid
from foreman_daemon.core.events import End, Envelope, Json, SessionKey
from foreman_daemon.core.session import Phase
from foreman_daemon.core.text import clip, excerpt
from foreman_daemon.core.verdict import Action, Verdict
from foreman_daemon.crew import usage
from foreman_daemon.crew.answers import judge_answer, reason_to_give_up
from foreman_daemon.crew.child import Child
from foreman_daemon.crew.launch import Brief, Launcher, command_line, mark_prefix, write_brief
from foreman_daemon.crew.records import ROOT, Agent, AgentTurn, Outcome, Status
from foreman_daemon.crew.recovery import SCRATCH
from foreman_daemon.crew.requests import TEXT_LIMIT
from foreman_daemon.crew.schemas import faults_of_answer
from foreman_daemon.crew.toolsets import ANSWERING
from foreman_daemon.crew.tree import AgentTree
from foreman_daemon.hosts.lineage import MARK_VARIABLE
from foreman_daemon.hosts.wire import text_in
from foreman_daemon.store import sessions
from foreman_daemon.supervisor.supervisor import Supervisor

RUN_CLIENT = "run"  # Of `foremand run`, whose task no agent wrote.
FORMAT_RETRIES = 2
ACTIVITY_KEPT = 20
ACTIVITY_LIMIT = 600
ERROR_LIMIT = 4000
_DIALOGS = ("select", "confirm", "input", "editor")
_STATUS: dict[Outcome, Status] = {
    "finished": "completed",
    "gave-up": "completed",
    "halted": "failed",
    "broken": "failed",
    "cancelled": "cancelled",
}

log = logging.getLogger(__name__)


class AgentRun:
    def __init__(self, supervisor: Supervisor, tree: AgentTree, agent: Agent, launcher: Launcher, brief: Brief) -> None:
        self.tree, self.agent, self.launcher, self.brief = tree, agent, launcher, brief
        self.turn = AgentTurn(agent_id=agent.id)
        self.mark = mark_prefix(supervisor.layout.data_dir) + os.urandom(16).hex()
        self.stopping: asyncio.Future[None] = asyncio.Future()
        self.cancelled_by: str | None = None
        self._supervisor = supervisor
        self._key = SessionKey("pi", agent.session_id)
        self._folder = Path(supervisor.layout.data_dir, SCRATCH, self.turn.id)
        self.command = command_line(launcher, agent, brief, self._folder, supervisor.layout.socket)
        self._ending: tuple[Outcome, Status, str | None] | None = None  # The first that is known stands.
        self._malformed = 0
        self._trouble = ""  # What keeps the latest reply from being the answer: a model's error, or a bridge's refusal.

    def stop(self, outcome: Outcome, error: str, status: Status | None = None) -> None:
        """End it now, wherever it is."""
        self._end(outcome, error, status)
        if not self.stopping.done():
            self.stopping.set_result(None)

    def _end(self, outcome: Outcome, error: str | None = None, status: Status | None = None) -> None:
        self._ending = self._ending or (outcome, status or _STATUS[outcome], error and excerpt(error, ERROR_LIMIT))

    async def unless_stopped(self, work: "asyncio.Future[Any]", timeout: float | None = None) -> bool:
        """Whether `work` came to its end."""
        await asyncio.wait([work, self.stopping], timeout=timeout, return_when=asyncio.FIRST_COMPLETED)
        if not work.done():
            work.cancel()
            return False
        work.result()
        return True

    async def perform(self) -> None:
        """When it returns, none of its processes is left."""
        self.turn.started_at, began = time.time(), time.monotonic()
        self.tree.announce()
        try:
            await self._supervise()
        except Exception as error:
            if not isinstance(error, OSError | ForemanError):
                log.exception("the turn of %s failed", self.agent.id)
            self._end("broken", f"Pi could not be run in {self.agent.cwd}: {error}")
        shutil.rmtree(self._folder, ignore_errors=True)
        self.turn.elapsed_ms = round((time.monotonic() - began) * 1000)
        with suppress(ForemanError):
            await self._close_session()

    def conclude(self) -> None:
        turn = self.turn
        turn.outcome, turn.status, turn.error = self._ending or ("broken", "failed", "It never ran.")
        self.agent.status = turn.status

    async def _supervise(self) -> None:
        await asyncio.to_thread(write_brief, self.brief, self._folder)
        environment = self.launcher.environment(self._supervisor.layout.data_dir, self.mark, self._parent())
        child = await Child.start(self.command, self.agent.cwd, environment)
        limit = self.launcher.settings.timeout_seconds
        try:
            if not await self.unless_stopped(asyncio.create_task(self._converse(child)), limit):
                self._end("halted", f"It was stopped at the limit of {limit:g} s (timeout_seconds under [crew]).")
        finally:
            await child.kill()

    def _parent(self) -> SessionKey | None:
        if self.agent.parent_id != ROOT:
            return SessionKey("pi", self.tree.agents[self.agent.parent_id].session_id)
        return None if self.tree.key.client == RUN_CLIENT else self.tree.key

    async def _converse(self, child: Child) -> None:
        child.send("get_state")
        child.send("compact") if self.brief.compact else self._prompt(child)
        async for event in child.events():
            if await self._is_over(child, event):
                await self._settle()
                return await child.leave()
        return self._end("broken", await child.last_words())

    async def _is_over(self, child: Child, event: Json) -> bool:
        match event:
            case {"type": "response", "command": "get_state", "data": dict(state)}:
                self._note_model(state)
            case {"type": "response", "command": "compact"}:  # It fails if there is too little to compact.
                self._prompt(child)
            case {"type": "response", "success": False}:
                self._trouble = str(event.get("error"))
                return True
            case {"type": "response", "command": "prompt", "data": {"disposition": "handled"}}:
                self._trouble = self._trouble or "An extension of Pi took the task, and no run began."
                return True
            case {"type": "extension_ui_request", "method": method, "id": request} if method in _DIALOGS:
                child.send("extension_ui_response", id=request, cancelled=True)
            case {"type": "extension_ui_request", "notifyType": "error", "message": str(message)}:
                self._trouble = message.removeprefix("foreman: ")
                self._note(self._trouble)
            case {"type": "extension_ui_request", "notifyType": "warning", "message": str(message)}:
                self._note(message.removeprefix("foreman: "))
            case {"type": "tool_execution_start", "toolName": str(tool)}:
                self._note(tool if tool in ANSWERING else f"{tool} {_subject(event.get('args'))}")
            case {"type": "message_end", "message": {"role": "assistant"} as message}:
                self._note_reply(message)
                await self._count(message.get("usage") or {})
            case {"type": "compaction_end", "result": {"usage": dict(used)}}:
                await self._count(used)
            case {"type": "entry_appended", "entry": {"customType": "jack-malformed", "data": {"fault": str(fault)}}}:
                self._note_malformed(fault)
            case {"type": "agent_settled"}:
                return True
        return False

    def _prompt(self, child: Child) -> None:
        # After a space, a slash is no command.
        child.send(
            "prompt", message=f" {self.brief.prompt}" if self.brief.prompt.startswith("/") else self.brief.prompt
        )

    def _note_model(self, state: Json) -> None:
        model = state.get("model")
        name = f"{model['provider']}/{model['id']}" if model else None
        self.turn.ran_with = {"model": name, "thinking": state.get("thinkingLevel")}

    def _note(self, activity: str) -> None:
        self.turn.steps += 1
        self.turn.activity = [
            *self.turn.activity[1 - ACTIVITY_KEPT :],
            " ".join(excerpt(activity, ACTIVITY_LIMIT).split()),
        ]
        self.tree.announce()

    def _note_reply(self, message: Json) -> None:
        if message.get("stopReason") in ("error", "aborted"):
            self._trouble = self._trouble or f"The model's request failed: {message.get('errorMessage')}"
        else:
            self._trouble = ""
            self.turn.output = clip(text_in(message.get("content")), TEXT_LIMIT)

    def _note_malformed(self, fault: str) -> None:
        self._malformed += 1
        self.turn.attempts += 1
        self._note(f"no valid answer: {fault}")
        if self._malformed > FORMAT_RETRIES:
            self.stop("halted", f"It gave no valid answer in {self._malformed} attempts. The last: {fault}")

    async def _count(self, used: Json) -> None:
        for record in (self.turn, self.agent):
            record.usage = usage.total([record.usage, used])
        await self.tree.save(self.agent, self.turn)

    async def hear_answer(self, data: Any, reason: str | None) -> Verdict | None:
        """Pi has checked it against the schema already, but Pi's side is the child's to change."""
        if self.brief.schema is None or self._ending:
            raise Invalid("no structured answer is expected of this agent now")
        if reason is None and (faults := await asyncio.to_thread(faults_of_answer, self.brief.schema, data)):
            raise Invalid(f"The answer does not fit the schema: {'; '.join(faults)}")
        variables = {**self.launcher.variables, MARK_VARIABLE: self.mark}
        verdict = await judge_answer(self._supervisor, self._key, variables, data, reason)
        self.turn.attempts += 1
        if verdict and verdict.action is not Action.ALLOW:
            self._note(verdict.reason)
        if verdict and verdict.action is Action.HALT:
            self._end("halted", verdict.reason)
        elif not (verdict and verdict.action.refuses) and not self._ending:
            self.turn.data, given_up = data, reason_to_give_up(data, reason)
            self._end("finished") if given_up is None else self._end("gave-up", f"It gave up: {given_up}")
        return verdict

    async def _settle(self) -> None:
        stored = await sessions.find(self._supervisor.database, self._key)
        work = stored.session.work if stored else None
        if work and work.receipt:
            self.turn.receipt = work.receipt.model_dump()
        if work and work.phase is Phase.HALTED:
            self._end("halted", self._trouble or "The supervisor halted it; see `foremand log`.")
        elif self._trouble or self.brief.schema:
            self._end("broken", self._trouble or "It ended without an answer.")
        else:
            self._end("finished")

    async def _close_session(self) -> None:
        """Only now can nothing of the child's change a file."""
        stored = await sessions.find(self._supervisor.database, self._key)
        if stored and not stored.session.ended:
            await self._supervisor.judge(Envelope(self._key, self.agent.cwd, End()), self.launcher.variables)


def _subject(arguments: Any) -> str:
    """What a call is about: its command, pattern or path if it has one."""
    named = [arguments.get(name) for name in ("command", "pattern", "path")] if isinstance(arguments, dict) else []
    return next((each for each in named if isinstance(each, str)), None) or json.dumps(arguments)
