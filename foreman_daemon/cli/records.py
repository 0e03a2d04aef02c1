"""Where the inspection commands get their facts: from the daemon, or else from its database. Neither starts it."""

import json
import os
from collections.abc import Awaitable, Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import urlencode

from foreman_daemon.cli.common import Json
from foreman_daemon.client.launch import holder
from foreman_daemon.client.layout import Layout, NoAnswer
from foreman_daemon.client.wire import STEPPING_DOWN, complaint, request
from foreman_daemon.core.errors import Unavailable

if TYPE_CHECKING:
    from pydantic import BaseModel

    from foreman_daemon.api.inspector import Inspector
    from foreman_daemon.store.database import Database

PATIENCE_SECONDS = 8  # Long enough for a daemon that is still starting on a busy machine.
LARGEST_PAGE = 1000
Question = Callable[["Inspector"], Awaitable["BaseModel"]]


def route_with(route: str, parameters: Json) -> str:
    given = {name: value for name, value in parameters.items() if value is not None}
    return f"{route}?{urlencode(given, errors='replace')}"


class Records:
    def __init__(self, layout: Layout) -> None:
        self.layout = layout

    def status(self) -> Json:
        """Says what is wrong instead of failing."""
        if (answer := self._from_daemon("/v1/status")) is not None:
            return answer
        try:
            status = self._from_database(lambda inspector: inspector.status())
        except Unavailable as error:
            from foreman_daemon.core.sqlite_version import REMEDY, sqlite_fault

            if fault := sqlite_fault():
                raise Unavailable(f"{fault} {REMEDY}") from error
            status = self._from_database(lambda inspector: inspector.status(), blank=True)
            status["problems"].append(str(error))
        if pid := holder(self.layout):
            status["pid"] = pid
            status["problems"].insert(0, f"The daemon (pid {pid}) does not answer: run `foremand stop` to replace it.")
        return status

    def sessions(self, session: str, client: str, limit: int) -> list[Json]:
        route = route_with("/v1/sessions", {"session": session, "client": client, "limit": limit})
        found: list[Json] = self._get(route, lambda inspector: inspector.sessions(session, client, limit))["sessions"]
        return found

    def digest(self, since: float) -> Json:
        def question(database: "Database") -> Awaitable["BaseModel"]:
            from foreman_daemon.api.digest import digest_of

            return digest_of(database, since)

        return self._from_daemon(route_with("/v1/digest", {"since": since})) or self._read(question)

    def decision(self, decision_id: int) -> Json:
        return self._get(f"/v1/decisions/{decision_id}", lambda inspector: inspector.decision(decision_id))

    def decisions(self, selection: Json, most: int | None = None) -> Iterator[Json]:
        """The newest first. `selection` has the fields of `store.views.DecisionFilter`."""
        before, count = None, 0
        while most is None or count < most:
            page = self._page(selection, before, LARGEST_PAGE if most is None else min(most - count, LARGEST_PAGE))
            yield from page["decisions"]
            if page["next"] is None:
                return
            before, count = int(page["next"]), count + len(page["decisions"])

    def _page(self, selection: Json, before: int | None, limit: int) -> Json:
        def question(inspector: "Inspector") -> Awaitable["BaseModel"]:
            from foreman_daemon.store.views import DecisionFilter

            return inspector.decisions(DecisionFilter(**selection), before, limit)

        return self._get(route_with("/v1/decisions", {**selection, "before": before, "limit": limit}), question)

    def _get(self, route: str, question: Question) -> Json:
        return self._from_daemon(route) or self._from_database(question)

    def _from_daemon(self, route: str) -> Json | None:
        try:
            status, body = request(self.layout, "GET", route, start=False, timeout=PATIENCE_SECONDS)
        except (NoAnswer, OSError):
            return None
        if status == STEPPING_DOWN or status >= 500:
            return None
        if status >= 400:
            raise NoAnswer(complaint(status, body))
        answer: Json = json.loads(body)
        return answer

    def _from_database(self, question: Question, blank: bool = False) -> Json:
        from foreman_daemon.api.inspector import Inspector
        from foreman_daemon.config.source import ConfigSource

        config = ConfigSource(self.layout.data_dir).load(os.environ)
        return self._read(lambda database: question(Inspector(self.layout, database, config)), blank)

    def _read(self, question: Callable[["Database"], Awaitable["BaseModel"]], blank: bool = False) -> Json:
        import asyncio
        import sqlite3

        from foreman_daemon.store.read_only import empty, read_only

        path = Path(self.layout.database)

        async def answer() -> Any:
            async with empty(path) if blank else read_only(path) as database:
                return await question(database)

        try:
            found: Json = asyncio.run(answer()).model_dump(mode="json")
        except sqlite3.Error as error:
            raise Unavailable(f"cannot read {path}: {error}") from error
        return found
