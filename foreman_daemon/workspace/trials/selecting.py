"""The command that runs only some of a trial's tests, in one tree. It blocks."""

import contextlib
import json
import os
import re
import shlex
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from foreman_daemon.core.case import Place
from foreman_daemon.core.settings import EvidenceCommand
from foreman_daemon.judge.readers.checks.invocation import PACKAGE_MANAGERS
from foreman_daemon.judge.readers.checks.narrowing import narrowed
from foreman_daemon.judge.readers.checks.report import Named
from foreman_daemon.judge.readers.checks.trial import commands_in
from foreman_daemon.judge.readers.code.changed_tests import ChangedTests


def selecting(
    command: EvidenceCommand,
    place: Place,
    top: str,
    variables: Mapping[str, str],
    tests: Sequence[Named],
    whole_files: bool = False,
) -> EvidenceCommand | None:
    """Files are from the command's folder. None if its runner is hidden, or cannot select these."""
    folder = Path(top, command.folder)
    script = _script(command.command, folder)
    words = command.command if script is None else ["env", *script]
    read = commands_in(words, place, str(folder))
    if len(read) != 1 or not (chosen := narrowed(words, read[0], tests, whole_files)):
        return None
    if script:
        programs = (str(above / "node_modules/.bin") for above in (folder, *folder.parents))
        entries = [*filter(os.path.isdir, programs), *filter(os.path.isabs, variables.get("PATH", "").split(":"))]
        chosen.insert(1, f"PATH={':'.join(entries)}")
    return command.model_copy(update={"command": tuple(chosen)})


def for_proof(
    command: EvidenceCommand,
    place: Place,
    top: str,
    variables: Mapping[str, str],
    tests: ChangedTests,
    files: Sequence[str],
) -> tuple[EvidenceCommand | None, tuple[str, ...]]:
    """The command for those of these files that it runs, and which they are."""

    def taking(some: Sequence[str]) -> EvidenceCommand | None:
        wanted = [test for file in some for test in [t for t in tests.every if t.file == file] or [Named(file, "")]]
        return selecting(command, place, top, variables, from_folder(wanted, command.folder), whole_files=True)

    own = tuple(file for file in files if taking([file]))
    return taking(own) if own else None, own


def from_folder(tests: Iterable[Named], folder: str) -> list[Named]:
    """Those of the tests that lie in it, each with its file named from there."""
    moved = (Named(os.path.relpath(f"/{test.file}", f"/{folder}"), test.name) for test in tests)
    return [test for test in moved if not test.file.startswith("../")]


def _script(argv: Sequence[str], folder: Path) -> list[str] | None:
    """The words of the package's script that it runs. Empty unless that is one plain command, with none before it.

    It is run directly, since a package manager would hand the selection to a shell.
    """
    words = [word for word in argv[1:] if word not in ("run", "--", "--silent", "-s")]
    if argv[0] not in PACKAGE_MANAGERS or not words or tuple(argv[:2]) == ("bun", "test"):
        return None
    with contextlib.suppress(OSError, ValueError, LookupError, TypeError):
        scripts = json.loads(Path(folder, "package.json").read_bytes())["scripts"]
        is_plain = not re.search(r"[&|;<>$`\n]", scripts[words[0]]) and f"pre{words[0]}" not in scripts
        has_own_options = argv[0] == "npm" and words[1:] and "--" not in argv
        return [*shlex.split(scripts[words[0]]), *words[1:]] if is_plain and not has_own_options else []
    return None
