"""Writes a history straight into a real database, for what would take long to bring about through hooks."""

import sqlite3
import time
from pathlib import Path

from foreman_daemon.core.record import Detail
from foreman_daemon.core.session import Turn, UserJob
from foreman_daemon.core.verdict import Finding
from foreman_daemon.store import schema

# A title, a clipboard write, a C1 control sequence, a right-to-left override, and markup of three kinds.
HOSTILE = "\x1b]0;owned\x07\x1b]52;c;aGk=\x07\x9b2J\u202e\r[bold red]loud[/] :smile: <script>alert(1)</script>{{7*7}}"
CONTROLS = "\x1b\x07\x9b\u202e\r"


class History:
    def __init__(self, layout):
        layout.prepare()
        schema.prepare(Path(layout.database))
        self.db = sqlite3.connect(layout.database)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.db.commit()
        self.db.close()

    def _add(self, table, **row):
        names = ", ".join(row)
        return self.db.execute(f"INSERT INTO {table} ({names}) VALUES (:{', :'.join(row)})", row).lastrowid

    def session(self, session_id, client="pi", age=0, job="Fix it.", work=None, jobs=1, **columns):
        seen = time.time() - age
        row = {"cwd": "/srv/shop", "started_at": seen, "seen_at": seen, "expires_at": time.time() + 3600, "step": 1}
        added = self._add("sessions", client=client, session_id=session_id, ended=False, **row | columns)
        for name, part in {"job": UserJob(number=jobs, text=job), "work": work or Turn(number=1)}.items():
            self._add("session_parts", session=added, name=name, state=part.model_dump_json())
        return added

    def decision(self, session, summary="ls", kind="call", action="allow", rules=(), age=0, seen="Seen.", **detail):
        findings = [Finding(rule=rule, action=detail.get("withheld", action), seen=seen) for rule in rules]
        stored = Detail(**{"findings": findings, **detail})
        return self._add(
            "decisions",
            session=session,
            at=time.time() - age,
            step=1,
            kind=kind,
            tool="bash",
            summary=summary,
            action=action,
            rule=stored.findings[0].rule if stored.findings else "",
            reason="" if action == "allow" else f"Told: {seen}",
            detail=stored.model_dump_json(exclude_defaults=True),
        )
