"""`foremand config` and `foremand trust`."""

import json
import os
import shlex
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from foreman_daemon.cli.common import print_json
from foreman_daemon.cli.options import AsJson, DataDir
from foreman_daemon.cli.terminal import one_line
from foreman_daemon.client.layout import Layout
from foreman_daemon.core.errors import Invalid, NotFound

if TYPE_CHECKING:
    from foreman_daemon.config.listing import ListedSetting
    from foreman_daemon.core.case import Place
    from foreman_daemon.core.instructions import PlacedBan
    from foreman_daemon.core.requirements import Requirement
    from foreman_daemon.core.settings import EvidenceCommand, RepositorySettings, Settings

Yes = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask.")]
RIGHTS = "They run with your rights, outside any sandbox of the agent's host, on code that the agent has just changed."

app = typer.Typer()


@app.command()
def config(data_dir: DataDir = None, as_json: AsJson = False) -> None:
    """Show the settings, bans and required checks in force in this folder, each with its file and line."""
    from foreman_daemon.config.listing import settings_in_force
    from foreman_daemon.config.source import ConfigSource
    from foreman_daemon.core.redaction import redact_json
    from foreman_daemon.core.text import excerpt
    from foreman_daemon.hosts.registry import HOST_FILES
    from foreman_daemon.workspace.instruction_files import read_instructions

    place = place_here(data_dir)
    source = ConfigSource(place.data_dir)
    own = source.load(os.environ)
    found = source.at(place, own)
    file = found.repository
    in_force, idle = settings_in_force(found, own.settings)
    read = read_instructions(place, os.environ, HOST_FILES)
    sections = {"settings": in_force, "not_in_force": idle, "bans": list(map(_listed_ban, read.bans))}
    sections["requirements"] = list(map(_listed_requirement, read.requirements))
    sections = {name: [each._replace(value=redact_json(each.value)) for each in sections[name]] for name in sections}
    mistakes = [excerpt(f"{file.path}: {each}", 1000) for each in file.mistakes] if file else []
    problems = [*found.problems, *mistakes, *read.problems]
    if as_json:
        listed = {name: [each._asdict() for each in entries] for name, entries in sections.items()}
        repository = {"file": file.path, "trusted": file.trusted} if file else None
        print_json(
            {
                "config": found.path,
                "repository": repository,
                **listed,
                "instruction_files": read.files,
                "problems": problems,
            }
        )
        return
    for name, entries in sections.items():
        if entries:
            print(f"{name.replace('_', ' ').capitalize()}:", *map(_row, entries), sep="\n")
    if read.files:
        print(one_line(f"Read for bans and requirements: {', '.join(read.files)}. Nothing else in them is enforced."))
    for problem in problems:
        print(one_line(problem))


def _listed_ban(placed: "PlacedBan") -> "ListedSetting":
    from foreman_daemon.config.listing import ListedSetting

    ban, folder = placed
    what = {"path": "no change to", "command": "no run of", "edits": "no edits", "forge": "no"}
    limits = {"": ban.targets, "except ": ban.exceptions, "on ": ban.branches, "in ": [f"{folder}/"] * bool(folder)}
    limits["for "] = ban.scope
    named = (word + ", ".join(names) for word, names in limits.items() if names)
    told = " ".join([what.get(ban.kind, f"no {ban.kind}"), *named])
    return ListedSetting(told, ban.quote, ban.source, ban.line)


def _listed_requirement(requirement: "Requirement") -> "ListedSetting":
    from foreman_daemon.config.listing import ListedSetting

    told = f"run {' or '.join(requirement.commands)} before a {requirement.when}"
    told += f" in {requirement.folder}/" if requirement.folder else ""
    told += f" for {', '.join(requirement.paths)}" if requirement.paths else ""
    return ListedSetting(told, requirement.quote, requirement.source, requirement.line)


def _row(setting: "ListedSetting") -> str:
    where = f"{setting.file}:{setting.line}" if setting.line else setting.file or "default"
    return (
        "  " + one_line(f"{setting.key} = {json.dumps(setting.value, ensure_ascii=False)}") + f"  ({one_line(where)})"
    )


