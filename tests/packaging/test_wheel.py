"""The wheel, built with no Node and installed outside the checkout."""

import json
import os
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import pytest

from tests.support.durable import Durable
from tests.support.machine import Machine, put
from tests.support.model import ScriptedModel, bash
from tests.support.pi import Pi

CHECKOUT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    for name in ("node", "npm", "npx"):
        (folder / name).symlink_to("/usr/bin/false")
    build = [sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", folder, CHECKOUT]
    subprocess.run(build, check=True, env=os.environ | {"PATH": f"{folder}:{os.environ['PATH']}"})
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module")
def installed(wheel):
    """The bin folder of a new virtualenv. It borrows the dependencies of this one, but not its link to the checkout."""
    prefix = wheel.parent / "an env"  # pip does not quote a space in a script's #!python line.
    venv.create(prefix, symlinks=True)
    put(next(prefix.glob("lib/*/site-packages")), {"dependencies.pth": sysconfig.get_path("purelib")})
    pip = [sys.executable, "-m", "pip", "--python", prefix, "install", "--quiet", "--no-deps", "--ignore-installed"]
    subprocess.run([*pip, wheel], check=True)
    return prefix / "bin"


@pytest.fixture(scope="module")
def user(installed):
    """The environment's bin is not on this user's PATH, and another program's `foreman` is."""
    other = installed.parent.parent / "other"
    other.mkdir()
    (other / "foreman").symlink_to("/usr/bin/false")
    with Machine(bin=installed) as machine:
        path = machine.env["PATH"]
        without_ours = [folder for folder in path.split(":") if not Path(folder, "foremand").exists()]
        machine.env["PATH"] = ":".join([str(other), *without_ours])
        yield machine
        machine.env["PATH"] = path


def recorded(user, installed, repo):
    """The client and the count of calls of each session in `repo`."""
    sessions = json.loads(user.out(installed / "foremand", "status", "--json"))["sessions"]
    return [(session["client"], session["steps"]) for session in sessions if session["cwd"] == str(repo)]


def bridge(user, installed, name):
    path = Path(user.out(installed / "foremand", "bridge-path", name).strip())
    assert path.is_relative_to(installed.parent)
    return path


def test_it_holds_migrations_and_bridges_and_no_node_modules(wheel):
    names = set(zipfile.ZipFile(wheel).namelist())
    for pattern in ("migrations/**/*.py", "bridges/*.[jt]s", "bridges/lib/*", "bridges/package.json"):
        shipped = {f"foreman_daemon/{path.relative_to(CHECKOUT)}" for path in CHECKOUT.glob(pattern)}
        assert shipped and shipped <= names
    assert not [name for name in names if "node_modules" in name or name.startswith(("tests/", "demo/"))]


def test_the_shim_runs_directly_through_a_link_and_under_python(user, installed, tmp_path):
    (tmp_path / "foreman").symlink_to(installed / "foreman")
    for command in ([installed / "foreman"], [tmp_path / "foreman"], [installed / "python", installed / "foreman"]):
        assert user.out(*command, "--version").startswith("foreman-daemon ")


def test_pi_is_supervised_with_nothing_else_set_up(user, installed):
    repo = user.repo()
    with ScriptedModel([bash("true"), "Done."]) as model:
        done = Pi(user, model, [bridge(user, installed, "pi")]).print(repo, "Look around.")
    assert (done.returncode, done.stderr) == (0, "")
    assert recorded(user, installed, repo) == [("pi", 1)]


def test_pi_install_takes_the_folder_and_loads_only_the_pi_bridge(user, installed):
    repo = user.repo()
    with ScriptedModel([bash("true"), "Done."]) as model:
        pi = Pi(user, model, [])
        user.out(*pi.command("install", bridge(user, installed, "pi").parent))
        done = pi.print(repo, "Look around.")
    assert (done.returncode, done.stderr) == (0, "")
    assert set(model.requests[0].tools) == {"read", "bash", "edit", "write"}
    assert recorded(user, installed, repo) == [("pi", 1)]


def test_a_durable_application_imports_the_file(user, installed):
    repo, file = user.repo(), bridge(user, installed, "durable")
    with ScriptedModel([bash("true"), "Done."]) as model, Durable(user, model, repo, file.as_uri()) as app:
        assert app.run("Look around.") == "done"
    assert recorded(user, installed, repo) == [("pi-durable", 1)]
