"""What a tool that we do not know may do, by its name."""

import re
from enum import Enum


class ToolSense(Enum):
    """Each with the pattern of such a name."""

    EDITS = r"^(?!.*todo).*(?:edit|write|patch|replace)"
    RUNS = r"test|(?:^|_)(?:sub)?agent$|^(?:task|jack)$|spawn|wait|output|exec|shell|terminal|(?:^|_)run"
    SHOWS_TESTS = r"test|bashoutput"
    DELEGATES = r"agent|jack"
    DIAGNOSES = r"diagnostic|lint|problems|errors|lsp"
    ONLY_LOOKS = r"todo|plan|(?<!t)ask|question|read|get|list|search|fetch|view"


def senses_of(tool: str) -> set[ToolSense]:
    return {sense for sense in ToolSense if re.search(sense.value, tool.lower())}


def words_of(tool: str) -> list[str]:
    return re.split(r"[\W_]+", tool.lower())
