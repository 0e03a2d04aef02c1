"""`foremand log` and `foremand explain`. Neither starts the daemon."""

import contextlib
import os
import sys
from difflib import get_close_matches
from typing import Annotated

import typer

from foreman_daemon.cli.common import print_json
from foreman_daemon.cli.filters import read_action, read_time
from foreman_daemon.cli.options import AsJson, DataDir
from foreman_daemon.cli.records import Records
from foreman_daemon.client.layout import Layout
from foreman_daemon.core.errors import Invalid, NotFound
from foreman_daemon.core.events import Json
from foreman_daemon.hosts.registry import HOSTS, host_for

app = typer.Typer()


@app.command()
def log(
    session: Annotated[str, typer.Option("--session", "-s", metavar="ID", help="A session's id, or its start.")] = "",
    client: Annotated[str, typer.Option(metavar="NAME", help=f"One of {', '.join(HOSTS)}.")] = "",
    rule: Annotated[str, typer.Option(metavar="ID", help="Only where this rule spoke.")] = "",
    action: Annotated[
        str | None, typer.Option(metavar="WORD", help="allow, warn, block or halt; also what observe mode withheld.")
    ] = None,
    objections: Annotated[bool, typer.Option("--objections", "-o", help="Only where a rule objected.")] = False,
    since: Annotated[str | None, typer.Option(metavar="WHEN", help="Such as 10m, 2h, 14:30 or 2026-03-01.")] = None,
    until: Annotated[str | None, typer.Option(metavar="WHEN", help="In the same forms.")] = None,
    limit: Annotated[int, typer.Option("--limit", "-n", metavar="N", min=0, help="Show the last N.")] = 100,
    everything: Annotated[
        bool, typer.Option("--all", "-a", help="Also the results of calls that went well, as --json has them.")
    ] = False,
    follow: Annotated[bool, typer.Option("--follow", "-f", help="Then print each new one, until Ctrl-C.")] = False,
    data_dir: DataDir = None,
    as_json: AsJson = False,
) -> None:
    """List decisions, the newest last."""
    records = Records(Layout(data_dir))
    selection = {
        "session": session,
        "client": client,
        "rule": rule,
        "action": read_action(action),
        "since": read_time("--since", since),
        "until": read_time("--until", until),
        "objections": objections,
        "brief": not (everything or as_json),
    }
    found = list(records.decisions(selection, limit + 1))
    shown = found[:limit][::-1]
    if not found and (rule or client or session):
        _check_names(records, selection, follow)
    if follow:
        from foreman_daemon.cli.watching import follow_log

        with contextlib.suppress(KeyboardInterrupt):
            follow_log(records, selection, shown, found[0]["id"] if found else "0", as_json)
    elif as_json:
        print_json(shown)
    else:
        from foreman_daemon.cli.screens.console import console
        from foreman_daemon.cli.screens.log import LogPrinter

        if len(found) > limit or not found:
            print(f"The last {limit}; -n shows more." if found else "No decisions to show.", file=sys.stderr)
        LogPrinter(console()).print(shown)


def _check_names(records: Records, selection: Json, following: bool) -> None:
    """Tell a mistyped filter from one that has nothing to find. A session that is followed may be yet to begin."""
    from foreman_daemon.advisors.built_in import BUILT_IN
    from foreman_daemon.config.source import ConfigSource
    from foreman_daemon.judge.catalog import RULES

    session, rule = selection["session"], selection["rule"]
    if selection["client"]:
        host_for(selection["client"])
    if session and not following and not records.sessions(session, "", 1):
        raise NotFound(f"no session's id starts with {session!r}; `foremand status` lists them")
    settings = ConfigSource(records.layout.data_dir).load(os.environ).settings
    known = [*RULES, *BUILT_IN, *(own.id for own in settings.guard.commands), *settings.hooks.responsibilities]
    if rule and rule not in known and not any(records.decisions({"rule": rule}, 1)):
        near = get_close_matches(rule.lower(), known, 1)
        hint = f"did you mean {near[0]}?" if near else f"try one of {', '.join(known)}"
        raise Invalid(f"--rule: {rule!r} is not in the settings or in any decision; {hint}")


@app.command()
def explain(
    decision: Annotated[str, typer.Argument(metavar="ID", help="The id in an objection, or from `foremand log`.")],
    data_dir: DataDir = None,
    as_json: AsJson = False,
) -> None:
    """Show one decision with its evidence, and how to overrule it."""
    number = decision.strip().removeprefix("#").removesuffix(".")
    if not (number.isascii() and number.isdigit() and len(number) < 19):
        raise Invalid(f"{decision[:80]!r} is not the id of a decision, which is a number; `foremand log` lists them")
    found = Records(Layout(data_dir)).decision(int(number))
    if as_json:
        print_json(found)
    else:
        from foreman_daemon.cli.screens.console import console, print_trimmed
        from foreman_daemon.cli.screens.explain import explanation

        print_trimmed(console(), explanation(found))
