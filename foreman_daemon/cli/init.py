"""`foremand init`."""

import json
import math
import os
import shlex
import sys
import time
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, TextIO

import typer

from foreman_daemon.cli.common import print_json
from foreman_daemon.cli.options import AsJson, DataDir
from foreman_daemon.cli.settings import RIGHTS, Yes, agreed, command_line, place_here
from foreman_daemon.cli.terminal import one_line
from foreman_daemon.client.layout import Layout
from foreman_daemon.config.source import ConfigSource
from foreman_daemon.core.errors import Conflict, Invalid, NotFound
from foreman_daemon.judge.finish.trial_wording import side_effects
from foreman_daemon.workspace.checkpoints import Checkpoints
from foreman_daemon.workspace.trials.watch import TreeWatch

if TYPE_CHECKING:
    from foreman_daemon.core.settings import EvidenceCommand
    from foreman_daemon.workspace.projects.offers import Offer

LONGEST_SECONDS = 300  # One that takes longer is no check to run at every finish.
WAITED_SECONDS = 20  # One that takes longer goes on in the background.
HEADER = """\
# The checks that foreman-daemon runs when an agent finishes. After an edit, run `foremand trust`.
# With `baseline`, only what a job breaks is held against it.
"""

app = typer.Typer()


@dataclass(frozen=True, slots=True)
class _Tried:
    command: "EvidenceCommand"
    result: str
    kept: bool
    settles: bool = True  # No other command is to be tried in its place.


@app.command()
def init(yes: Yes = False, data_dir: DataDir = None, as_json: AsJson = False) -> None:
    """Find this project's checks, try them, write them to .foreman.toml and trust it."""
    import asyncio

    from foreman_daemon.config.trust import Trust
    from foreman_daemon.core.settings import REPOSITORY_FILE
    from foreman_daemon.hosts.registry import HOST_FILES
    from foreman_daemon.workspace.checkpoints.worth import is_too_wide, tree_root
    from foreman_daemon.workspace.projects.finder import project_checks
    from foreman_daemon.workspace.projects.offers import Offers

    place, shown = place_here(data_dir), sys.stderr if as_json else sys.stdout
    root = tree_root(place)
    if os.path.lexists(path := f"{root}/{REPOSITORY_FILE}"):
        raise Conflict(f"{path} exists and is left as it is; `foremand trust` shows what it runs")
    if is_too_wide(root, place):
        raise Invalid(f"{root} is no project: run this in one")
    offers = Offers(project_checks(replace(place, hosts=HOST_FILES)))
    listed = [f"  {one_line(command_line(offer.command))}" for offer in offers.preferred]
    for line in (*["Found:"] * bool(listed), *listed, *map(one_line, offers.remarks())):
        print(line, file=shown)
    if not listed:
        raise NotFound(f"no test, lint or type command was found; write yours in {path} as [[evidence.commands]]")
    print(RIGHTS, file=shown)
    if not agreed("Try them now, and keep those that run?", yes, as_json):
        raise Invalid("nothing was run or written; `--yes` does it without asking")
    tried = []
    Layout(data_dir).prepare()
    own = ConfigSource(place.data_dir).load(os.environ).settings
    watch = TreeWatch(Checkpoints(place.data_dir), place, own.checkpoints, os.environ.get("FOREMAN_CONFIG", ""))
    for offer in offers.to_try():
        tried.append(last := asyncio.run(_try(offer, root, watch)))
        print(one_line(f"{last.command.id}: {last.result}"), file=shown, flush=True)
        if last.settles:
            offers.settle(offer)
    if kept := [each.command for each in tried if each.kept]:
        ci = [] if own.ci.is_on else _offer_ci(root, may_ask=not (yes or as_json), shown=shown)
        content = "\n".join([HEADER, *map(_as_toml, kept), *ci]).encode()
        with open(path, "xb") as file:
            file.write(content)
        Trust(place.data_dir, root).grant(content)
    if as_json:
        commands = [{**each.command.model_dump(), "kept": each.kept, "result": each.result} for each in tried]
        commands += [{**command.model_dump(), "kept": False, "result": why} for command, why in offers.left_out]
        print_json({"file": path if kept else None, "commands": commands, "remarks": offers.remarks()})
    elif kept:
        print(one_line(f"Wrote {path} and trusted it. Commit it, to share it and to use `foremand check` in CI."))
    if not kept:
        raise Invalid("no check could be kept, so nothing was written; install the project's tools and try again")


def _offer_ci(root: str, may_ask: bool, shown: TextIO) -> list[str]:
    """It sends something off the machine, so `--yes` does not switch it on."""
    from foreman_daemon.cli.ci import is_on_github

    if not is_on_github(root):
        if os.path.exists(f"{root}/.gitlab-ci.yml") or os.path.isdir(f"{root}/.github/workflows"):
            print("To follow each push through CI, set `command` under [ci] in your config.toml.", file=shown)
    elif may_ask and agreed("Follow each push through CI? Your `gh` will ask GitHub about the commit.", False, False):
        return ["[ci]\ngithub = true\n"]
    else:
        print("To follow each push through CI, set `github = true` under [ci] in your config.toml.", file=shown)
    return []


async def _try(offer: "Offer", root: str, watch: TreeWatch) -> _Tried:
    """The first of its ways that can run. If none can, what was wrong with the first."""
    from foreman_daemon.judge.readers.checks.trial import why_it_cannot_run
    from foreman_daemon.workspace.evidence import run_evidence

    faults = []
    for way in offer.candidate.ways:
        command = offer.command.model_copy(update={"command": way, "timeout_seconds": LONGEST_SECONDS})
        spelled = f"`{shlex.join(way)}`"
        print(one_line(f"Trying {command.id}: {spelled} ..."), file=sys.stderr, flush=True)
        watch.before(f"`foremand init` tried {command.id}")
        began = time.monotonic()
        run, output = await run_evidence(command, os.path.join(root, command.folder).rstrip("/"), os.environ)
        took = time.monotonic() - began
        run.touched = watch.after()
        if run.did_harm:
            return _Tried(command, f"left out, as {spelled} is no mere check. {side_effects(run)}", kept=False)
        if run.status == "timed_out":
            return _Tried(command, f"left out, as {spelled} took over {LONGEST_SECONDS} s", kept=False)
        if not (fault := why_it_cannot_run(run, output)):
            ending = "fails, and is kept: only new failures will count" if run.exit_code else "passes"
            timeout = max(120, min(60 * math.ceil(3 * took / 60), LONGEST_SECONDS + 120))
            kept = command.model_copy(update={"timeout_seconds": timeout, "background": took > WAITED_SECONDS})
            ending += f" ({took:.1f} s)." + " It will run in the background." * kept.background
            return _Tried(kept, f"{spelled} {ending}", kept=True)
        faults.append(f"left out, as {spelled} cannot be used: {fault}")
    return _Tried(offer.command, faults[0], kept=False, settles=False)


def _as_toml(command: "EvidenceCommand") -> str:
    values = command.model_dump(exclude_defaults=True)
    lines = [f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in values.items()]
    return "".join(["[[evidence.commands]]\n", *lines])