@app.command()
def trust(
    yes: Yes = False,
    revoke: Annotated[bool, typer.Option("--revoke", help="Trust no settings of this repository any more.")] = False,
    data_dir: DataDir = None,
    as_json: AsJson = False,
) -> None:
    """Show what this repository's .foreman.toml would run or loosen, and trust that content."""
    from foreman_daemon.config.source import ConfigSource, repository_file
    from foreman_daemon.config.trust import Trust
    from foreman_daemon.core.settings import REPOSITORY_FILE
    from foreman_daemon.workspace.checkpoints.worth import tree_root

    place = place_here(data_dir)
    root = tree_root(place)
    if revoke:
        was_trusted = Trust(place.data_dir, root).revoke()
        said = f"{root} is no longer trusted." if was_trusted else f"{root} was not trusted."
        print_json({"trusted": False, "revoked": was_trusted}) if as_json else print(one_line(said))
        return
    if (file := repository_file(place.data_dir, root)) is None:
        raise NotFound(f"{root}/{REPOSITORY_FILE} is missing or empty; `foremand init` writes one where there is none")
    if file.mistakes:
        raise Invalid(f"{file.path}: {'. '.join(file.mistakes)}. It cannot be trusted until that is mended.")
    own = ConfigSource(place.data_dir).load(os.environ).settings
    runs, others = [command_line(each) for each in file.settings.evidence.commands], list(_effects(file.settings, own))
    runs += [f"`{shlex.join(file.settings.ci.command)}` after a push"] * bool(file.settings.ci.command)
    if not as_json:
        listed = [f"  {one_line(line)}" for line in (*(f"run {line}" for line in runs), *others)]
        print(
            one_line(f"{file.path} would:" if listed else f"{file.path} runs and loosens nothing."), *listed, sep="\n"
        )
        print(RIGHTS + "\n" if runs else "", end="", flush=True)
    trusted = file.trusted or agreed("Trust it?", yes, as_json)
    if trusted:
        Layout(data_dir).prepare()
        Trust(place.data_dir, root).grant(file.content)
    if as_json:
        print_json({"file": file.path, "trusted": trusted, "runs": runs, "effects": others})
    elif trusted:
        print("Trusted, until its content changes.")
    if not trusted:
        raise Invalid("it is not trusted; `--yes` does it without asking")


def _effects(theirs: "RepositorySettings", own: "Settings") -> Iterator[str]:
    """What trust lets it do, other than run commands."""
    from foreman_daemon.config.repository import is_looser, level_of

    for rule, level in theirs.rules.items():
        if is_looser(level, level_of(rule, own)):
            yield f"loosen {rule} from {level_of(rule, own)} to {level}"
    if "require_tests" in theirs.model_fields_set and theirs.require_tests != own.require_tests:
        yield "require tests" if theirs.require_tests else "loosen require_tests to false"
    if theirs.ci.asks_github:
        yield "ask GitHub about each pushed commit, through your `gh`"
    if "ci" in theirs.model_fields_set and own.ci.is_on:
        yield "replace your own [ci]"
    ids = {command.id for command in theirs.evidence.commands}
    yield from (f"replace your own evidence command {each.id}" for each in own.evidence.commands if each.id in ids)
    yield from (f"protect {path}" for path in theirs.guard.protected_paths if path.startswith(("/", "~")))
    for each in theirs.guard.commands:
        yield f"tell the agent, at commands that match {each.pattern}: {each.reason}"


def command_line(command: "EvidenceCommand") -> str:
    where = f" in {command.folder}" if command.folder else ""
    when = f", after a change to {', '.join(command.paths)}" if command.paths else ""
    return f"{command.id}: `{shlex.join(command.command)}`{where}{when}"


def agreed(question: str, yes: bool, as_json: bool) -> bool:
    return yes or (not as_json and sys.stdin.isatty() and typer.confirm(question))


def place_here(data_dir: str | None) -> "Place":
    from foreman_daemon.core.case import Place
    from foreman_daemon.workspace.git import find_root

    cwd = os.getcwd()
    return Place(cwd, find_root(cwd), os.path.realpath(os.path.expanduser("~")), Layout(data_dir).data_dir)
