"""Starts daemons as forks of one process that has already imported the code and warmed the readers.

A fork goes through the product's own `launch` and `boot`, and has its own lock, socket, database and environment.
"""

import gc
import json
import os
import subprocess
import sys


class Forks:
    def __enter__(self):
        command = [sys.executable, "-P", "-X", "utf8", __file__]
        pipe = subprocess.PIPE
        self._parent = subprocess.Popen(command, env={"LANG": "C.UTF-8"}, stdin=pipe, stdout=pipe, text=True)
        return self

    def __exit__(self, *_):
        self._parent.communicate()

    def launch(self, machine):
        """As a hook of this machine would: nothing happens if a daemon runs."""
        print(json.dumps([machine.layout.data_dir, machine.env]), file=self._parent.stdin, flush=True)
        assert self._parent.stdout.readline(), "the parent of the daemons has ended"


def main():
    os.environ["PYDANTIC_DISABLE_PLUGINS"] = "1"
    gc.disable()
    import foreman_daemon.daemon.server  # noqa: F401
    from foreman_daemon.client.launch import LOCK_FD, SOCKET_FD, launch
    from foreman_daemon.client.layout import Layout
    from foreman_daemon.daemon import boot, warming

    def in_place_of_exec(_program, command, variables):
        os.environ.clear()
        os.environ.update(variables)
        boot.boot(Layout(command[-1]), LOCK_FD, SOCKET_FD, foreground=False)

    list(warming._steps())
    warming._steps = lambda: iter(())
    os.execve = in_place_of_exec
    for line in sys.stdin:
        data_dir, variables = json.loads(line)
        os.environ.clear()
        os.environ.update(variables)
        print(launch(Layout(data_dir)), flush=True)


if __name__ == "__main__":
    main()
