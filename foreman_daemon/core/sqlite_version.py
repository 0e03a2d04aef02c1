"""Python brings no SQLite of its own on Linux, and an old system's fails only at the first query that it lacks."""

import sqlite3

OLDEST = (3, 30)  # For FILTER on a sum.
REMEDY = "Install foreman-daemon with a Python that has a newer one, such as by `uv tool install --managed-python`."


def sqlite_fault() -> str:
    """Empty if it will do."""
    if sqlite3.sqlite_version_info >= OLDEST:
        return ""
    return f"SQLite {sqlite3.sqlite_version} is too old: `foremand status` needs {OLDEST[0]}.{OLDEST[1]} or later."
