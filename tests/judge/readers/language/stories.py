"""Loads the stories beside this file."""

import tomllib
from pathlib import Path


def stories(name):
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text(encoding="utf-8"))


def lines(table):
    return [line.strip().replace("⏎", "\n") for line in table.strip().splitlines()]


def pairs(table):
    return [line.rsplit(" => ", 1) for line in lines(table)]


def misread(holds, story):
    """The story's `yes` lines of which it does not hold, and its `no` lines of which it does."""
    return [text for text in lines(story["yes"]) if not holds(text)] + list(filter(holds, lines(story["no"])))
