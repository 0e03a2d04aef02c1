"""What the steps of redaction share."""

import re
from functools import cache

MARK = "[redacted]"
Span = tuple[int, int]


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    """On first use: compiling them all would slow the daemon's start."""
    return re.compile(pattern, re.ASCII)
