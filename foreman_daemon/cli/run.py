"""`foremand run`."""

from enum import StrEnum
from typing import Annotated

import typer

from foreman_daemon.cli.job import run_job
from foreman_daemon.cli.options import AsJson, DataDir

app = typer.Typer()


class RequiredOutcome(StrEnum):
    VERIFIED = "verified"


# A task may begin with a dash. With -h as an option, each h in it would ask for help.
@app.command(context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})
def run(
    context: typer.Context,
    task: Annotated[str, typer.Argument(metavar="TASK", help="What to do. A lone - reads it from stdin.")],
    agent: Annotated[str | None, typer.Option(metavar="NAME", help="A named agent. Default: worker.")] = None,
    schema: Annotated[
        str | None, typer.Option(metavar="S", help="The answer's JSON Schema: inline, or a file.")
    ] = None,
    model: Annotated[
        str | None, typer.Option(metavar="M", help="As provider/id. Default: the agent's, else Pi's.")
    ] = None,
    thinking: Annotated[str | None, typer.Option(metavar="LEVEL", help="off, low, medium, high, xhigh or max.")] = None,
    require: Annotated[
        RequiredOutcome | None, typer.Option(case_sensitive=False, help="Fail unless the job's receipt says so.")
    ] = None,
    data_dir: DataDir = None,
    as_json: AsJson = False,
) -> None:
    """Run one supervised, headless job in this folder.

    Exit status: 0 finished, 1 broken, 3 gave up, 4 halted, 5 finished with less than --require, 130 interrupted.
    """
    if task == "-h":
        return print(context.get_help())
    choices = {"agent": agent, "schema": schema, "model": model, "thinking": thinking}
    raise typer.Exit(run_job(task, require, data_dir, as_json, **choices))
