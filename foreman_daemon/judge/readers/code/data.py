"""Loads the data files that lie beside this one."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import Any


@cache
def load(name: str) -> dict[str, Any]:
    """Each `<<term>>` in its texts is spelled out from its table `terms`."""
    data = tomllib.loads(files(__package__).joinpath(f"{name}.toml").read_text("utf-8"))

    def spelled_out(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: spelled_out(item) for key, item in value.items()}
        if isinstance(value, list):
            return [spelled_out(item) for item in value]
        if isinstance(value, str):
            return re.sub(r"<<(\w+)>>", lambda term: f"(?:{spelled_out(data['terms'][term[1]])})", value)
        return value

    return {key: spelled_out(value) for key, value in data.items()}


@cache
def compiled(pattern: str, flags: int = 0) -> re.Pattern[str]:
    """`re` forgets patterns when others crowd them out, and these are slow to compile."""
    return re.compile(pattern, flags)
