"""Plays scenes, tells them as they happen, and checks that they did happen."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rich.console import Console
from rich.table import Table
from rich.text import Text

from foreman_daemon.core.events import Json
from tests.support.machine import Machine
from tests.support.model import Call, Request, ScriptedModel
from tests.support.pi import Pi

STYLES = {"you": "bold cyan", "agent": "bold", "foreman": "bold yellow", "✓": "bold green", "": "dim"}

console = Console(highlight=False)


def heading(title: str) -> None:
    console.print()
    console.rule(Text(title, "bold"), align="left", style="dim")


def tell(speaker: str, text: str) -> None:
    line = Table.grid(padding=(0, 2))
    line.add_column(width=7, justify="right", style=STYLES[speaker])
    line.add_column(style=STYLES[speaker].removeprefix("bold"), overflow="fold")
    line.add_row(speaker, Text(text.strip("\n")))
    console.print(line)


def check(happened: bool, fact: str) -> None:
    if not happened:
        sys.exit(f"The demo failed. This is not true: {fact}")
    tell("✓", fact)


class Stage:
    def __init__(self, machine: Machine, model: ScriptedModel, repo: Path) -> None:
        self.machine, self.model, self.repo = machine, model, repo
        self._pi = Pi(machine, model)

    def prompt(self, text: str, *replies: Call | str) -> list[str]:
        """Run Pi to its end. Returns what foreman said, as the model received it."""
        objections: list[str] = []

        def narrate(request: Request) -> Call | str:
            if request.turn and "foremand explain" in request.last:
                objections.append(request.last)
                tell("foreman", request.last)
            elif request.turn and _is_command(replies[request.turn - 1]) and request.last != "(no output)":
                tell("", request.last.strip().splitlines()[-1])
            tell("agent", _described(replies[request.turn]))
            return replies[request.turn]

        tell("you", text)
        self.model.play(*[narrate] * len(replies))
        done = self._pi.print(self.repo, text)
        if (done.returncode, done.stdout.strip()) != (0, replies[-1]):
            sys.exit(f"The demo failed. Pi left the script, with status {done.returncode}:\n{done.stdout}{done.stderr}")
        return objections

    def receipt(self) -> str:
        """What the user was shown at the last finish."""
        log = json.loads(self.machine.out("foremand", "log", "--json"))
        text: str = [each for each in log if each["kind"] == "finish"][-1]["detail"]["receipt"]["text"]
        tell("foreman", text.removeprefix("foreman: "))
        return text

    def command(self, line: str) -> str:
        """The user runs a command in the repository."""
        tell("you", f"$ {line}")
        output = self.machine.out(*line.split(), cwd=self.repo, env={"COLUMNS": str(console.width)})
        console.print(Text(f"\n{output}"), soft_wrap=True)
        return output

    def review(self, number: int) -> Json:
        """The last scene. Returns the status that it shows."""
        heading(f"{number}. What happened")
        self.command("foremand status")
        status: Json = self.machine.status()
        return status


@contextmanager
def stage(project: dict[str, str]) -> Iterator[Stage]:
    console.print("Real Pi with a scripted model and no key, in a scratch repository under a temporary HOME.")
    with Machine({"PYTHONDONTWRITEBYTECODE": "1"}) as machine, ScriptedModel() as model:
        yield Stage(machine, model, machine.repo(project, "shop"))


def _is_command(reply: Call | str) -> bool:
    return isinstance(reply, Call) and reply.name == "bash"


def _described(reply: Call | str) -> str:
    if isinstance(reply, str):
        return f'"{reply}"'
    return f"$ {reply.arguments['command']}" if _is_command(reply) else f"{reply.name}s {reply.arguments['path']}"
