"""Records the evidence of ownership as calls come and go. It looks only at the files that a call names."""

from collections.abc import Iterator

from foreman_daemon.core.case import Case
from foreman_daemon.core.events import Edit, Ending, Prompt, ToolResult
from foreman_daemon.core.guard import Busy, WriteScope
from foreman_daemon.core.ownership import EarlierVersion, Stamp, VersionState
from foreman_daemon.core.stakes import Copy, Retouch, Write
from foreman_daemon.core.text import digest
from foreman_daemon.judge.readers.calls import fingerprint
from foreman_daemon.judge.readers.effects.activity import write_scope_of, written_paths
from foreman_daemon.judge.readers.effects.reader import files_run
from foreman_daemon.store import ownership
from foreman_daemon.store.database import Query
from foreman_daemon.store.ownership import Span
from foreman_daemon.workspace.stamps import file_clock, landing, stamp_of, text_of

LONGEST_CALL = 3600  # Seconds. A session that died in mid-call owns nothing after this.
ABANDONED_AFTER = 120  # A user who interrupted a call may have edited for a long time before their next prompt.
MOST_CALLS = 32
MOST_WRITTEN = 24
MOST_PATHS = 200
LONGEST_SCRIPT = 2**15
_BACKGROUND = "background"


def earlier_versions(case: Case) -> list[EarlierVersion]:
    """The files that the call is about to write or move, as they are now, but for those that it last wrote itself."""
    memory, found = case.session.guard, []
    for effect in case.effects[:MOST_PATHS]:
        if isinstance(effect, Write | Copy):
            path = landing(effect)
            if (stamp := stamp_of(path, files_only=True)) and memory.written.get(digest(path)) != stamp.modified:
                standing = VersionState.UNSTAGED if stamp.modified > memory.prompt_at > 0 else VersionState.EXISTED
                found.append(EarlierVersion(path, stamp, standing, memory.head))
            if isinstance(effect, Copy) and effect.moves and (stamp := stamp_of(effect.source)):
                found.append(EarlierVersion(path, stamp, VersionState.RETOUCHED))
        elif isinstance(effect, Retouch) and (stamp := stamp_of(effect.path)):
            found.append(EarlierVersion(landing(effect), stamp, VersionState.RETOUCHED))
    return found


def own_scripts(case: Case) -> dict[str, str]:
    """The text of each file that the call runs and that the session lately wrote whole."""
    composed = case.session.guard.composed
    if not (composed and case.script) or case.script.problem:
        return {}
    run = {path for command in case.script.commands[:MOST_PATHS] for path in files_run(command)}
    texts = {path: text_of(path, LONGEST_SCRIPT) for path in run if digest(path) in composed}
    return {path: text for path, text in texts.items() if text and len(text) < LONGEST_SCRIPT}


def call_began(case: Case) -> Iterator[Query]:
    if (scope := write_scope_of(case)) is not None:
        yield _open(case, scope, _call_key(case))


def call_ended(case: Case, result: ToolResult) -> Iterator[Query]:
    memory, key = case.session.guard, _call_key(case)
    began = memory.call_at
    for scope, busy in list(memory.busy.items()):
        if key in busy.calls:
            busy.calls.remove(key)
            began = min(began, busy.since)
            if not busy.calls:
                yield _close(case, scope, busy.latest if result.ending is Ending.NEVER_RAN else case.now)
    if result.ending is Ending.NEVER_RAN:
        return
    if result.ending is Ending.BACKGROUND or (case.script and any(each.background for each in case.script.commands)):
        yield _open(case, WriteScope.NEW_FILES, _BACKGROUND)
    edited = isinstance(result.call.operation, Edit) and not result.failed
    for path in written_paths(case)[:MOST_PATHS]:
        path = landing(Write("", path))
        if (stamp := stamp_of(path, files_only=True)) and (edited or stamp.modified >= began):
            yield _claim(case, path, stamp)


def turn_ended(case: Case) -> Iterator[Query]:
    """A call that never reported back ends here."""
    for scope, busy in list(case.session.guard.busy.items()):
        abandoned = isinstance(case.event, Prompt)
        yield _close(case, scope, min(case.now, busy.latest + (ABANDONED_AFTER if abandoned else LONGEST_CALL)))


def _call_key(case: Case) -> str:
    """Without the directory, which in some hosts has moved by the time of the result."""
    assert case.call
    return digest(case.call.id or fingerprint(case.call, ""))[:8]


def _open(case: Case, scope: WriteScope, key: str) -> Query:
    now = file_clock()
    busy = case.session.guard.busy.setdefault(scope, Busy(since=now))
    busy.latest, busy.calls = now, [*busy.calls[1 - MOST_CALLS :], key]
    return ownership.put_span(case.session.row, scope, Span(busy.since, now + LONGEST_CALL))


def _close(case: Case, scope: WriteScope, ended: float) -> Query:
    return ownership.put_span(case.session.row, scope, Span(case.session.guard.busy.pop(scope).since, ended))


def _claim(case: Case, path: str, stamp: Stamp) -> Query:
    memory, key = case.session.guard, digest(path)
    kept = [item for item in memory.written.items() if item[0] != key][1 - MOST_WRITTEN :]
    memory.written = dict([*kept, (key, stamp.modified)])
    return ownership.put_claim(case.session.row, stamp)
