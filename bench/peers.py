"""Installs the peers into the ignored .tools folder."""

import subprocess
import sys
from pathlib import Path

TOOLS = Path(__file__).parent.parent / ".tools" / "peers"


def _from_pypi(package: str, version: str, program: str) -> Path:
    folder = TOOLS / f"{package}-{version}"
    if not (folder / "bin" / program).exists():
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        subprocess.run([folder / "bin/pip", "install", "--quiet", f"{package}=={version}"], check=True)
    return folder / "bin" / program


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
