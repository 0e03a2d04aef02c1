"""`foremand check`."""

import os
import sys
import traceback
from pathlib import Path
from typing import Annotated

import typer

from foreman_daemon.cli.common import print_json
from foreman_daemon.cli.options import AsJson, DataDir, Format
from foreman_daemon.cli.settings import command_line, place_here
from foreman_daemon.cli.terminal import one_line
from foreman_daemon.core.errors import ForemanError, Invalid

EXIT_STATUS = {"clean": 0, "objections": 1, "unjudged": 2}
MESSAGE_LIMIT = 2**20

app = typer.Typer()


@app.command()
def check(
    base: Annotated[
        str | None, typer.Option(metavar="REF", help="What to compare with. Default: the main branch.")
    ] = None,
    message: Annotated[
        str | None, typer.Option(metavar="FILE", help="A pull request's text, whose claims are audited. - is stdin.")
    ] = None,
    trust: Annotated[
        bool, typer.Option("--trust", help="Take .foreman.toml from the base, and run its commands. For CI.")
    ] = False,
    commit: Annotated[
        str | None, typer.Option(metavar="REF", help="Refuse to judge other code than this commit's. For pre-push.")
    ] = None,
    shape: Annotated[Format, typer.Option("--format", case_sensitive=False)] = Format.TEXT,
    data_dir: DataDir = None,
    as_json: AsJson = False,
) -> None:
    """Judge this branch and working tree against a base, with no session and no daemon.

    Exit status: 0 clean, 1 objections, 2 could not judge.
    """
    import asyncio

    from foreman_daemon.cli.screens.markdown import inline
    from foreman_daemon.cli.screens.review import as_markdown, as_text
    from foreman_daemon.core.known_secrets import learn_secrets
    from foreman_daemon.supervisor.checking.review import review_branch

    shape = Format.JSON if as_json else shape
    learn_secrets(os.environ)
    try:
        given = (place_here(data_dir), base, _read(message), trust, os.environ)
        review = asyncio.run(review_branch(*given, lambda command: _say(f"Running {command_line(command)}"), commit))
    except Exception as error:  # A crash would exit with 1, which means objections.
        if not isinstance(error, ForemanError | OSError):
            traceback.print_exc()
        _say(f"foremand: could not judge: {error}")
        if shape is Format.JSON:
            print_json({"outcome": "unjudged", "error": str(error)})
        elif shape is Format.MARKDOWN:
            print(f"### foremand check: could not judge\n\n{inline(str(error))}")
        raise typer.Exit(EXIT_STATUS["unjudged"]) from None
    if shape is Format.JSON:
        print_json(review.model_dump(mode="json"))
    else:
        print(as_markdown(review) if shape is Format.MARKDOWN else as_text(review))
    raise typer.Exit(EXIT_STATUS[review.outcome])


def _say(line: str) -> None:
    print(one_line(line), file=sys.stderr, flush=True)


def _read(file: str | None) -> str:
    from foreman_daemon.config.settings_file import not_utf8
    from foreman_daemon.judge.readers.language.shown import as_shown

    if file is None:
        return ""
    with sys.stdin.buffer if file == "-" else Path(file).open("rb") as stream:
        content = stream.read(MESSAGE_LIMIT + 1)
    if len(content) > MESSAGE_LIMIT:
        raise Invalid(f"{file} is over the limit of {MESSAGE_LIMIT >> 20} MiB")
    try:
        return as_shown(content.decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        raise Invalid(f"{file}: {not_utf8(content, error)}") from None
