"""Loads the extensions that the settings name, and turns what they add into rules and settings of our own."""

import asyncio
import json
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from pydantic import BaseModel, ValidationError

from foreman_daemon.client.layout import Layout
from foreman_daemon.config.source import Config
from foreman_daemon.core.case import Fact, View
from foreman_daemon.core.errors import Unavailable
from foreman_daemon.core.events import Finish, Prompt, ToolCall, ToolResult
from foreman_daemon.core.settings import Level, Name, Settings
from foreman_daemon.core.text import excerpt
from foreman_daemon.extensions import EventKind
from foreman_daemon.judge.rule import Objection, Rule
from foreman_daemon.supervisor.extending.faults import LoadReport, keep_reports, missing
from foreman_daemon.supervisor.extending.process import ExtensionProcess

ANSWER_SECONDS = 2
FINISH_SECONDS = 10
REST_SECONDS = 300  # One that failed is left out for this long.
MOST_LOADED = 16
OBJECTIONS = Fact[Mapping[str, Sequence[str]]]("what the extensions say")  # By the rule's id.
_EVENTS = {event.kind: event for event in (Prompt, ToolCall, ToolResult, Finish)}


class _RuleEntry(BaseModel):
    name: Name
    on: list[EventKind]
    instead: str
    level: Level


class _Manifest(BaseModel):
    rules: list[_RuleEntry] = []
    responsibilities: dict[str, dict[str, Any]] = {}


@dataclass
class _Loaded:
    name: str
    process: ExtensionProcess
    ready: "asyncio.Task[None] | None" = None
    rules: dict[str, Rule] = field(default_factory=dict)  # By the extension's own name for each.
    responsibilities: dict[str, dict[str, Any]] = field(default_factory=dict)
    again_at: float = float("inf")


class Extensions:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._loaded: dict[tuple[str, str], _Loaded] = {}  # By id and table: callers may have different settings.
        self._reports: dict[str, LoadReport] = {}
        self._merged: tuple[object, Settings] | None = None

    async def extended(self, config: Config) -> Config:
        """With the extensions' responsibilities, under the user's adjustments. It loads those that are not loaded."""
        settings = config.settings
        if not settings.extensions:
            return config
        loaded = [self._ensure(name, settings) for name in settings.extensions]
        await asyncio.gather(*(asyncio.shield(each.ready) for each in loaded if each.ready and not each.ready.done()))
        offered = {name: table for each in loaded for name, table in each.responsibilities.items()}
        if self._merged is None or self._merged[0] != (settings, offered):
            self._merged = (settings, offered), _with_responsibilities(settings, offered)
        return replace(config, settings=self._merged[1])

    def rules(self, settings: Settings) -> list[Rule]:
        return [rule for each in self._in_force(settings) for rule in each.rules.values()]

    async def objections(self, settings: Settings, event: Mapping[str, Any]) -> dict[str, Sequence[str]]:
        answers = await asyncio.gather(*(self._ask(each, settings, event) for each in self._in_force(settings)))
        return {rule: said for answer in answers for rule, said in answer.items()}

    def close(self) -> None:
        for loaded in self._loaded.values():
            loaded.process.stop()

    def _in_force(self, settings: Settings) -> list[_Loaded]:
        return list(filter(None, (self._loaded.get(_key(name, settings)) for name in settings.extensions)))

    def _ensure(self, name: str, settings: Settings) -> _Loaded:
        key = _key(name, settings)
        if key not in self._loaded or self._loaded[key].again_at <= time.monotonic():
            if len(self._loaded) >= MOST_LOADED + len(settings.extensions):
                self._loaded.pop(next(iter(self._loaded))).process.stop()
            loaded = self._loaded[key] = _Loaded(name, ExtensionProcess(name))
            loaded.ready = asyncio.create_task(self._load(loaded, settings))
        return self._loaded[key]

    async def _load(self, loaded: _Loaded, settings: Settings) -> None:
        if await asyncio.to_thread(missing, loaded.name):
            loaded.again_at = time.monotonic() + ANSWER_SECONDS  # So that installing it needs no restart.
            return None
        try:
            manifest = _Manifest.model_validate(await loaded.process.start(settings.extensions[loaded.name]))
            _with_responsibilities(settings, manifest.responsibilities)
        except ValidationError as error:
            first = error.errors()[0]
            return self._rest(loaded, f"it could not be loaded: {'.'.join(map(str, first['loc']))}: {first['msg']}")
        except (Unavailable, OSError) as error:
            return self._rest(loaded, f"it could not be loaded: {error}")
        loaded.rules = {entry.name: _rule(f"{loaded.name}-{entry.name}", entry) for entry in manifest.rules}
        loaded.responsibilities = manifest.responsibilities
        return self._note(loaded, "")

    async def _ask(self, loaded: _Loaded, settings: Settings, event: Mapping[str, Any]) -> dict[str, Sequence[str]]:
        kind = _EVENTS[event["kind"]]
        rules = {n: r for n, r in loaded.rules.items() if kind in r.on and r.level_in(settings) is not Level.OFF}
        try:
            seconds = FINISH_SECONDS if kind is Finish else ANSWER_SECONDS
            answers = await loaded.process.ask({"event": event, "rules": list(rules)}, seconds) if rules else {}
        except Unavailable as error:
            if str(error):
                self._rest(loaded, f"it failed at a {event['kind']}: {error}")
            return {}
        for name, answer in answers.items():
            if "error" in answer:
                self._note(loaded, f"its rule {rules[name].id} crashed, and was skipped: {answer['error']}")
        return {rules[name].id: answer.get("objections", ()) for name, answer in answers.items()}

    def _rest(self, loaded: _Loaded, why: str) -> None:
        loaded.process.stop()
        loaded.rules, loaded.again_at = {}, time.monotonic() + REST_SECONDS
        self._note(loaded, f"{why}. It is left out for {REST_SECONDS // 60} minutes, or until `foremand stop`.")

    def _note(self, loaded: _Loaded, fault: str) -> None:
        offers = [*(rule.id for rule in loaded.rules.values()), *loaded.responsibilities]
        if self._reports.get(loaded.name) != (report := LoadReport(excerpt(fault, 600), offers)):
            self._reports[loaded.name] = report
            keep_reports(self._layout, self._reports)


def _key(name: str, settings: Settings) -> tuple[str, str]:
    return name, json.dumps(settings.extensions[name], default=str)


def _rule(rule_id: str, entry: _RuleEntry) -> Rule:
    on = tuple(_EVENTS[kind] for kind in entry.on)
    check = partial(_check, rule_id)
    return Rule(rule_id, "", "", entry.instead, on, check, lambda: ((), ()), (OBJECTIONS,), entry.level)


def _check(rule_id: str, view: View) -> Iterator[Objection]:
    return map(Objection, (view.known(OBJECTIONS) or {}).get(rule_id, ()))


def _with_responsibilities(settings: Settings, offered: Mapping[str, Mapping[str, Any]]) -> Settings:
    if not offered:
        return settings
    document = settings.model_dump(exclude_unset=True)
    tables = document.setdefault("hooks", {}).setdefault("responsibilities", {})
    for name, table in offered.items():
        tables[name] = _overlaid({"kind": "declarative", **table}, tables.get(name, {}))
    return Settings.model_validate(document)


def _overlaid(table: Mapping[str, Any], adjustments: Mapping[str, Any]) -> dict[str, Any]:
    both = (key for key in adjustments if isinstance(table.get(key), Mapping) and isinstance(adjustments[key], Mapping))
    return {**table, **adjustments, **{key: _overlaid(table[key], adjustments[key]) for key in both}}
