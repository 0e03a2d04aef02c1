"""The code as a job found it, in a scratch copy, and the evidence that a run there met no other code. It blocks."""

import contextlib
import glob
import json
import os
import re
import shutil
import stat
import threading
import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

from foreman_daemon.core.case import Place
from foreman_daemon.core.changes import Changes
from foreman_daemon.core.errors import Unavailable
from foreman_daemon.core.paths import ancestry
from foreman_daemon.core.script import within
from foreman_daemon.core.session import UserJob
from foreman_daemon.core.stakes import Owner
from foreman_daemon.workspace.changes import contents_then
from foreman_daemon.workspace.checkpoints.disk import Disk
from foreman_daemon.workspace.checkpoints.survey import Survey
from foreman_daemon.workspace.checkpoints.worth import place_at
from foreman_daemon.workspace.trials.copying import TreeCopy

_LOCK_FILES = (
    r"(?:.*/)?(?:(?:uv|poetry|pdm|Pipfile|yarn|bun)\.lockb?|package-lock\.json|pnpm-lock\.yaml|requirements.*\.txt)"
)
# Neither tool may bring the linked dependencies into line with the copy.
_NO_INSTALLS = {"UV_NO_SYNC": "1", "npm_config_verify_deps_before_run": "false"}


@dataclass(frozen=True, slots=True)
class Origin:
    """What is known of the code before the job."""

    place: Place
    job: UserJob
    changes: Changes | None  # From the top of the tree whose checks run.
    since: float  # What was built or installed later than this may hold the job's code.
    inside: str = ""  # For a nested repository: its folder in the tree that the job was recorded in, with a slash.


