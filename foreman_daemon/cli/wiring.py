"""`foremand install`, `uninstall` and `doctor`."""

import os
import sys
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from foreman_daemon.cli.common import print_json
from foreman_daemon.cli.options import AsJson, DataDir
from foreman_daemon.cli.terminal import one_line, styled
from foreman_daemon.client.layout import Layout, NoAnswer
from foreman_daemon.core.errors import ForemanError, Invalid, NotFound
from foreman_daemon.core.events import Json
from foreman_daemon.hosts.registry import HOSTS

if TYPE_CHECKING:
    from foreman_daemon.hosts.wiring.base import Wiring

app = typer.Typer()

_WIRED = ", ".join(client for client, host in HOSTS.items() if host.files)
Hosts = Annotated[
    list[str] | None,
    typer.Argument(metavar="[HOST]...", help=f"Any of {_WIRED}. Default: those found on this machine."),
]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Show the change, and make none.")]
Project = Annotated[
    bool, typer.Option("--project", help="This repository's settings, for the team to commit, in place of your own.")
]
_COLOURS = {"ok": "green", "warning": "yellow", "fault": "red"}


@app.command()
def install(
    hosts: Hosts = None,
    crew: Annotated[bool, typer.Option("--crew", help="For Pi: add the subagent tools too.")] = False,
    project: Project = False,
    dry_run: DryRun = False,
    data_dir: DataDir = None,
    as_json: AsJson = False,
) -> None:
    """Wire the supervisor into a host's settings."""
    from foreman_daemon.cli.alerts import alert_hint

    if project and data_dir:
        raise Invalid("--project writes no path, so it takes no --data-dir; set FOREMAN_DATA_DIR for the host")
    chosen = _chosen(hosts, crew, project, must_find=True)
    reports = [_change(wiring, True, crew, data_dir, dry_run) for wiring in chosen]
    _tell(reports, ("installed in", "already installed in"), dry_run, as_json)
    if not (dry_run or as_json or project) and (hint := alert_hint(Layout(data_dir))):
        print(hint)


@app.command()
def uninstall(
    hosts: Hosts = None,
    crew: Annotated[bool, typer.Option("--crew", help="For Pi: remove only the subagent tools.")] = False,
    project: Project = False,
    dry_run: DryRun = False,
    data_dir: DataDir = None,
    as_json: AsJson = False,
) -> None:
    """Take the supervisor out of a host's settings. The log and the checkpoints stay."""
    chosen = _chosen(hosts, crew, project, must_find=False)
    reports = [_change(wiring, False, crew, data_dir, dry_run) for wiring in chosen]
    _tell(reports, ("removed from", "nothing to remove from"), dry_run, as_json)


@app.command()
def doctor(data_dir: DataDir = None, as_json: AsJson = False) -> None:
    """Check the installation, the settings and each host's wiring. Exits 1 on a fault."""
    from foreman_daemon.cli.checkup import checkup

    checks = checkup(Layout(data_dir))
    faults = sum(check.status == "fault" for check in checks)
    if as_json:
        print_json({"ok": not faults, "checks": [asdict(check) for check in checks]})
    else:
        for check in checks:
            status = typer.style(f"{check.status:<8}", fg=_COLOURS[check.status])
            fix = f"\n{'':<20}Fix: {one_line(check.fix)}" if check.fix else ""
            typer.echo(f"{status}{check.name:<12}{one_line(check.detail)}{fix}", styled(sys.stdout), color=_colour())
        print(f"\n{faults or 'No'} fault{'' if faults == 1 else 's'}.")
    raise typer.Exit(1 if faults else 0)


def _colour() -> bool:
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR")


def _chosen(names: list[str] | None, crew: bool, project: bool, must_find: bool) -> list["Wiring"]:
    from foreman_daemon.hosts.wiring.registry import WIRINGS, project_wirings, wiring_for

    if crew and project:
        raise Invalid("--crew is each user's own choice: foremand install pi --crew")
    wirings = project_wirings() if project else WIRINGS
    usual = [each for each in wirings.values() if (each.has_crew if crew and not must_find else each.found)]
    chosen = list(dict.fromkeys(wiring_for(name, wirings) for name in names)) if names else usual
    if must_find and not chosen:
        raise NotFound(f"found no host on this machine; name one: foremand install {'|'.join(WIRINGS)}")
    if crew and not any(each.has_crew for each in chosen):
        raise Invalid("--crew is for Pi: foremand install pi --crew")
    return chosen or list(wirings.values())


def _change(wiring: "Wiring", installing: bool, crew: bool, data_dir: str | None, dry_run: bool) -> Json:
    """One host's fault is reported, and does not keep the others from being changed."""
    from foreman_daemon.hosts.wiring.base import InstallOptions
    from foreman_daemon.hosts.wiring.installer import plan_install, plan_uninstall

    layout = Layout(data_dir)
    options = InstallOptions(layout.data_dir if data_dir or os.environ.get("FOREMAN_DATA_DIR") else None, crew)
    report: Json = {"host": wiring.client, "path": str(wiring.path), "changed": False, "diff": "", "steps": []}
    try:
        plan = (plan_install if installing else plan_uninstall)(wiring, options, layout)
        if not dry_run:
            plan.apply(layout, shared=bool(wiring.project))
    except (ForemanError, NoAnswer, OSError) as error:
        return report | {"error": str(error)}
    diff = "\n".join(rewrite.diff() for rewrite in plan.rewrites)
    steps = [f"Commit {wiring.path.relative_to(wiring.project)}."] if wiring.project and plan.rewrites else []
    return report | {"changed": bool(plan.rewrites), "diff": diff, "steps": steps + plan.steps, "error": None}


def _tell(reports: list[Json], wording: tuple[str, str], dry_run: bool, as_json: bool) -> None:
    if as_json:
        print_json({"dry_run": dry_run, "hosts": reports})
    for report in reports:
        if report["error"]:
            print(f"foremand: {one_line(report['error'])}. Nothing was changed for {report['host']}.", file=sys.stderr)
        elif not as_json:
            print(_account(report, wording, dry_run))
    if any(report["error"] for report in reports):
        raise typer.Exit(1)


def _account(report: Json, wording: tuple[str, str], dry_run: bool) -> str:
    if dry_run and report["changed"]:
        return f"{report['host']}: would be {wording[0]} {report['path']}\n{report['diff']}"
    outcome = wording[0] if report["changed"] else wording[1]
    return "\n  Next: ".join([f"{report['host']}: {outcome} {report['path']}", *report["steps"]])
