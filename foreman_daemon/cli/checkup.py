"""The checks of `foremand doctor`."""

import json
import os
import platform
import shlex
import shutil
import sqlite3
import stat
import subprocess
import tempfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from foreman_daemon.cli.alerts import alert_diagnoses
from foreman_daemon.cli.ci import ci_diagnoses
from foreman_daemon.cli.common import ask
from foreman_daemon.cli.settings import place_here
from foreman_daemon.client import pauses
from foreman_daemon.client.launch import holder
from foreman_daemon.client.layout import Layout, NoAnswer
from foreman_daemon.client.wire import START_SECONDS
from foreman_daemon.config.source import ConfigSource
from foreman_daemon.core.errors import ForemanError, NotFound
from foreman_daemon.core.sqlite_version import REMEDY, sqlite_fault
from foreman_daemon.hosts.pi_durable.installed import durable_here
from foreman_daemon.hosts.wiring.base import PATIENCE, UNWIRED, Diagnosis, Wiring, output_of, shim_command, shim_path
from foreman_daemon.hosts.wiring.registry import WIRINGS, project_wirings
from foreman_daemon.supervisor.facts.finish.commands import FINISH_SECONDS
from foreman_daemon.supervisor.problems import problems_of
from foreman_daemon.version import VERSION
from foreman_daemon.workspace.ci import github
from foreman_daemon.workspace.git import find_root, git_program

REINSTALL = "Install foreman-daemon again, in an environment of its own."


def checkup(layout: Layout) -> list[Diagnosis]:
    checks = [
        *_guarded("versions", REINSTALL, _versions),
        *_guarded("data", "Set FOREMAN_DATA_DIR to a folder of your own.", partial(_data, layout)),
        *_guarded("daemon", f"Run `foremand stop`, and read {layout.log}.", partial(_daemon, layout)),
        *_guarded("settings", "Mend the file.", partial(_settings, layout)),
        *_guarded("alerts", f"Remove {layout.failed_alerts}.", partial(alert_diagnoses, layout)),
        *_guarded("ci", "Mend `gh`.", partial(ci_diagnoses, layout)),
        *_guarded("round trip", REINSTALL, _round_trip),
    ]
    hosts = [*_hosts(layout), *_guarded("pi-durable", "Install its packages again.", durable_here)]
    return checks + (hosts or [Diagnosis("hosts", "warning", "none is found or wired", "Run `foremand install HOST`.")])


def _hosts(layout: Layout) -> Iterator[Diagnosis]:
    """Each host's own settings, and then the hooks that the repository here commits for it."""

    def examined(wiring: Wiring) -> list[Diagnosis]:
        return list(_guarded(wiring.client, f"Mend it. {wiring.reinstall}", partial(wiring.examine, layout.data_dir)))

    try:
        projects = project_wirings()
    except NotFound:
        projects = {}
    committed = {client: examined(wiring) for client, wiring in projects.items()}
    for client, wiring in WIRINGS.items():
        own = examined(wiring)
        if committed.get(client):
            own = [replace(each, detail=each.detail.replace(UNWIRED, f"{UNWIRED} in other projects")) for each in own]
        yield from dict.fromkeys(own + committed.get(client, []))
    found = shutil.which("foremand")
    if any(committed.values()) and not (found and os.path.isfile(found.removesuffix("d"))):
        detail = "this repository's hooks look for `foremand` and `foreman` on PATH, and do nothing without them"
        yield Diagnosis("project", "warning", detail, f"Put {shim_path().parent} on PATH.")


def _guarded(name: str, fix: str, examine: Callable[[], Iterable[Diagnosis]]) -> Iterator[Diagnosis]:
    """What keeps a check from running is its fault, and the other checks go on."""
    try:
        yield from examine()
    except (ForemanError, NoAnswer, OSError, subprocess.SubprocessError) as error:
        yield Diagnosis(name, "fault", str(error), fix)


def _versions() -> Iterator[Diagnosis]:
    shim, ours = shim_path(), f"foreman-daemon {VERSION}"
    if (said := output_of([*shim_command(), "--version"]).strip()) != ours:
        # foreman-core, installed into the same environment, overwrites it.
        fix = f"Uninstall any other package that has a `foreman` command. {REINSTALL}"
        yield Diagnosis("versions", "fault", f"{shim} is not {ours}: it says {said[:80]!r}", fix)
    else:
        yield from _guarded("versions", "Install git.", lambda: _with_git(ours))
    if fault := sqlite_fault():
        yield Diagnosis("versions", "fault", fault, REMEDY)
    first = shutil.which("foreman")
    if first and not shim.samefile(first):
        detail = f"`foreman` on PATH is {first}, which shadows {shim}"
        fix = f"Put {shim.parent} first on PATH, or leave it: `foremand install` writes absolute paths."
        yield Diagnosis("PATH", "warning", detail, fix)


