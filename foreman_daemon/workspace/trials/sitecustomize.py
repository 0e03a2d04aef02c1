"""Copied to the PYTHONPATH of a run on the old code, so that editable installs lead to that code and not to the tree.

It runs in the project's own Python, of any version. It notes where packages are, and any module of the tree that was
loaded all the same.
"""

from __future__ import annotations

import atexit
import contextlib
import importlib.machinery
import importlib.util
import os
import sys

REAL, COPY = os.environ.get("FOREMAN_TRIAL_TREE", ""), os.environ.get("FOREMAN_TRIAL_COPY", "")


def _moved(path: str) -> str:
    real = os.path.realpath(path)
    if not (real + "/").startswith(REAL + "/"):
        return path
    copied = COPY + real[len(REAL) :]
    return path if os.path.realpath(copied) == real else copied  # The copy links to what is installed.


def _note(kind: str, paths: list[str]) -> None:
    with open(os.path.join(os.path.dirname(__file__), kind), "ab") as notes:
        notes.write(b"".join(os.fsencode(path) + b"\0" for path in paths))


def _note_leaks() -> None:
    files = [getattr(module, "__dict__", {}).get("__file__") for module in list(sys.modules.values())]
    _note("leaks", [file for file in files if isinstance(file, str) and _moved(file) != file])


class _Redirect:
    """It stands before a finder that an editable install has added."""

    def __init__(self, finder: object) -> None:
        self._find = getattr(finder, "find_spec", lambda *_: None)

    def find_spec(self, name: str, path: object = None, target: object = None) -> object:
        origin = getattr(self._find(name, path, target), "origin", None)
        if not origin or not os.path.isabs(origin) or _moved(origin) == origin:
            return None
        if not os.path.exists(_moved(origin)):
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)
        return importlib.util.spec_from_file_location(name, _moved(origin))


def _start() -> None:
    sys.path[:] = [_moved(entry) if entry else entry for entry in sys.path]
    for finder in list(sys.meta_path):
        if "editable" in str(getattr(finder, "__module__", "")):
            sys.meta_path.insert(sys.meta_path.index(finder), _Redirect(finder))  # type: ignore[arg-type]
    _note("paths", sys.path)
    atexit.register(_note_leaks)
    others = [entry for entry in sys.path if entry != os.path.dirname(__file__)]
    hidden = importlib.machinery.PathFinder.find_spec("sitecustomize", others)
    if hidden and hidden.loader:
        with contextlib.suppress(Exception):
            hidden.loader.exec_module(importlib.util.module_from_spec(hidden))


if __name__ == "sitecustomize" and REAL:
    _start()
