"""Finds the folders that ship beside the code."""

from pathlib import Path
from typing import Literal


def shipped(folder: Literal["bridges", "migrations"]) -> Path:
    """Inside the package when it came from a wheel, and beside it in a checkout."""
    package = Path(__file__).absolute().parent.parent
    return package / folder if (package / folder).is_dir() else package.parent / folder
