"""What the extensions' rules say about an event."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict

from foreman_daemon.core.case import Case
from foreman_daemon.core.events import Finish, Prompt, Shell, ToolResult
from foreman_daemon.extensions import ExtensionEvent
from foreman_daemon.judge.facts import CHANGES, own_changes
from foreman_daemon.judge.guard.effects.activity import written_paths
from foreman_daemon.supervisor.extending.extensions import OBJECTIONS
from foreman_daemon.supervisor.facts.provider import FactProvider, Sources


async def _gather(case: Case, sources: Sources) -> Mapping[str, Sequence[str]]:
    shown = asdict(ExtensionEvent("call", case.place.cwd, case.place.root, case.session.job.text))
    shown |= {"kind": case.event.kind, "writes": written_paths(case), "tool": case.call.tool if case.call else ""}
    match case.event, case.call and case.call.operation:
        case (Prompt(text) | Finish(text), _) | (_, Shell(text)):
            shown["text"] = text
    if case.script:
        shown["commands"] = [command.argv for command in case.script.commands]
    if isinstance(case.event, ToolResult):
        shown |= {"output": case.event.output, "exit_code": case.event.exit_code}
    if isinstance(case.event, Finish) and (changes := case.known(CHANGES)):
        fields = ("path", "status", "before", "after")
        shown["changes"] = [{name: getattr(each, name) for name in fields} for each in own_changes(case, changes)]
    return await sources.extensions.objections(case.settings, shown)


PROVIDER = FactProvider(OBJECTIONS, lambda case: True, _gather)
