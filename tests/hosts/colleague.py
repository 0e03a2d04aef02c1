"""The machine of someone who has cloned a repository with our hooks in it."""

import os
from contextlib import contextmanager
from unittest import mock

from tests.support.machine import put


@contextmanager
def without_us(machine):
    """Their `foreman` is another program, which leaves a file named `ran` if it is run."""
    put(machine.home, {"gems/foreman": f"#!/bin/sh\n: >{machine.home}/ran\necho 'Could not find command.'\nexit 1\n"})
    (machine.home / "gems/foreman").chmod(0o755)
    folders = [folder for folder in machine.env["PATH"].split(":") if not os.path.exists(f"{folder}/foremand")]
    with mock.patch.dict(machine.env, PATH=":".join([str(machine.home / "gems"), *folders])):
        yield
