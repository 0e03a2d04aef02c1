"""Installs the peers into the ignored .tools folder."""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent
TOOLS = ROOT / ".tools" / "peers"
BASELINE = "826e915"  # Release 1.1.0.


def _installed(requirement: str, name: str, program: str) -> Path:
    folder = TOOLS / name
    if not (folder / "bin" / program).exists():
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        subprocess.run([folder / "bin/pip", "install", "--quiet", requirement], check=True)
    return folder / "bin" / program


def _from_pypi(package: str, version: str, program: str) -> Path:
    return _installed(f"{package}=={version}", f"{package}-{version}", program)


def baseline() -> Path:
    """The folder with the commands of our own 1.1.0: BASELINE_BIN, or else built from this repository's history."""
    if given := os.environ.get("BASELINE_BIN"):
        return Path(given)
    return _installed(f"git+{ROOT.as_uri()}@{BASELINE}", "foreman-daemon-1.1.0", "foremand").parent


def foreman_core() -> Path:
    return _from_pypi("foreman-core", "0.5.1", "foreman")


def nah() -> Path:
    return _from_pypi("nah", "0.11.0", "nah")


def cc_safety_net() -> Path:
    program = TOOLS / "node_modules/.bin/cc-safety-net"
    if not program.exists():
        subprocess.run(
            ["npm", "install", "--silent", "--ignore-scripts", "--prefix", TOOLS, "cc-safety-net@2.4.5"], check=True
        )
    return program