class OldCode:
    """`Unavailable` says why it cannot be had."""

    def __init__(self, origin: Origin, root: str, scratch: str, deadline: float) -> None:
        self._origin, self._root, self._deadline = origin, root, deadline
        self.top, self._python = f"{scratch}/tree/{os.path.basename(root)}", Path(scratch, "python")
        self._scratch = scratch
        self.cancelled = threading.Event()
        self._copy = TreeCopy(root, origin.place.home, self.top, origin.since, self._go_on)

    def make(self) -> None:
        """The tree as it is, less the job's changes. What another session has changed meanwhile stays."""
        place, changes = self._origin.place, self._origin.changes
        if not (changes and changes.complete and changes.exact):
            raise Unavailable("there is no whole record of the code as the job found it")
        paths = {change.path for change in changes.files if change.owner is not Owner.OTHER_SESSION}
        survey = Survey(place_at(self._root, place), ignored=False)
        os.mkdir(os.path.dirname(self.top))
        ours = {f"{os.path.relpath(folder, self._root)}/" for folder in (place.data_dir, self._scratch)}
        self._copy.plan(survey.passed_over, paths | ours)
        if self._copy.installed and (locks := sorted(path for path in paths if re.fullmatch(_LOCK_FILES, path))):
            raise Unavailable(f"{locks[0]} changed, and only today's dependencies are installed")
        self._copy.make()
        self._put_back(paths)
        is_the_jobs = not self._origin.inside and self._origin.job.root in ("", self._root)
        if commit := (is_the_jobs and self._origin.job.head) or (survey.status and survey.status.head):
            self._copy.add_git(commit)
        self._python.mkdir()
        shutil.copyfile(Path(__file__).with_name("sitecustomize.py"), self._python / "sitecustomize.py")

    def _put_back(self, paths: set[str]) -> None:
        disk, inside = Disk(self.top), self._origin.inside
        for folder in sorted({above for path in paths for above in ancestry(os.path.dirname(path))}, reverse=True):
            with contextlib.suppress(OSError):
                if os.path.realpath(disk.absolute(folder)) == disk.absolute(folder):
                    os.rmdir(disk.absolute(folder))  # If the job made it.
        for name, mode, content in contents_then(self._origin.job, self._origin.place, {inside + p for p in paths}):
            self._go_on()
            path = name.removeprefix(inside)
            if not stat.S_ISLNK(mode):
                disk.write(path, self._copy.moved(content), mode | stat.S_IRUSR)
            elif aim := self._copy.aim_of(path, os.fsdecode(content)):
                disk.write(path, os.fsencode(aim), mode)

    def take_over(self, files: Mapping[str, str | None]) -> None:
        """Gives it these of the job's files as they are now, or with the text that is given for them."""
        tree, disk = Disk(self._root), Disk(self.top)
        for path, text in files.items():
            self._go_on()
            found, there = tree.stat(path), disk.absolute(path)
            if not within(os.path.realpath(there), self.top) or (found and not stat.S_ISREG(found.st_mode)):
                raise Unavailable(f"{path} is a link, or lies behind one")
            if found is None:
                Path(there).unlink(missing_ok=True)
            elif text is None or os.path.exists(there):
                content = Path(self._root, path).read_bytes() if text is None else text.encode()
                disk.write(path, self._copy.moved(content), found.st_mode)

    def lacks_what_is_named(self, text: str) -> bool:
        """Whether the text names data that was left out, or a folder beside the tree."""
        words = set(re.findall(r"[\w.-]+(?=[/'\"`])", text))
        beside = re.findall(r"\.\.(?:/|['\"], *['\"])(\w[\w.-]*)", text)
        return any(os.path.basename(path) in words for path in self._copy.missing) or any(
            os.path.exists(f"{self._root}/../{name}") and not os.path.exists(f"{self.top}/{name}") for name in beside
        )

    def moved(self, text: str) -> str:
        """An argument or a variable's value, which may also name the tree through a link."""
        real = os.path.realpath(text) if os.path.isabs(text) and "\0" not in text else ""
        through_a_link = within(real, self._root) and not within(text, self._root)
        return os.fsdecode(self._copy.moved(os.fsencode(real if through_a_link else text)))

    def variables(self, real: Mapping[str, str]) -> dict[str, str]:
        """cargo would take the tree's build for the copy's."""
        moved = {name: value if name == "VIRTUAL_ENV" else self.moved(value) for name, value in real.items()}
        return moved | {
            **_NO_INSTALLS,
            "CARGO_TARGET_DIR": f"{self.top}/target",
            "PYTHONPATH": ":".join(filter(None, [str(self._python), moved.get("PYTHONPATH")])),
            "FOREMAN_TRIAL_TREE": self._root,
            "FOREMAN_TRIAL_COPY": self.top,
        }

    def doubt(self, output: str, is_python: bool, variables: Mapping[str, str]) -> str:
        """Why the run that has just ended may have met the job's code. Or empty."""
        leaks, sites = self._noted("leaks"), self._noted("paths")
        changed = (change.path for change in self._origin.changes.files) if self._origin.changes else ()
        leaks += [path for path in changed if f"{self._root}/{path}" in output]
        if leaks:
            return f"the run on the old code used {leaks[0].removeprefix(self._root + '/')} of the real tree"
        if is_python and not sites:  # Something took our module off the PYTHONPATH.
            sites = list(self._site_packages(variables))
            pointers = (file for site in sites for name in ("*.pth", "__editable__*") for file in Path(site).glob(name))
            if any(file.is_file() and os.fsencode(self._root) in file.read_bytes() for file in pointers):
                return "an editable install leads to the real tree, and the command ignores PYTHONPATH"
        if any(map(self._is_new_install, (file for site in sites for file in Path(site).glob("*/direct_url.json")))):
            return "the project was installed from the changed code, and not as an editable install"
        return ""

    def _noted(self, kind: str) -> list[str]:
        notes = self._python / kind
        found = os.fsdecode(notes.read_bytes()).split("\0") if notes.exists() else []
        notes.unlink(missing_ok=True)
        return list(dict.fromkeys(filter(None, found)))

    def _site_packages(self, variables: Mapping[str, str]) -> Iterator[str]:
        for prefix in {*self._copy.installed, *map(os.path.dirname, variables.get("PATH", "").split(":"))}:
            yield from glob.glob(f"{glob.escape(prefix)}/lib/python*/*-packages")

    def _is_new_install(self, record: Path) -> bool:
        with contextlib.suppress(OSError, ValueError, LookupError, AttributeError):
            about = json.loads(record.read_bytes())
            is_ours = within(unquote(about["url"]).removeprefix("file://"), self._root)
            is_editable = about.get("dir_info", {}).get("editable")
            return is_ours and not is_editable and record.stat().st_ctime >= self._origin.since
        return False

    def _go_on(self) -> None:
        if self.cancelled.is_set() or time.monotonic() > self._deadline:
            raise Unavailable("there was no time left to copy the code")
