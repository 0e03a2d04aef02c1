"""The options that most commands have."""

from enum import StrEnum
from typing import Annotated

import typer

DataDir = Annotated[
    str | None, typer.Option("--data-dir", metavar="DIR", help="Default: FOREMAN_DATA_DIR, else ~/.foreman.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]


class Format(StrEnum):
    TEXT = "text"
    MARKDOWN = "markdown"
    JSON = "json"