def _with_git(ours: str) -> Iterator[Diagnosis]:
    """The git that would be run for the repository here, which is not always the first on PATH."""
    program, _ = git_program(find_root(os.path.realpath(".")) or "/")
    if git := output_of([program, "--version"]).strip().replace("version ", ""):
        python = f"Python {platform.python_version()}, SQLite {sqlite3.sqlite_version}"
        yield Diagnosis("versions", "ok", f"{ours}, {python}, {git} ({program})")
    else:
        yield Diagnosis("versions", "fault", f"{program} does not run, so no work can be guarded", "Install git.")


def _data(layout: Layout) -> Iterator[Diagnosis]:
    folder = Path(layout.data_dir)
    if folder.exists() and (mode := stat.S_IMODE(folder.stat().st_mode)) & 0o077 and folder.is_dir():
        fix = f"Run `chmod 700 {shlex.quote(str(folder))}`."
        yield Diagnosis("data", "fault", f"{folder} is open to other users (mode {mode:o})", fix)
    else:
        layout.prepare()
        yield Diagnosis("data", "ok", f"{folder} is private")
    for pause in pauses.in_force(layout):
        detail = f"supervision is paused {pause.extent}, and hooks answer {{}}"
        if pause.repository:
            yield Diagnosis(
                "paused", "warning", detail, f"Run `foremand resume --repo {shlex.quote(pause.repository)}`."
            )
        else:
            yield Diagnosis("paused", "fault", detail, "Run `foremand resume`.")
    if os.environ.get("FOREMAN_MANAGED_WORKER") == "1":
        yield Diagnosis("paused", "fault", "FOREMAN_MANAGED_WORKER=1 makes every hook answer {}", "Unset it.")


def _daemon(layout: Layout) -> Iterator[Diagnosis]:
    version = ask(layout, "GET", "/v1/health", timeout=START_SECONDS)["version"]
    if os.stat(layout.socket).st_mode & 0o077:
        yield Diagnosis("daemon", "fault", f"the socket {layout.socket} is open to other users", "Run `foremand stop`.")
    elif version != VERSION:
        yield Diagnosis("daemon", "warning", f"the daemon is {version}, from a newer installation", "Keep only one.")
    else:
        yield Diagnosis("daemon", "ok", f"pid {holder(layout)} answers on the socket {layout.socket}")


def _settings(layout: Layout) -> Iterator[Diagnosis]:
    source, mend = ConfigSource(layout.data_dir), "Mend it; no restart is needed."
    config = source.load(os.environ)
    problems = [
        problem for problem in problems_of(layout, config) if problem != github.MISSING and REMEDY not in problem
    ]  # That is a version's.
    checks = [Diagnosis("settings", "fault", problem, mend) for problem in problems]
    config = source.at(place_here(layout.data_dir), config)
    settings = config.settings
    if (file := config.repository) and not file.trusted:
        checks += [Diagnosis("settings", "fault", f"{file.path}: {mistake}", mend) for mistake in file.mistakes]
        checks.append(Diagnosis("settings", "warning", f"{file.path} is not trusted", "See `foremand trust`."))
    if settings.mode == "observe":
        checks.append(
            Diagnosis("settings", "warning", "observe mode interrupts nothing", f"Remove it from {config.path}.")
        )
    if settings.hooks.repositories == ():
        fix = f"List your repositories in {config.path}, or remove the key."
        checks.append(Diagnosis("settings", "warning", "hooks.repositories is empty, so nothing is supervised", fix))
    if (
        total := sum(each.timeout_seconds for each in settings.evidence.commands if not each.background)
    ) > FINISH_SECONDS:
        detail = f"the evidence commands may take {total:g} s, but a finish gives them only {FINISH_SECONDS} s"
        checks.append(Diagnosis("settings", "warning", detail, "Lower their timeout_seconds; see `foremand config`."))
    found = config.path if os.path.exists(config.path) else f"the defaults (there is no {config.path})"
    yield from checks or [Diagnosis("settings", "ok", found)]


def _round_trip() -> Iterator[Diagnosis]:
    """Propose to delete an untracked file. A scratch daemon judges it, so that the user's log shows none of this."""
    with tempfile.TemporaryDirectory(prefix="foremand-") as scratch:
        repo = Path(scratch, "repo")
        kept = {name: os.environ[name] for name in ("PATH", "HOME", "PYTHONUSERBASE") if name in os.environ}
        variables = kept | {"FOREMAN_DATA_DIR": f"{scratch}/data"}
        run = partial(subprocess.run, env=variables, capture_output=True, text=True, timeout=PATIENCE)

        def hook(**event: object) -> str:
            envelope = json.dumps({"session_id": "doctor", "cwd": str(repo), "event": event})
            done = run([*shim_command(), "hook", "--client", "pi"], input=envelope)
            if done.returncode:
                raise NoAnswer(done.stderr)
            return done.stdout

        run(["git", "init", "--quiet", repo], check=True)
        (repo / "notes.md").write_text("The user's own work.\n")
        try:
            hook(type="input", text="Say hello.")
            answer = hook(type="tool_call", toolName="bash", input={"command": "git clean -fd"})
        finally:
            run([shim_path().with_name("foremand"), "stop"])
    if "notes.md" not in answer:
        raise NoAnswer(f"a trial `git clean` over a user's file was not refused: {answer}")
    yield Diagnosis("round trip", "ok", "a trial `git clean` over a user's file was refused")
