"""A working tree, with checkpoints and changes taken in this process."""

import os
import shutil
import subprocess
import time

from foreman_daemon.core.case import Place
from foreman_daemon.core.session import UserJob
from foreman_daemon.core.settings import CheckpointSettings
from foreman_daemon.workspace.changes import changes_since
from foreman_daemon.workspace.checkpoints import Checkpoints
from foreman_daemon.workspace.checkpoints.history import History
from foreman_daemon.workspace.checkpoints.model import CheckpointKind
from foreman_daemon.workspace.checkpoints.shadow import Shadow
from foreman_daemon.workspace.checkpoints.undo import Undo
from foreman_daemon.workspace.git import find_root
from foreman_daemon.workspace.job_history import log_size
from tests.support.machine import put


def contents(folder, skip=(".git",)):
    """Each file's and link's mode and content."""
    found = {}
    for parent, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if name not in skip]
        for path in (os.path.join(parent, name) for name in files + folders):
            if os.path.islink(path):
                found[os.path.relpath(path, folder)] = os.readlink(path)
            elif os.path.isfile(path):
                with open(path, "rb") as file:
                    found[os.path.relpath(path, folder)] = (os.stat(path).st_mode, file.read())
    return found


def cleared(path):
    """Nothing is at this path any more, and its folder is there."""
    for old in (*reversed(path.parents), path):
        if old.is_symlink() or old.is_file():
            old.unlink()
    shutil.rmtree(path, ignore_errors=True)
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def script(path, body):
    put(path.parent, {path.name: f"#!/bin/sh\n{body}\n"})
    path.chmod(0o755)
    return path


def gone(pid_file):
    """Whether the process whose id is in this file has ended."""
    state = subprocess.run(["ps", "-o", "stat=", "-p", pid_file.read_text().strip()], capture_output=True).stdout
    return state.strip()[:1] in (b"", b"Z")


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)


class Tree:
    def __init__(self, machine, root):
        self.machine, self.root = machine, root
        self.keeper, self.settings = Checkpoints(str(machine.data)), CheckpointSettings()

    @property
    def place(self):
        return Place(str(self.root), find_root(str(self.root)), str(self.machine.home), str(self.machine.data))

    @property
    def shadow(self):
        return Shadow.of(str(self.machine.data), str(self.root))

    def put(self, files):
        put(self.root, files)

    def read(self, name):
        return (self.root / name).read_text()

    def git(self, *words):
        return self.machine.git(self.root, *words)

    def commit(self):
        self.git("add", "-A")
        self.git("commit", "-qm", "More")

    def wipe(self):
        for path in self.root.iterdir():
            if path.name != ".git":
                shutil.rmtree(path) if path.is_dir() and not path.is_symlink() else path.unlink()

    def take(self, *also, kind=CheckpointKind.PROMPT):
        return self.keeper.take(self.place, self.settings, "a reason", [str(path) for path in also], kind).checkpoint

    def job(self):
        return UserJob(started_at=time.time(), baseline=self.take().id, log_size=log_size(self.place.cwd))

    def changes(self, job):
        return {c.path: (c.status, c.before, c.after) for c in changes_since(job, self.place).files}

    def plan(self, checkpoint=None, exact=False, paths=()):
        history = History(self.place)
        choice, _ = history.choose(checkpoint, paths, exact)
        return choice and Undo(history, choice)

    def undo(self, checkpoint=None, exact=False, paths=()):
        return self.plan(checkpoint, exact, paths).carry_out(self.settings)
