"""Nothing in the copy of the old code leads back to the user's files."""

import contextlib
import os
import re
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from foreman_daemon.core.case import Place
from foreman_daemon.core.errors import Unavailable
from foreman_daemon.core.session import UserJob
from foreman_daemon.workspace.changes import changes_since
from foreman_daemon.workspace.trials import copying
from foreman_daemon.workspace.trials.old_code import OldCode, Origin
from tests.support.machine import put

GIT = ["git", "-c", "user.name=User", "-c", "user.email=user@example.invalid"]
FOLDERS = ["src", "data", "data/vendor", "cache/deps", "env", "pkg/sub"]
FILES = st.dictionaries(
    st.builds("{}/{}".format, st.sampled_from(FOLDERS), st.sampled_from(["a.py", "b.csv", "c.cfg", "d"])),
    st.sampled_from(["x", "x" * 100, "{root}/data\n", "~/shop/src\n", "x" * 40 + "\n{root}\n"]),
    min_size=1,
    max_size=10,
)
AIMS = [
    "data",
    "{root}/data",
    "{root}",
    "..",
    "../outside",
    "{home}/outside/only.txt",
    "../shop/src",
    "link0/..",
    "/no",
]
LINKS = st.lists(st.sampled_from(AIMS), max_size=3)
IGNORED = st.sets(st.sampled_from(["data/", "cache/", "env/", "*.csv", "link*"]))


@contextlib.contextmanager
def copy_of(files, links=(), ignored=(), change=lambda root: None):
    """A committed tree in a home of its own, and the copy of it after a job has made that change."""
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder).resolve() / "home"
        root, scratch = home / "shop", home.parent / "scratch"
        put(home, {"outside/only.txt": "mine"})
        put(root, {name: text.format(root=root) for name, text in files.items()} | {".gitignore": "\n".join(ignored)})
        for number, aim in enumerate(links):
            (root / f"link{number}").symlink_to(aim.format(root=root, home=home))
        for step in ("init -q --template=", "add -A", "commit -qm Start"):
            subprocess.run([*GIT, *step.split()], cwd=root, check=True)
        head = subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=root, text=True).strip()
        change(root)
        scratch.mkdir()
        job, place = UserJob(head=head, baseline=f"clean:{head}"), Place(str(root), str(root), str(home), "/nowhere")
        origin = Origin(place, job, changes_since(job, place), time.time() + 60)
        yield home, OldCode(origin, str(root), str(scratch), time.monotonic() + 60)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and not path.is_symlink()}


def wreck(top, home):
    """As a check at its worst: it follows each link and each path that a file names, and empties what it finds."""
    pending, seen, files = [Path(top)], set(), []
    while pending:
        path = Path(os.path.realpath(pending.pop()))
        if path in seen or not path.is_relative_to(home.parent):
            continue
        seen.add(path)
        if path.is_dir():
            pending += path.iterdir()
        elif path.is_file():
            files.append(path)
            named = re.findall(r"^[~/].*", path.read_text(errors="ignore"), re.M) if ".git" not in path.parts else []
            pending += (Path(name.replace("~", str(home))) for name in named if "\0" not in name)
    for file in files:
        file.write_text("wrecked")
    shutil.rmtree(top)


@settings(max_examples=settings.default.max_examples // 2)
@given(FILES, LINKS, IGNORED, st.booleans())
def test_whatever_a_check_does_to_its_copy_the_users_files_stay(files, links, ignored, removes_links):
    def change(root):
        put(root, {next(iter(files)): "changed", "new/new.py": "", "env/pyvenv.cfg": ""})
        for link in root.glob("link*") if removes_links else ():
            link.unlink()

    with pytest.MonkeyPatch.context() as patch, copy_of(files, links, ignored, change) as (home, old):
        for name, limit in {"MOST_IGNORED_FILES": 3, "MOST_IGNORED_BYTES": 90, "BLOCK": 64}.items():
            patch.setattr(copying, name, limit)
        before = contents(home)
        old.make()
        assert not os.path.exists(f"{old.top}/new")
        wreck(old.top, home)
        assert contents(home) == before


def test_only_installed_dependencies_are_linked():
    files = {"go.mod": "", "vendor/a/a.go": "", "data/vendor/b.csv": "", ".venv/pyvenv.cfg": "", ".venv/lib/c.py": ""}
    with copy_of(files, ["../outside/only.txt"], ["vendor/", "data/", ".venv/"]) as (_, old):
        old.make()
        links = {str(path.relative_to(old.top)) for path in Path(old.top).rglob("*") if path.is_symlink()}
        assert links == {"vendor", ".venv/lib"} and Path(old.top, "link0").read_text() == "mine"


def test_too_large_a_tree_is_refused_before_any_of_it_is_copied(monkeypatch):
    monkeypatch.setattr(copying, "MOST_BYTES", 150)
    with copy_of({"a": "x" * 100, "b": "x" * 100}) as (_, old):
        with pytest.raises(Unavailable, match="to copy"):
            old.make()
        assert not os.path.exists(old.top)
